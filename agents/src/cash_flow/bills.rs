//! The days on which each open bill could be paid, other than its usual one.

use std::collections::BTreeMap;

use foldhash::HashSet;
use wco_ledger::{Action, Date, DocumentId, Money, OnDocument, Share, Side, SupplierMark};

use crate::analysis::Analysis;
use crate::catalog::cash_flow::DEFER_BILLS;
use crate::governance::objected_to;
use crate::lever::{Impact, Lever};
use crate::payables::BillPayment;
use crate::text::Subject;

/// A delay is asked for in whole weeks, up to this many, or else to the last day allowed.
const MOST_WEEKS: i32 = 3;

pub(super) struct Bill {
    pub owed: Money,
    pub usual: Date,
    /// The early payment first, if it has one.
    pub payments: Vec<BillPayment>,
}

/// `early` are the discounts on offer. Delays are offered too if `can_defer`, on bills that none of `levers` moves.
pub(super) fn choices<'a>(
    analysis: &Analysis,
    early: &[BillPayment],
    levers: impl Iterator<Item = &'a Lever>,
    can_defer: bool,
) -> Vec<Bill> {
    let mut payments: BTreeMap<DocumentId, Vec<BillPayment>> =
        early.iter().map(|it| (it.bill, vec![*it])).collect();
    if can_defer {
        delays(analysis, levers).for_each(|delay| payments.entry(delay.bill).or_default().push(delay));
    }
    let bill = |(id, payments): (DocumentId, Vec<BillPayment>)| {
        let expected = analysis.engine.expected(Side::Payable, id)?;
        Some(Bill { owed: expected.owed, usual: expected.day()?, payments })
    };
    payments.into_iter().filter_map(bill).collect()
}

/// Only of a negotiable supplier that nobody guards, and never past the limit on terms.
fn delays<'a, 'l>(
    analysis: &'a Analysis,
    levers: impl Iterator<Item = &'l Lever>,
) -> impl Iterator<Item = BillPayment> + 'a {
    let books = analysis.books();
    let outlook = &analysis.payables.outlook;
    let horizon = &analysis.engine.horizon;
    let assumed = &books.settings.assumptions;
    let guarded = objected_to(analysis, Impact::Stretches);
    let mut paid_when_due = HashSet::default();
    for edit in levers.flat_map(|lever| lever.edits.iter()) {
        if let Action::Documents { documents, effect: OnDocument::PayWhenDue { .. }, .. } = &edit.action {
            paid_when_due.extend(documents.iter().copied());
        }
    }
    let of_bill = move |expected: &wco_forecast::Expected| {
        let bill = books.payables.as_ref()?.document(expected.document);
        let usual = expected.day()?;
        let is_spoken_for = analysis.payables.mark(bill.party) != SupplierMark::Negotiable
            || analysis.adjusted.touches(DEFER_BILLS.key, Subject::Party(Side::Payable, bill.party))
            || expected.basis.is_fixed()
            || guarded.contains(&Subject::Party(Side::Payable, bill.party))
            || (paid_when_due.contains(&expected.document) && expected.flows.first()?.date < bill.due)
            || analysis.payables.may_be_a_copy(expected.document);
        let latest = (bill.due + i32::from(assumed.deferral_days))
            .min(bill.issued + i32::from(assumed.supplier_terms_limit_days));
        // A later day would only move the shortfall out of sight.
        let latest = latest.min(horizon.last());
        let by_week = (1..=MOST_WEEKS).map(|weeks| latest.min(usual + 7 * weeks)).chain([latest]);
        let mut dates: Vec<_> = by_week
            .filter_map(|date| outlook.horizon.last_paying_day(date))
            .filter(|&date| date > usual)
            .collect();
        dates.dedup();
        let bill = expected.document;
        let delay = move |date| BillPayment {
            bill,
            date,
            saving: Money::ZERO,
            rate: Share::NONE,
            annual_return: None,
        };
        (!is_spoken_for).then(|| dates.into_iter().map(delay))
    };
    analysis.engine.open(Side::Payable).filter_map(of_bill).flatten()
}
