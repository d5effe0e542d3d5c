//! Bills from suppliers that have not been paid in the last year.
//!
//! How late we pay others is no reason to count on a new supplier's patience, so its bill is taken as paid by its
//! due date. That is only an assumption, and gives way once the ledger shows how new suppliers are really paid.

use wco_ledger::{Date, Side};

use super::record::{Observation, Record};
use super::{Claim, Weeks};
use crate::DAYS;

const LEAST_TO_LEARN_FROM: usize = 20;

#[derive(Clone, Copy, Debug)]
pub(super) enum DueDateRule {
    /// For customers.
    Never,
    Always,
    /// The day by which enough new suppliers had been paid.
    Until(Date),
}

impl DueDateRule {
    pub fn of(record: &Record, side: Side) -> DueDateRule {
        if side == Side::Receivable {
            return DueDateRule::Never;
        }
        let first_payments =
            record.by_party().filter_map(|own| own.iter().filter_map(Observation::paid_on).min());
        // At the start of an export, every supplier looks new.
        let mut days: Vec<_> = first_payments.filter(|&day| day - record.first_day > DAYS as i32).collect();
        days.sort_unstable();
        days.get(LEAST_TO_LEARN_FROM - 1).map_or(DueDateRule::Always, |&day| DueDateRule::Until(day))
    }

    /// Whether it limits a new supplier's bill with this due date. An overdue bill has already broken it.
    pub fn applies(self, due: Date, today: Date) -> bool {
        due > today
            && match self {
                DueDateRule::Never => false,
                DueDateRule::Always => true,
                DueDateRule::Until(day) => today < day,
            }
    }
}

/// Moves all that would be paid later into the week in which the bill is due. `chances` start at the week `from`.
pub(super) fn pay_by_due_date(bill: &Claim, chances: &mut [f64], weeks: &Weeks, from: i32) {
    let due = usize::try_from(weeks.of(weeks.business_day(bill.due)) - from).unwrap_or(0);
    if let Some((earlier, [when_due, later @ ..])) = chances.split_at_mut_checked(due) {
        *when_due = (1.0 - earlier.iter().sum::<f64>()).max(0.0);
        later.fill(0.0);
    }
}
