//! What defines a kind of lever, and the ways in which one can be tuned.

use wco_ledger::{Change, Date, Fact, Money, Value};
use wco_report::{Agent, Confidence, Disruption};

use super::{Scope, Target};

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
    /// How its cash is computed.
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
    pub bearing: Bearing,
    pub propose: fn(Scope) -> Option<Proposal>,
}

/// What a lever does to others, which decides how it is stressed and who may object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bearing {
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
    pub complete: Date,
    pub changes: Vec<Change>,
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

impl Proposal {
    pub fn new(start: Date, complete: Date, changes: Vec<Change>, targets: Vec<Target>) -> Proposal {
        let [interest, guarded, goodwill, exposure] = [Money::ZERO; 4];
        Proposal {
            start,
            complete,
            changes,
            targets,
            figures: Vec::new(),
            interest,
            guarded,
            goodwill,
            exposure,
        }
    }

    pub fn with(mut self, figure: Fact) -> Proposal {
        self.figures.push(figure);
        self
    }

    /// A figure that comes from `[assumptions]` in the settings.
    pub fn assuming(self, setting: &str, label: &str, value: Value) -> Proposal {
        self.with(Fact::new(setting, label, value, format!("From the setting `assumptions.{setting}`")))
    }
}

/// Each is more cautious than the plan, so an adviser cannot talk a price up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tuning {
    #[default]
    AsPlanned,
    HalfTakeUp,
    MonthLater,
    LargestOnly,
}

impl Tuning {
    pub const ALL: &[Tuning] = &[Tuning::HalfTakeUp, Tuning::MonthLater, Tuning::LargestOnly];

    pub fn suffix(self) -> &'static str {
        ["", "_half", "_later", "_largest"][self as usize]
    }

    /// Completes "What is it worth …?"
    pub fn condition(self) -> &'static str {
        ["as planned", "if it goes half as well", "if it starts a month later", "for the largest few alone"]
            [self as usize]
    }

    pub fn assumption(self) -> Option<&'static str> {
        match self {
            Tuning::AsPlanned => None,
            Tuning::HalfTakeUp => Some("To be cautious, this takes half the share that the settings assume."),
            Tuning::MonthLater => Some("It starts a month later than it could."),
            Tuning::LargestOnly => Some("It covers only the largest few."),
        }
    }
}
