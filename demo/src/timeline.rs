//! The books' dates, and how busy the company is in each month.

use wco_ledger::{Calendar, Currency, Date, Month};

const HISTORY_MONTHS: i32 = 24;
/// As a share of today's business.
const MONTHLY_GROWTH: f64 = 0.005;

pub struct Timeline {
    pub start: Date,
    pub as_of: Date,
    pub calendar: Calendar,
}

impl Timeline {
    pub fn new() -> Timeline {
        let as_of = day(2026, 9, 30);
        let start = (as_of.month() + (1 - HISTORY_MONTHS)).first_day();
        Timeline { start, as_of, calendar: Calendar::for_currency(Currency::USD) }
    }

    pub fn past_months(&self) -> impl Iterator<Item = Month> {
        let first = self.start.month();
        (0..HISTORY_MONTHS).map(move |later| first + later)
    }

    /// The company's size, where one is its size at the books' date.
    pub fn size(&self, month: Month) -> f64 {
        1.0 + MONTHLY_GROWTH * f64::from(month - self.as_of.month())
    }

    /// Its size with the season's effect.
    pub fn activity(&self, month: Month) -> f64 {
        self.size(month) * season(month)
    }

    /// Buying runs a month ahead of selling.
    pub fn buying(&self, month: Month) -> f64 {
        self.activity(month + 1)
    }
}

pub fn day(year: i16, month: i8, day: i8) -> Date {
    Date::from_civil(jiff::civil::date(year, month, day))
}

/// Customers finish their outdoor work before the winter.
fn season(month: Month) -> f64 {
    match month.number() {
        1 => 0.92,
        2 => 0.95,
        3 => 1.01,
        4..=6 => 1.02,
        7 => 0.98,
        8 => 1.03,
        9 => 1.07,
        10 => 1.08,
        11 => 1.00,
        _ => 0.90,
    }
}
