//! The day within a week on which a party is likeliest to pay.

use jiff::civil::Weekday;
use wco_ledger::{Books, Date, Id, PartyId};
use wco_report::HistoryLevel;

use super::Claim;
use super::features::WEEKS_AHEAD;
use super::record::Record;
use crate::{DAYS, WEEKS, YEAR_DAYS};

/// The pool's habits count as this many of a party's own payments.
const POOL_PAYMENTS: f64 = 5.0;
/// A weekday is a payment run once it takes this share of at least this many payments.
const RUN_SHARE: f64 = 0.6;
const RUN_PAYMENTS: f64 = 8.0;
const LEAST_SCATTER_DAYS: f64 = 0.5;

#[derive(Clone, Debug)]
pub(crate) struct Days {
    first: Date,
    /// For each day to come: its weekday and day of the month, both from 0; none if it is closed.
    open: [Option<(usize, usize)>; 7 * WEEKS_AHEAD],
    pool: Habit,
    parties: Vec<Habit>,
}

/// Of the last year's payments.
#[derive(Clone, Debug, Default)]
struct Habit {
    count: f64,
    weekdays: [f32; 7],
    days_of_month: [f32; 31],
    /// The sums of days late, and of their squares.
    late: [f64; 2],
    last_paid: Option<Date>,
}

fn place(date: Date) -> (usize, usize) {
    (date.weekday().to_monday_zero_offset() as usize, date.day() as usize - 1)
}

impl Days {
    pub(super) fn of(record: &Record, books: &Books) -> Days {
        let (first, calendar) = (books.as_of + 1, &books.settings.calendar);
        let places: Vec<_> = (0..YEAR_DAYS).map(|ago| place(books.as_of - ago)).collect();
        let (mut pool, mut parties) = (Habit::default(), vec![Habit::default(); record.parties()]);
        for (claim, day) in record.pieces.iter().filter_map(|piece| Some((piece, piece.paid_on()?))) {
            let Some(&(weekday, day_of_month)) = places.get((books.as_of - day) as usize) else { continue };
            for habit in [&mut pool, &mut parties[claim.party.index()]] {
                let late = f64::from(day - claim.due);
                (habit.count, habit.late) =
                    (habit.count + 1.0, [habit.late[0] + late, habit.late[1] + late * late]);
                habit.last_paid = habit.last_paid.max(Some(day));
                // An inferred day is only somewhere between two dates.
                if record.level == HistoryLevel::History {
                    habit.weekdays[weekday] += 1.0;
                    habit.days_of_month[day_of_month] += 1.0;
                }
            }
        }
        let open = std::array::from_fn(|day| {
            Some(first + day as i32).filter(|&date| calendar.is_open(date)).map(place)
        });
        Days { first, open, pool, parties }
    }

    /// How likely each day of a week is, given payment in that week: by the party's weekdays, its days
    /// of the month and its usual lateness. They add up to one, or to nothing if the whole week is closed.
    pub fn shares(&self, claim: &Claim, week: usize) -> [f64; 7] {
        let habit = claim
            .party
            .and_then(|party| self.parties.get(party.index()))
            .filter(|habit| habit.count > 0.0)
            .unwrap_or(&self.pool);
        let (usual, scatter) = habit.lateness();
        let earliest =
            if claim.has_offer { claim.due } else { claim.issued }.min(self.first + 7 * week as i32 + 6);
        normalised(std::array::from_fn(|day| {
            let date = self.first + (7 * week + day) as i32;
            let Some((weekday, day_of_month)) = self.open[7 * week + day].filter(|_| date >= earliest) else {
                return 0.0;
            };
            let by_weekday = f64::from(habit.weekdays[weekday]) + POOL_PAYMENTS * self.pool_share(weekday);
            let by_month = f64::from(habit.days_of_month[day_of_month]) + habit.count / 31.0 + POOL_PAYMENTS;
            by_weekday * by_month / (1.0 + ((f64::from(date - claim.due) - usual) / scatter).powi(2))
        }))
    }

    /// Each week's cash over its days, as all parties together pay. A week that is closed waits for the next.
    pub(super) fn spread(&self, weekly: &[f64; WEEKS]) -> [f64; DAYS] {
        let (mut daily, mut waiting) = ([0.0; DAYS], 0.0);
        for (week, days) in daily.chunks_mut(7).enumerate() {
            let cash = weekly[week] + waiting;
            days.copy_from_slice(&self.pooled_shares(week).map(|share| cash * share));
            waiting = if days.iter().all(|&day| day == 0.0) { cash } else { 0.0 };
        }
        daily
    }

    fn pooled_shares(&self, week: usize) -> [f64; 7] {
        normalised(std::array::from_fn(|day| {
            self.open[7 * week + day].map_or(0.0, |(weekday, _)| self.pool_share(weekday))
        }))
    }

    fn pool_share(&self, weekday: usize) -> f64 {
        f64::from(self.pool.weekdays[weekday] + 1.0) / f64::from(self.pool.weekdays.iter().sum::<f32>() + 7.0)
    }

    /// Since its last payment, if that was within a year.
    pub fn days_silent(&self, party: PartyId) -> Option<i32> {
        Some(self.first - 1 - self.parties.get(party.index())?.last_paid?)
    }

    /// The last year's payments, their mean days late, and the weekday of the party's run if it has one.
    pub fn habit(&self, party: PartyId) -> Option<(usize, f64, Option<Weekday>)> {
        let habit = self.parties.get(party.index()).filter(|habit| habit.count > 0.0)?;
        let is_run =
            |&count: &f32| habit.count >= RUN_PAYMENTS && f64::from(count) >= RUN_SHARE * habit.count;
        let run = habit
            .weekdays
            .iter()
            .position(is_run)
            .and_then(|day| Weekday::from_monday_zero_offset(day as i8).ok());
        Some((habit.count as usize, habit.lateness().0, run))
    }
}

impl Habit {
    /// The mean and the standard deviation, in days.
    fn lateness(&self) -> (f64, f64) {
        let [mean, mean_square] = self.late.map(|sum| sum / self.count.max(1.0));
        (mean, (mean_square - mean * mean).max(0.0).sqrt().max(LEAST_SCATTER_DAYS))
    }
}

fn normalised(weights: [f64; 7]) -> [f64; 7] {
    let total: f64 = weights.iter().sum();
    weights.map(|weight| if total > 0.0 { weight / total } else { 0.0 })
}
