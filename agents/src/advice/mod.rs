//! From levers to advice: the adviser asks questions, the engine answers, and the adviser chooses.
//!
//! The adviser is a model or, without one or when it fails, the rules. Both take the same path.

mod consultation;
mod prompt;
mod questions;
mod reply;

use wco_ledger::{Facts, Finding};
use wco_llm::Session;
use wco_report::{Agent, Author, Confidence, Inquiry};

pub(crate) use consultation::Consultation;
pub use prompt::instruction;

use crate::lever::{self, LeverId};
use crate::notes::Note;
use crate::{Analysis, Draft, Lever};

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
    pub held_back: Option<&'static str>,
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
            lever,
        }
    }

    /// The same advice on the lever as it was built again.
    pub(crate) fn on(self, lever: Lever) -> Advice {
        match self.author {
            Author::Model => Advice { lever, ..self },
            Author::Rules => Advice::by_rules(lever, self.inquiries),
        }
    }
}

/// A specialist's advice. It sees each of its levers priced alone.
#[tracing::instrument(skip_all, fields(kind = "AGENT", title = agent.key(), agent = agent.key(), output))]
pub async fn advise(analysis: &Analysis, agent: Agent, adviser: Adviser<'_>) -> Counsel {
    let plan = analysis.engine.plan();
    let levers = lever::worthwhile(analysis, &plan, agent);
    Consultation::new(analysis, &plan, agent, levers).hold(adviser, &[]).await
}
