//! The tests that a lever must pass to be a step. Code alone decides them.

mod agreement;
mod stress;

use std::sync::Arc;

use wco_forecast::Plan;
use wco_report::{Agent, Agreement};

pub(crate) use agreement::objected_to;

use crate::advice::{Advice, Review};
use crate::analysis::Analysis;
use crate::lever::Form;

/// Where another agent objects to only some of its parties or items, the lever goes on without those.
/// `base` is the plan that the lever is priced on.
pub(crate) fn review(analysis: &Analysis, base: &Plan, mut advice: Advice) -> Advice {
    let mut review = Review::default();
    let is_large =
        advice.lever.price.most_moved().decimal() > analysis.books().settings.roadmap.agreement_above;
    let own = advice.lever.agent();
    for agent in Agent::SPECIALISTS.into_iter().filter(|&it| is_large && it != own) {
        let Some(check) = agreement::check(analysis, agent, &advice.lever) else {
            review.agreements.push(Agreement {
                agent,
                agrees: true,
                reason: agreement::unaffected(agent).to_owned(),
            });
            continue;
        };
        let mut form: Form = advice.lever.form.clone();
        Arc::make_mut(&mut form.without).extend(&check.subjects);
        let narrowed = advice.lever.reformed(analysis, base, &form);
        let agrees = narrowed.is_some();
        let reason = if agrees {
            format!("Only without {}.", check.words)
        } else {
            format!("It concerns {}.", check.words)
        };
        match narrowed {
            Some(lever) => advice = advice.on(lever),
            None => {
                review.objection =
                    Some(format!("The {} agent objects. {reason}", agent.label().to_lowercase()))
            }
        }
        review.agreements.push(Agreement { agent, agrees, reason });
    }
    Advice { review, ..advice }.stressed(analysis, base)
}

impl Advice {
    /// For another form of a lever whose parties the other agents have already checked.
    pub(crate) fn stressed(mut self, analysis: &Analysis, base: &Plan) -> Advice {
        self.review.stresses = stress::results(analysis, base, &self.lever);
        let failed = self.review.stresses.iter().find(|result| !result.survived);
        let objection = failed.map(|result| stress::objection(analysis, &self.lever, result));
        self.review.objection = self.review.objection.or(objection);
        self
    }
}
