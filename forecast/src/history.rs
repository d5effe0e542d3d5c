//! The business that a ledger shows, if it is a history and not a list of open items.

use wco_ledger::{Date, Ledger, Month};

use crate::seasons::Seasons;
use crate::{DAYS, YEAR_DAYS};

/// A ledger that began less than this many days ago gives no run rate.
const LEAST_DAYS: i32 = 28;
/// An export of open items holds almost no settled documents, and so misses most of what was invoiced.
const LEAST_SETTLED_SHARE: f64 = 0.2;
/// Within the last 26 weeks. A single one is a stray among open items.
const LEAST_SETTLED_LATELY: u32 = 2;
const DAYS_KEPT: usize = 5 * YEAR_DAYS as usize;

/// What was invoiced on each past day. Unapplied cash looks like a credit note, so negative rows do not count.
pub(crate) struct Invoicing {
    today: Date,
    /// Today first, and the first invoice's day last.
    by_age: Vec<f64>,
}

impl Invoicing {
    /// None if nothing was invoiced in the last 13 weeks either, since that is a gap in the export.
    pub fn shown_by(ledger: &Ledger, as_of: Date) -> Option<Invoicing> {
        let invoices = || ledger.documents.iter().filter(|document| document.amount.is_positive());
        let (mut count, mut settled, mut settled_lately, mut oldest) = (0_u32, 0_u32, 0_u32, 0);
        for document in invoices().filter(|document| as_of - document.issued < YEAR_DAYS) {
            let (age, is_settled) = (as_of - document.issued, !document.open.is_positive());
            count += 1;
            settled += u32::from(is_settled);
            settled_lately += u32::from(is_settled && age < 2 * DAYS as i32);
            oldest = oldest.max(age);
        }
        let is_history = oldest >= LEAST_DAYS
            && f64::from(settled) >= LEAST_SETTLED_SHARE * f64::from(count)
            && settled_lately >= LEAST_SETTLED_LATELY;
        let invoicing =
            || Invoicing::of(invoices().map(|document| (document.issued, document.amount.to_f64())), as_of);
        is_history.then(invoicing).filter(|invoicing| invoicing.daily() > 0.0)
    }

    /// Invoices after `today` are left out.
    pub fn of(invoices: impl Iterator<Item = (Date, f64)>, today: Date) -> Invoicing {
        let mut by_age = Vec::new();
        for (issued, amount) in invoices {
            if let Some(age) = usize::try_from(today - issued).ok().filter(|&age| age < DAYS_KEPT) {
                by_age.resize(by_age.len().max(age + 1), 0.0);
                by_age[age] += amount;
            }
        }
        Invoicing { today, by_age }
    }

    /// A mean day of the last 13 weeks, or of as many as the last year has invoices for.
    pub fn daily(&self) -> f64 {
        let last_year = &self.by_age[..self.by_age.len().min(YEAR_DAYS as usize)];
        let days =
            last_year.iter().rposition(|&amount| amount > 0.0).map_or(1, |oldest| (oldest + 1).min(DAYS));
        self.by_age.iter().take(days).sum::<f64>() / days as f64
    }

    pub fn seasons(&self) -> Option<Seasons> {
        let total = |month: Month| {
            let days = month.first_day().through(month.last_day());
            Some((month, days.map(|day| self.by_age.get((self.today - day) as usize)).sum::<Option<f64>>()?))
        };
        let last_whole = (self.today + 1).month() + -1;
        Seasons::supported_by((0..).map_while(|back: i32| total(last_whole + -back)))
    }
}
