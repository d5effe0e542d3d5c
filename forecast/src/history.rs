//! The run rate that a ledger shows, if it is a history and not a list of open items.

use wco_ledger::{Date, Ledger, Money};

use crate::{DAYS, YEAR_DAYS};

/// A ledger that began less than this many days ago gives no run rate.
const LEAST_DAYS: i32 = 28;
/// An export of open items holds almost no settled documents, and so misses most of what was invoiced.
const LEAST_SETTLED_SHARE: f64 = 0.2;
/// Within the last 26 weeks. A single one is a stray among open items.
const LEAST_SETTLED_LATELY: u32 = 2;

/// A day's invoicing over the last 13 weeks; none if there was none, since that is a gap in the export.
///
/// Unapplied cash looks like a credit note, so negative rows do not count.
pub(crate) fn daily(ledger: &Ledger, as_of: Date) -> Option<f64> {
    let (mut count, mut settled, mut settled_lately) = (0_u32, 0_u32, 0_u32);
    let (mut oldest, mut recent) = (0, Money::ZERO);
    for document in
        ledger.documents.iter().filter(|it| it.amount.is_positive() && as_of - it.issued < YEAR_DAYS)
    {
        let (age, is_settled) = (as_of - document.issued, !document.open.is_positive());
        count += 1;
        settled += u32::from(is_settled);
        settled_lately += u32::from(is_settled && age < 2 * DAYS as i32);
        oldest = oldest.max(age);
        if age < DAYS as i32 {
            recent += document.amount;
        }
    }
    let is_history = oldest >= LEAST_DAYS
        && f64::from(settled) >= LEAST_SETTLED_SHARE * f64::from(count)
        && settled_lately >= LEAST_SETTLED_LATELY
        && recent.is_positive();
    is_history.then(|| recent.to_f64() / f64::from((oldest + 1).min(DAYS as i32)))
}
