//! What defines a kind of lever, and the ways in which one can be tuned.

use wco_forecast::Plan;
use wco_ledger::{Assumptions, Books, Change, Date, Fact, Money, Share, Side, Value};
use wco_report::{Agent, Confidence};

use super::targets::{self, Target};
use crate::{Analysis, Subject};

/// In its texts, `{.name}` is one of the lever's own facts, `{.named}` lists the largest parties or
/// items with their amounts, `{.first}` is the largest, and `[s]` follows the worklist's count.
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
    /// It can lower a day's cash, so the roadmap checks it against the minimum.
    pub spends_cash: bool,
    pub propose: fn(Scope) -> Option<Proposal>,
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
}

impl Proposal {
    pub fn new(start: Date, complete: Date, changes: Vec<Change>, targets: Vec<Target>) -> Proposal {
        Proposal { start, complete, changes, targets, figures: Vec::new(), interest: Money::ZERO }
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tuning {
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

/// What a lever is built from.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub analysis: &'a Analysis,
    pub plan: &'a Plan<'a>,
    pub tuning: Tuning,
}

impl<'a> Scope<'a> {
    pub fn books(self) -> &'a Books {
        self.analysis.books()
    }

    pub fn assumptions(self) -> &'a Assumptions {
        &self.books().settings.assumptions
    }

    /// The first business day on which anyone can act.
    pub fn start(self) -> Date {
        let delay = if self.tuning == Tuning::MonthLater { 30 } else { 0 };
        self.books().settings.calendar.on_or_after(self.books().as_of + 1 + delay)
    }

    pub fn share(self, planned: Share) -> Share {
        if self.tuning == Tuning::HalfTakeUp { planned.half() } else { planned }
    }

    /// Those that the tuning keeps, in the same order; none if there are none.
    pub fn keep(self, mut targets: Vec<Target>) -> Option<Vec<Target>> {
        // A step must not win back the cash that a scenario takes away.
        targets.retain(|it| !matches!(it.subject, Subject::Party(Side::Receivable, party) if self.books().is_supposed_slow(party)));
        if self.tuning == Tuning::LargestOnly {
            let largest = targets::largest(&targets);
            targets.retain(|target| largest.iter().any(|&(subject, _)| subject == target.subject));
        }
        (!targets.is_empty()).then_some(targets)
    }

    /// As [`Scope::keep`], the largest amount first.
    pub fn rank(self, targets: impl Iterator<Item = Target>) -> Option<Vec<Target>> {
        let mut targets: Vec<_> = targets.collect();
        targets.sort_by_key(|target| -target.amount);
        self.keep(targets)
    }
}
