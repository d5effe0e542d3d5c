//! The 91 days after the books' date, and amounts by day.

use std::ops::{AddAssign, Sub};

use wco_ledger::{Books, Calendar, Currency, Date, Money, Side};
use wco_report::DayBalance;

pub const WEEKS: usize = 13;
pub const DAYS: usize = WEEKS * 7;

/// Expected cash on one day. In is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flow {
    pub date: Date,
    pub amount: Money,
}

#[derive(Clone, Debug)]
pub struct Horizon {
    pub as_of: Date,
    /// For each day, the business day on which a payment due then is made.
    settles: [Date; DAYS],
}

impl Horizon {
    pub fn of(books: &Books) -> Horizon {
        Horizon::new(books.as_of, &books.settings.calendar)
    }

    /// For suppliers, who may be paid only in runs. A run that falls on a holiday is made on the next business day.
    pub(crate) fn of_side(books: &Books, side: Side) -> Horizon {
        let (runs, calendar) = (&books.settings.payment_runs, &books.settings.calendar);
        if side == Side::Receivable || runs.is_empty() {
            return Horizon::of(books);
        }
        let is_run = |day: &Date| runs.iter().any(|&run| run as i8 == day.weekday().to_monday_zero_offset());
        let runs = (books.as_of - 7).through(books.as_of + DAYS as i32 + 7).filter(is_run);
        let runs: Vec<_> = runs.map(|day| calendar.on_or_after(day)).collect();
        let next = |date: Date| runs.iter().copied().find(|&run| run >= date).unwrap_or(date);
        Horizon { as_of: books.as_of, settles: std::array::from_fn(|day| next(books.as_of + 1 + day as i32)) }
    }

    /// Moves each day's amount to the day on which it is paid.
    pub(crate) fn settle_all(&self, amounts: [f64; DAYS]) -> [f64; DAYS] {
        let mut settled = [0.0; DAYS];
        for (date, amount) in self.settles.into_iter().zip(amounts) {
            self.day(date).into_iter().for_each(|day| settled[day] += amount);
        }
        settled
    }

    fn new(as_of: Date, calendar: &Calendar) -> Horizon {
        Horizon { as_of, settles: std::array::from_fn(|day| calendar.on_or_after(as_of + 1 + day as i32)) }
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

    /// Rounds the running total and not each day, so that the days add up to the rounded whole.
    pub(crate) fn rounded(amounts: &[f64; DAYS], currency: Currency) -> Daily {
        let (mut exact, mut before) = (0.0, Money::ZERO);
        Daily(amounts.map(|amount| {
            exact += amount;
            let total = currency.round_f64(exact);
            total - std::mem::replace(&mut before, total)
        }))
    }

    /// Amounts that are paid on one side, as cash in or out.
    pub(crate) fn cash(side: Side, paid: &[f64; DAYS], currency: Currency) -> Daily {
        Daily(Daily::rounded(paid, currency).0.map(|amount| side.cash(amount)))
    }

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

impl Sub for &Daily {
    type Output = Daily;
    fn sub(self, other: &Daily) -> Daily {
        Daily(std::array::from_fn(|day| self.0[day] - other.0[day]))
    }
}
