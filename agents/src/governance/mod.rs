//! The tests that a lever must pass to be a step. Code alone decides them.

mod agreement;
mod stress;

use std::sync::Arc;

use wco_forecast::Plan;
use wco_ledger::words;
use wco_report::{Agent, Agreement, StressResult};

pub(crate) use agreement::objected_to;

use crate::lever::Form;
use crate::{Advice, Analysis};

/// Its texts hold aliases.
#[derive(Clone, Debug, Default)]
pub struct Review {
    pub stresses: Vec<StressResult>,
    pub agreements: Vec<Agreement>,
    /// None if it passes.
    pub objection: Option<String>,
}

impl Review {
    /// Why a lever with no objection is provisional.
    pub(crate) fn grounds(&self) -> String {
        let tested = match self.stresses.len() {
            0 => "it has no cash to stress".to_owned(),
            count => format!("it survives {}", words::count(count, "stress test")),
        };
        let agreed = if self.agreements.is_empty() { "" } else { ", and the other agents agree" };
        format!("Its figures are the books' own; {tested}{agreed}.")
    }
}

/// Where another agent objects to only some of its parties or items, the lever goes on without those.
/// `base` is the plan that the lever is priced on.
pub(crate) fn review(analysis: &Analysis, base: &Plan, mut advice: Advice) -> Advice {
    let mut review = Review::default();
    let is_large = advice.lever.cash_moved().decimal() > analysis.books().settings.roadmap.agreement_above;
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

    /// A person's acceptance overrules an objection.
    pub(crate) fn is_contested(&self) -> bool {
        self.review.objection.is_some() && self.lever.acceptance().is_none()
    }
}
