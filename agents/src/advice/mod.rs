//! From levers to advice: the adviser asks questions, the engine answers, and the adviser chooses.
//!
//! The adviser is a model or, without one or when it fails, the rules. Both take the same path.

mod consultation;
mod prompt;
mod questions;
mod reply;

use wco_ledger::{Facts, Finding};
use wco_llm::Session;
use wco_report::{Agent, Author, Confidence, Hold, Inquiry};

pub(crate) use consultation::Consultation;
pub use prompt::instruction;

use crate::lever::{self, LeverId};
use crate::notes::Note;
use crate::{Analysis, Draft, Lever, Review, governance};

#[derive(Clone, Copy)]
pub enum Adviser<'a> {
    Rules,
    /// `instruction` is the agent's whole system instruction.
    Model {
        session: &'a Session,
        instruction: &'a str,
    },
}

/// What one agent advises.
#[derive(Clone, Debug, Default)]
pub struct Counsel {
    pub advice: Vec<Advice>,
    /// All that its adviser was shown.
    pub(crate) facts: Facts,
    pub findings: Vec<Finding>,
    /// The agent, if its adviser's reply failed the code checks even after a repair.
    pub(crate) vetoed: Option<Agent>,
    /// What it leaves for the agents after it.
    pub(crate) notes: Vec<Note>,
    /// The order that the cash-flow agent's adviser wants for the steps.
    pub(crate) order: Vec<LeverId>,
    /// A step that it would leave out, and why.
    pub(crate) dropped: Option<(LeverId, String)>,
}

#[derive(Clone, Debug)]
pub struct Advice {
    pub lever: Lever,
    pub author: Author,
    pub text: Draft,
    pub confidence: Confidence,
    pub assumptions: Vec<Draft>,
    pub risks: Vec<Draft>,
    pub inquiries: Vec<Inquiry>,
    /// Why the roadmap leaves it out, though it moves cash.
    pub held_back: Option<(Hold, String)>,
    pub review: Review,
}

impl Advice {
    pub(crate) fn by_rules(lever: Lever, inquiries: Vec<Inquiry>) -> Advice {
        Advice {
            author: Author::Rules,
            text: lever.text.clone(),
            confidence: lever.kind.confidence,
            assumptions: lever.assumptions.clone(),
            risks: lever.risks.clone(),
            inquiries,
            held_back: None,
            review: Review::default(),
            lever,
        }
    }

    /// The same advice on the lever as it was built again. A model's words go if they quote or name what is gone.
    pub(crate) fn on(self, lever: Lever) -> Advice {
        let (facts, own) = (Facts::from(lever.facts()), lever.id.fact(""));
        let texts = [&self.text].into_iter().chain(&self.assumptions).chain(&self.risks);
        let is_grounded =
            texts.flat_map(Draft::quoted).all(|id| !id.starts_with(&own) || facts.get(id).is_some());
        let has_same_names = self.lever.named.iter().all(|subject| lever.named.contains(subject));
        let rules = Advice { review: self.review.clone(), ..Advice::by_rules(lever, self.inquiries.clone()) };
        if self.author == Author::Rules || !is_grounded || !has_same_names {
            return rules;
        }
        let added = self.assumptions.iter().filter(|it| !self.lever.assumptions.contains(it)).cloned();
        Advice {
            assumptions: rules.assumptions.into_iter().chain(added).collect(),
            lever: rules.lever,
            ..self
        }
    }

    pub(crate) fn hold(&mut self, hold: Hold) {
        let why = match hold {
            Hold::Contested => "It is contested, so it is no step unless a person accepts it.",
            Hold::Unaffordable => "It would take cash under the minimum. Do it once the forecast allows.",
            Hold::DoesNotPay => "Beside the roadmap's steps it does not pay, and its cash is not needed.",
            Hold::NotNeeded | Hold::Dropped => "The target does not call for it.",
        };
        self.held_back = Some((hold, why.to_owned()));
    }
}

/// A specialist's advice. It sees each of its levers priced alone, and what it chooses is then tested.
#[tracing::instrument(skip_all, fields(kind = "AGENT", title = agent.key(), agent = agent.key(), output))]
pub async fn advise(analysis: &Analysis, agent: Agent, adviser: Adviser<'_>) -> Counsel {
    let plan = analysis.engine.plan();
    let levers = lever::worthwhile(analysis, &plan, agent);
    let mut counsel = Consultation::new(analysis, &plan, agent, levers).hold(adviser, &[]).await;
    let _span = tracing::info_span!("stress and agree", kind = "CHAIN").entered();
    counsel.advice =
        counsel.advice.into_iter().map(|advice| governance::review(analysis, &plan, advice)).collect();
    counsel
}
