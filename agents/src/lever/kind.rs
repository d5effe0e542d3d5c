//! What defines a kind of lever.

use wco_forecast::Plan;
use wco_ledger::{Date, Edit, Fact, Money, Value};
use wco_report::{Agent, Confidence, Disruption};

use super::scope::{Form, Scope};
use super::targets::Target;
use super::tuning::Tuning;
use crate::analysis::Analysis;

/// In its texts, `{.name}` is one of the lever's own facts, `{.named}` lists the largest parties or
/// items with their amounts, `{.first}` is the largest, `[s]` follows the worklist's count, and `[path]` says
/// if the plan is for a bad case.
#[derive(Debug)]
pub(crate) struct LeverKind {
    pub key: &'static str,
    pub agent: Agent,
    pub owner: &'static str,
    pub title: &'static str,
    pub text: &'static str,
    /// What the worklist's amounts are.
    pub measure: &'static str,
    /// Where its lasting cash comes from.
    pub method: &'static str,
    pub confidence: Confidence,
    pub assumptions: &'static [&'static str],
    pub risks: &'static [&'static str],
    pub tunings: &'static [Tuning],
    /// False for advice that guards against a loss, which is given whatever it earns.
    pub needs_return: bool,
    /// It can lower a day's cash, so it may have to wait or to cover less.
    pub spends_cash: bool,
    pub disruption: Disruption,
    pub impact: Impact,
    pub propose: fn(Scope) -> Option<Proposal>,
}

/// What a lever does to others, which decides how it is stressed and who may object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Impact {
    /// Gets customers to pay sooner, and gives them no cause to leave.
    Collects,
    /// Gives customers harder terms.
    Tightens,
    /// Pays suppliers later.
    Stretches,
    TakesDiscounts,
    CutsStock,
    Nobody,
}

/// A lever before it is worded and priced.
pub(crate) struct Proposal {
    pub start: Date,
    /// The day by which its work is to be done, if it has one.
    pub deadline: Option<Date>,
    pub edits: Vec<Edit>,
    /// In place of its kind's text.
    pub text: Option<&'static str>,
    /// In the order in which to act on them.
    pub targets: Vec<Target>,
    /// Ids are relative to the lever.
    pub figures: Vec<Fact>,
    /// A year's earnings that no change to the forecast shows.
    pub interest: Money,
    /// A year's losses that it guards against, and the suppliers' patience that it uses up. Neither is profit.
    pub guarded: Money,
    pub goodwill: Money,
    /// The stock that would have to be bought back in a hurry if demand jumped.
    pub exposure: Money,
}

impl LeverKind {
    /// Each party or item that has assumptions of its own is proposed by itself, and joined to the rest.
    pub(super) fn proposal(&'static self, analysis: &Analysis, plan: &Plan, form: &Form) -> Option<Proposal> {
        if let Some((subject, days)) = form.composed {
            let only =
                Some((subject, wco_ledger::OwnAssumptions { terms_days: Some(days), ..Default::default() }));
            return (self.propose)(Scope { analysis, plan, form, kind: self, only });
        }
        let own = analysis.adjusted.on(self.key).iter().filter_map(|&(subject, own)| Some((subject, own?)));
        let parts = [None].into_iter().chain(own.map(Some));
        parts
            .filter_map(|only| (self.propose)(Scope { analysis, plan, form, kind: self, only }))
            .reduce(Proposal::and)
    }
}

impl Proposal {
    fn and(self, other: Proposal) -> Proposal {
        Proposal {
            start: self.start.min(other.start),
            deadline: self.deadline.max(other.deadline),
            edits: [self.edits, other.edits].concat(),
            targets: [self.targets, other.targets].concat(),
            interest: self.interest + other.interest,
            guarded: self.guarded + other.guarded,
            goodwill: self.goodwill + other.goodwill,
            exposure: self.exposure + other.exposure,
            ..self
        }
    }

    pub fn new(start: Date, edits: Vec<Edit>, targets: Vec<Target>) -> Proposal {
        Proposal {
            start,
            deadline: None,
            edits,
            text: None,
            targets,
            figures: Vec::new(),
            interest: Money::ZERO,
            guarded: Money::ZERO,
            goodwill: Money::ZERO,
            exposure: Money::ZERO,
        }
    }

    pub fn by(self, deadline: Date) -> Proposal {
        Proposal { deadline: Some(deadline), ..self }
    }

    pub fn with(mut self, figure: Fact) -> Proposal {
        self.figures.push(figure);
        self
    }

    /// A figure that comes from `[assumptions]` in the settings.
    pub fn assuming(self, setting: &str, label: &str, value: Value) -> Proposal {
        self.with(Fact::new(setting, label, value, "From the assumptions in the settings"))
    }
}
