//! The 91 days after the books' date, and amounts by day.

use std::ops::AddAssign;

use wco_ledger::{Books, Calendar, Date, Money, RunDay};
use wco_report::DayBalance;

use crate::Flow;

pub const WEEKS: usize = 13;
pub const DAYS: usize = WEEKS * 7;

/// No projection runs further. Cash that is later still counts on its last day.
pub(crate) const LONGEST_DAYS: usize = 5 * 365;

#[derive(Clone, Debug)]
pub struct Horizon {
    pub as_of: Date,
    /// For each day, the business day on which a payment due then is made.
    settles: [Date; DAYS],
    /// For each day of a week, the days until the next payment run. Empty without runs.
    to_next_run: Vec<usize>,
}

impl Horizon {
    pub fn of(books: &Books) -> Horizon {
        Horizon::new(books.as_of, &books.settings.calendar)
    }

    /// For suppliers, who may be paid only in runs. A run that falls on a holiday is made on the next business day.
    pub(crate) fn with_runs(books: &Books, runs: &[RunDay]) -> Horizon {
        let calendar = &books.settings.calendar;
        if runs.is_empty() {
            return Horizon::of(books);
        }
        let is_run = |day: &Date| runs.iter().any(|&run| run as i8 == day.weekday().to_monday_zero_offset());
        let week = books.as_of.through(books.as_of + 6);
        let to_next_run = week.filter_map(|day| day.through(day + 6).position(|it| is_run(&it))).collect();
        let runs = (books.as_of - 7).through(books.as_of + DAYS as i32 + 7).filter(is_run);
        let runs: Vec<_> = runs.map(|day| calendar.on_or_after(day)).collect();
        let next = |date: Date| runs.iter().copied().find(|&run| run >= date).unwrap_or(date);
        Horizon {
            as_of: books.as_of,
            settles: std::array::from_fn(|day| next(books.as_of + 1 + day as i32)),
            to_next_run,
        }
    }

    fn new(as_of: Date, calendar: &Calendar) -> Horizon {
        Horizon {
            as_of,
            settles: std::array::from_fn(|day| calendar.on_or_after(as_of + 1 + day as i32)),
            to_next_run: Vec::new(),
        }
    }

    /// The days that a payment waits for a run, once for each weekday on which it may fall due. The days back to
    /// the last run are the same numbers in another order. Empty without runs.
    pub fn waits_for_a_run(&self) -> &[usize] {
        &self.to_next_run
    }

    pub fn has_runs(&self) -> bool {
        !self.to_next_run.is_empty()
    }

    pub fn first(&self) -> Date {
        self.as_of + 1
    }

    pub fn last(&self) -> Date {
        self.date(DAYS - 1)
    }

    /// `day` counts from 0.
    pub fn date(&self, day: usize) -> Date {
        self.first() + day as i32
    }

    pub fn day(&self, date: Date) -> Option<usize> {
        usize::try_from(date - self.first()).ok().filter(|&day| day < DAYS)
    }

    /// The first and last day of a week, counted from 0.
    pub fn week(&self, week: usize) -> (Date, Date) {
        (self.date(week * 7), self.date(week * 7 + 6))
    }

    /// The first business day to come that is not before `date`. Past the horizon it makes no difference.
    pub fn settle(&self, date: Date) -> Date {
        self.day(date.max(self.first())).map_or(date, |day| self.settles[day])
    }

    /// A day that a person has given is kept as it is. One that has passed while the banks were closed is the next
    /// business day. None if it has passed otherwise.
    pub(crate) fn stated_day(books: &Books, date: Date) -> Option<Date> {
        [date, books.settings.calendar.on_or_after(date)].into_iter().find(|&day| day > books.as_of)
    }

    /// The last day to come, up to `date`, on which a payment can be made. Past the horizon any day is one.
    pub fn last_paying_day(&self, date: Date) -> Option<Date> {
        self.first().through(date).rfind(|&day| self.settle(day) == day)
    }

    /// The day on which a payment is made that was to be made on `date`, but is `days` late.
    pub(crate) fn delayed(&self, date: Date, days: i32) -> Date {
        if days == 0 { date } else { self.settle(date + days) }
    }

    /// As [`Horizon::day`], but on past the 13 weeks.
    pub(crate) fn offset(&self, date: Date) -> usize {
        usize::try_from(date - self.first()).unwrap_or(0).min(LONGEST_DAYS - 1)
    }

    /// The place of that weekday in each of the forecast's weeks, from 0.
    pub(crate) fn day_of_week(&self, date: Date) -> usize {
        (date - self.first()).rem_euclid(7).unsigned_abs() as usize
    }

    /// The earliest of the lowest daily balances.
    pub fn lowest(&self, balances: &[Money]) -> Option<DayBalance> {
        let (day, &cash) = balances.iter().enumerate().min_by_key(|&(_, cash)| cash)?;
        Some(DayBalance { date: self.date(day), cash })
    }
}

/// An amount for each day of the horizon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Daily(pub [Money; DAYS]);

impl Daily {
    pub const ZERO: Daily = Daily([Money::ZERO; DAYS]);

    /// Flows outside the horizon are left out.
    pub fn add_flows<'a>(&mut self, horizon: &Horizon, flows: impl IntoIterator<Item = &'a Flow>) {
        for flow in flows {
            if let Some(day) = horizon.day(flow.date) {
                self.0[day] += flow.amount;
            }
        }
    }

    pub fn total(&self) -> Money {
        self.0.into_iter().sum()
    }

    pub fn weekly(&self) -> Vec<Money> {
        self.0.chunks(7).map(|week| week.iter().copied().sum()).collect()
    }

    /// Not signed, for statistics.
    pub(crate) fn weekly_sizes(&self) -> [f64; WEEKS] {
        let weekly = self.weekly();
        std::array::from_fn(|week| weekly[week].abs().to_f64())
    }

    /// Each day's close.
    pub fn balances(&self, opening: Money) -> Vec<Money> {
        let mut cash = opening;
        let close = |&amount| {
            cash += amount;
            cash
        };
        self.0.iter().map(close).collect()
    }
}

impl AddAssign<&Daily> for Daily {
    fn add_assign(&mut self, other: &Daily) {
        self.0.iter_mut().zip(other.0).for_each(|(day, amount)| *day += amount);
    }
}
