//! A model's recommendations: the shape asked for, and the checks on what comes back.

use serde::Deserialize;
use wco_ledger::Currency;
use wco_llm::Schema;
use wco_report::{Author, Confidence, Inquiry};

use crate::advice::Advice;
use crate::lever::{Lever, LeverId};
use crate::text::{Brief, Draft, Ungrounded};

const MOST_RECOMMENDATIONS: usize = 3;
const MOST_NOTES: usize = 3;
const TEXT_CHARS: usize = 1_200;
const NOTE_CHARS: usize = 400;

#[derive(Debug, Deserialize)]
pub(super) struct Reply {
    pub recommendations: Vec<Pick>,
    #[serde(default)]
    pub order: Vec<String>,
    #[serde(default)]
    drop: String,
    #[serde(default)]
    pub own_actions: Vec<super::composing::OwnAction>,
    #[serde(default)]
    drop_reason: String,
}

#[derive(Debug, Deserialize)]
pub(super) struct Pick {
    pub lever: String,
    text: String,
    assumptions: Vec<String>,
    risks: Vec<String>,
    confidence: Confidence,
}

/// `kinds` counts the levers that are not just forms of one another.
pub(super) fn schema(levers: &[&Lever], kinds: usize, steps: &[Lever], own: Option<Schema>) -> Schema {
    let pick = Schema::object([
        ("lever", Schema::choice(levers.iter().map(|lever| lever.id.as_str()))),
        ("text", Schema::text("The advice, with figures only as placeholders")),
        ("assumptions", Schema::list(Schema::text("A further thing that must hold"), 0, MOST_NOTES)),
        ("risks", Schema::list(Schema::text("What could go wrong here, and how to limit it"), 1, MOST_NOTES)),
        ("confidence", Schema::choice(Confidence::ALL.map(Confidence::key))),
    ]);
    let mut fields = vec![("recommendations", Schema::list(pick, 1, kinds.min(MOST_RECOMMENDATIONS)))];
    fields.extend(own.map(|it| ("own_actions", it)));
    if steps.len() > 1 {
        let order = Schema::list(Schema::choice(steps.iter().map(|lever| lever.id.as_str())), 1, steps.len());
        fields.push((
            "order",
            order.described("The roadmap's steps, each once, in the order in which to take them"),
        ));
    }
    let droppable: Vec<_> =
        steps.iter().filter(|it| it.acceptance().is_none()).map(|it| it.id.as_str()).collect();
    if !droppable.is_empty() {
        fields.push(("drop_reason", Schema::text("Why a step should be left out; empty if none should")));
        fields.push(("drop", Schema::choice(["nothing"].into_iter().chain(droppable))));
    }
    Schema::object(fields)
}

impl Reply {
    /// A step is left out only for a reason that can be shown.
    pub fn dropped(&self, brief: &Brief, steps: &[Lever], currency: Currency) -> Option<(LeverId, String)> {
        let step = steps.iter().find(|it| it.id.as_str() == self.drop)?;
        let reason = Draft::new(&self.drop_reason);
        let is_sound = !reason.is_empty() && brief.check(&reason).is_ok();
        is_sound.then(|| (step.id.clone(), reason.clipped(NOTE_CHARS).fill(brief.listed(), currency)))
    }

    pub fn check(&self, brief: &Brief) -> Result<(), String> {
        let faults: Vec<_> = self
            .recommendations
            .iter()
            .flat_map(|pick| pick.faults(brief))
            .map(|fault| fault.to_string())
            .collect();
        match self.recommendations.iter().any(|pick| Draft::new(&pick.text).is_empty()) {
            _ if !faults.is_empty() => Err(faults.join(" ")),
            true => Err("A recommendation has no text.".to_owned()),
            false => Ok(()),
        }
    }
}

impl Pick {
    fn faults<'a>(&'a self, brief: &'a Brief) -> impl Iterator<Item = Ungrounded> + 'a {
        let texts = [&self.text].into_iter().chain(&self.assumptions).chain(&self.risks);
        texts.filter_map(|text| brief.check(&Draft::new(text)).err())
    }

    pub fn is_grounded(&self, brief: &Brief) -> bool {
        self.faults(brief).next().is_none()
    }

    /// The lever's own assumptions and risks always stay, so a model cannot hide one.
    pub fn advice(&self, lever: Lever, brief: &Brief, inquiries: Vec<Inquiry>) -> Advice {
        let rules = Advice::by_rules(lever, inquiries);
        let text = Draft::new(&self.text).clipped(TEXT_CHARS);
        if text.is_empty() || !self.is_grounded(brief) {
            return rules;
        }
        let joined = |own: &[String], given: Vec<Draft>| {
            let mut notes = given;
            for note in own.iter().map(|note| Draft::new(note).clipped(NOTE_CHARS)) {
                if !note.is_empty() && !notes.contains(&note) {
                    notes.push(note);
                }
            }
            notes
        };
        Advice {
            author: Author::Model,
            text,
            confidence: self.confidence,
            assumptions: joined(&self.assumptions, rules.assumptions),
            risks: joined(&self.risks, rules.risks),
            ..rules
        }
    }
}
