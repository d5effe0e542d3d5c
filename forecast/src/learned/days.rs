//! The day within a week on which a party is likeliest to pay.

use jiff::civil::Weekday;
use wco_ledger::{Books, Date, Id, PartyId};
use wco_report::HistoryLevel;

use super::Claim;
use super::features::WEEKS_AHEAD;
use super::record::Record;
use crate::YEAR_DAYS;

/// The pool's habits count as this many of a party's own payments.
const POOL_PAYMENTS: f64 = 5.0;
/// A weekday is a payment run once it takes this share of at least this many payments.
const RUN_SHARE: f64 = 0.6;
const RUN_PAYMENTS: f64 = 8.0;
const LEAST_DEVIATION_DAYS: f64 = 0.5;

#[derive(Clone, Debug)]
pub(crate) struct Days {
    first: Date,
    /// For each day to come; none if it is closed.
    open: Vec<Option<CalendarDay>>,
    pool: Habit,
    parties: Vec<Habit>,
}

/// Both count from 0, and the week starts on Monday.
#[derive(Clone, Copy, Debug)]
struct CalendarDay {
    weekday: usize,
    of_month: usize,
}

/// Of the last year's payments.
#[derive(Clone, Debug, Default)]
pub(crate) struct Habit {
    count: u32,
    weekdays: [f32; 7],
    days_of_month: [f32; 31],
    days_late: f64,
    squared_days_late: f64,
    last_paid: Option<Date>,
}

impl CalendarDay {
    fn of(date: Date) -> CalendarDay {
        let weekday = usize::try_from(date.weekday().to_monday_zero_offset()).unwrap_or(0);
        CalendarDay { weekday, of_month: usize::try_from(date.day() - 1).unwrap_or(0) }
    }
}

impl Days {
    pub(super) fn of(record: &Record, books: &Books) -> Days {
        let last_year: Vec<_> = (0..YEAR_DAYS).map(|ago| CalendarDay::of(books.as_of - ago)).collect();
        let mut pool = Habit::default();
        let mut parties = vec![Habit::default(); record.parties()];
        for seen in &record.observations {
            let Some(date) = seen.paid_on() else { continue };
            let Some(day) = usize::try_from(books.as_of - date).ok().and_then(|ago| last_year.get(ago))
            else {
                continue;
            };
            let late = f64::from(date - seen.due);
            for habit in [&mut pool, &mut parties[seen.party.index()]] {
                habit.count += 1;
                habit.days_late += late;
                habit.squared_days_late += late * late;
                habit.last_paid = habit.last_paid.max(Some(date));
                // An inferred day is only somewhere between two dates.
                if record.level == HistoryLevel::History {
                    habit.weekdays[day.weekday] += 1.0;
                    habit.days_of_month[day.of_month] += 1.0;
                }
            }
        }
        let first = books.as_of + 1;
        let ahead = first.through(books.as_of + 7 * WEEKS_AHEAD as i32);
        let open = ahead.map(|date| books.settings.calendar.is_open(date).then(|| CalendarDay::of(date)));
        Days { first, open: open.collect(), pool, parties }
    }

    /// How likely each day of a week is, given payment in that week: by the party's weekdays, its days
    /// of the month and its usual lateness. They add up to one, or to nothing if no possible day is open.
    pub fn shares(&self, claim: &Claim, week: usize) -> [f64; 7] {
        let habit = claim.party.and_then(|party| self.habit(party)).unwrap_or(&self.pool);
        let usual = habit.mean_days_late();
        let deviation = habit.deviation();
        let earliest = claim.earliest_payment();
        normalised(std::array::from_fn(|day| {
            let date = self.first + (7 * week + day) as i32;
            let Some(day) = self.open[7 * week + day].filter(|_| date >= earliest) else { return 0.0 };
            let by_weekday =
                f64::from(habit.weekdays[day.weekday]) + POOL_PAYMENTS * self.pool_share(day.weekday);
            let by_month =
                f64::from(habit.days_of_month[day.of_month]) + f64::from(habit.count) / 31.0 + POOL_PAYMENTS;
            by_weekday * by_month / (1.0 + ((f64::from(date - claim.due) - usual) / deviation).powi(2))
        }))
    }

    fn pool_share(&self, weekday: usize) -> f64 {
        f64::from(self.pool.weekdays[weekday] + 1.0) / f64::from(self.pool.weekdays.iter().sum::<f32>() + 7.0)
    }

    /// None without a payment in the last year.
    pub fn habit(&self, party: PartyId) -> Option<&Habit> {
        self.parties.get(party.index()).filter(|habit| habit.count > 0)
    }

    /// Since the last of these payments.
    pub fn days_silent(&self, habit: &Habit) -> Option<i32> {
        Some(self.first - 1 - habit.last_paid?)
    }
}

impl Habit {
    pub fn payments(&self) -> usize {
        self.count as usize
    }

    pub fn mean_days_late(&self) -> f64 {
        self.days_late / f64::from(self.count.max(1))
    }

    /// The weekday of the party's payment run, if it has one.
    pub fn run(&self) -> Option<Weekday> {
        let count = f64::from(self.count);
        let day = self
            .weekdays
            .iter()
            .position(|&on_day| count >= RUN_PAYMENTS && f64::from(on_day) >= RUN_SHARE * count)?;
        Weekday::from_monday_zero_offset(day as i8).ok()
    }

    /// The standard deviation of the days late.
    fn deviation(&self) -> f64 {
        let variance = self.squared_days_late / f64::from(self.count.max(1)) - self.mean_days_late().powi(2);
        variance.max(0.0).sqrt().max(LEAST_DEVIATION_DAYS)
    }
}

fn normalised(weights: [f64; 7]) -> [f64; 7] {
    let total: f64 = weights.iter().sum();
    weights.map(|weight| if total > 0.0 { weight / total } else { 0.0 })
}
