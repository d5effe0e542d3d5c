//! A step's parties against the forecast of its baseline, which took no step.

use foldhash::HashSet;
use wco_forecast::DAYS;
use wco_ledger::{Books, Line, Side};
use wco_report::Agent;

use super::{Commitment, Estimate};
use crate::settlements::Settlements;

/// The forecast's own error, as a share of what it expected.
const MODEL_ERROR: f64 = 0.05;

/// Cash on the documents that were open at the baseline, less what was expected of them by now. A document of amount a
/// of which a share p was expected adds a² × p × (1 − p) to the noise, with p kept from 0.1 to 0.9 once any is expected.
pub(super) fn difference(step: &Commitment<'_>, now: &Books) -> Option<f64> {
    let side = match step.advice.agent {
        Agent::Receivables => Side::Receivable,
        Agent::Payables => Side::Payable,
        Agent::Inventory | Agent::CashFlow => return None,
    };
    if now.as_of - step.books.as_of > DAYS as i32 {
        return None;
    }
    let names: HashSet<_> = step.advice.worklist.items.iter().map(|it| it.name.as_str()).collect();
    let (mut estimate, mut expected) = (Estimate::default(), 0.0);
    for record in
        step.flows.iter().filter(|it| it.line == Line::open(side) && names.contains(it.name.as_str()))
    {
        let open = record.origin.as_ref().and_then(|it| it.open).unwrap_or_default().to_f64().abs();
        let due: f64 = record.flows.iter().filter(|it| it.0 <= now.as_of).map(|it| it.1.to_f64()).sum();
        let share = if due == 0.0 { 0.02 } else { (due.abs() / open).clamp(0.1, 0.9) };
        estimate.add(-due, open.powi(2) * share * (1.0 - share));
        expected += due;
    }
    let settled = Settlements::of(&[step.books, now], side)?;
    let theirs = settled
        .documents
        .iter()
        .filter(|(key, it)| it.opening.is_positive() && names.contains(settled.parties.name(key.party)));
    let paid: f64 = theirs.map(|(_, it)| side.cash(it.paid()).to_f64()).sum();
    estimate.add(paid, (MODEL_ERROR * expected).powi(2));
    estimate.beyond_noise()
}
