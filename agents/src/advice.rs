//! What an agent advises on a lever, and how the lever stood up to its tests.

use wco_ledger::{Facts, Finding, words};
use wco_report::{Agent, Agreement, Author, Confidence, Hold, Inquiry, StressResult};

use crate::lever::{Lever, LeverId};
use crate::notes::Note;
use crate::text::Draft;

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
        let facts = Facts::from(lever.facts());
        let own = lever.id.fact("");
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

    /// A person's acceptance overrules an objection.
    pub(crate) fn is_contested(&self) -> bool {
        self.review.objection.is_some() && self.lever.acceptance().is_none()
    }
}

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
            count => format!("it passes {}", words::count(count, "stress test")),
        };
        let agreed = if self.agreements.is_empty() { "" } else { ", and the other agents agree" };
        format!("Its figures are the books' own; {tested}{agreed}.")
    }
}
