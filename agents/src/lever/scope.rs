//! What a lever is built from, and the forms that it can take.

use std::sync::Arc;

use foldhash::HashSet;
use wco_forecast::Plan;
use wco_ledger::{Assumptions, Books, Date, OwnAssumptions, Share, Side, SupplierMark};
use wco_report::Funding;

use super::kind::{Impact, LeverKind};
use super::targets::{self, Target};
use super::tuning::Tuning;
use crate::analysis::Analysis;
use crate::payables::BillPayment;
use crate::text::Subject;

pub(crate) const MONTH_DAYS: i32 = 30;

/// An adviser chooses the tuning. The optimizer and the other agents choose the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Form {
    pub tuning: Tuning,
    /// Days that it waits for cash.
    pub delay: i32,
    /// For the largest few alone.
    pub is_narrow: bool,
    /// Those that another agent objects to.
    pub without: Arc<HashSet<Subject>>,
    /// For a lever that is decided bill by bill.
    pub payments: Option<Arc<[BillPayment]>>,
    /// For an adviser's own action: its subject, and the days of its terms or its delay.
    pub composed: Option<(Subject, u16)>,
    /// For the lever that arranges it.
    pub funding: Option<Arc<Funding>>,
}

impl Form {
    pub fn tuned(tuning: Tuning) -> Form {
        Form { tuning, ..Form::default() }
    }

    pub fn days_waited(&self) -> i32 {
        self.delay + if self.tuning == Tuning::MonthLater { MONTH_DAYS } else { 0 }
    }

    pub fn assumptions(&self) -> impl Iterator<Item = &'static str> {
        let waits = (self.delay > 0).then_some("It starts later than it could, when cash allows.");
        let narrow = self.is_narrow.then_some(Tuning::LargestOnly).and_then(Tuning::assumption);
        let without =
            (!self.without.is_empty()).then_some("It leaves out those that another agent objects to.");
        [self.tuning.assumption(), waits, narrow, without].into_iter().flatten()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub analysis: &'a Analysis,
    pub plan: &'a Plan<'a>,
    pub form: &'a Form,
    pub kind: &'static LeverKind,
    /// One party or item with assumptions of its own. None is all the others.
    pub only: Option<(Subject, OwnAssumptions)>,
}

impl<'a> Scope<'a> {
    pub fn books(self) -> &'a Books {
        self.analysis.books()
    }

    pub fn assumptions(self) -> &'a Assumptions {
        &self.books().settings.assumptions
    }

    pub fn own(self) -> OwnAssumptions {
        self.only.map(|(_, own)| own).unwrap_or_default()
    }

    /// The first business day on which anyone can act.
    pub fn start(self) -> Date {
        let first = self.books().as_of + 1 + self.form.days_waited();
        self.books().settings.calendar.on_or_after(self.own().from.map_or(first, |from| from.max(first)))
    }

    /// A day that a person has given allows for the notice already.
    pub fn after_notice(self, days: u16) -> Date {
        self.start() + if self.own().from.is_some() { 0 } else { i32::from(days) }
    }

    /// The take-up.
    pub fn share(self, planned: Share) -> Share {
        self.cautious(self.own().take_up.unwrap_or(planned))
    }

    pub fn cautious(self, share: Share) -> Share {
        if self.form.tuning == Tuning::HalfTakeUp { share.half() } else { share }
    }

    pub fn covers(self, subject: Subject) -> bool {
        let analysis = self.analysis;
        let is_open_to_it = match subject {
            // A step must not win back the cash that a scenario takes away.
            Subject::Party(Side::Receivable, party) => !self.books().is_supposed_slow(party),
            Subject::Party(Side::Payable, party) => {
                self.kind.impact != Impact::Stretches
                    || analysis.payables.mark(party) == SupplierMark::Negotiable
            }
            Subject::Item(_) | Subject::Payment(_) => true,
        };
        let is_meant = match self.only {
            Some((only, _)) => only == subject,
            None => !analysis.adjusted.touches(self.kind.key, subject),
        };
        is_open_to_it && is_meant && !self.form.without.contains(&subject)
    }

    /// Those that the form keeps, in the same order; none if there are none.
    pub fn keep(self, mut targets: Vec<Target>) -> Option<Vec<Target>> {
        targets.retain(|it| self.covers(it.subject));
        if self.form.is_narrow || self.form.tuning == Tuning::LargestOnly {
            let (largest, _) = targets::largest(&targets);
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
