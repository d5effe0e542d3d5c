//! The simple methods, which the model must beat and which stand in when it does not.

use wco_ledger::Date;
use wco_report::Method;

use super::record::Record;
use super::{Chances, Claim, Weeks};
use crate::{WEEKS, YEAR_DAYS};

const EARLIEST_WEEK: i32 = -14;
const LATEST_WEEK: i32 = 26;
const BUCKETS: usize = (LATEST_WEEK - EARLIEST_WEEK + 1) as usize;

#[derive(Clone, Debug)]
pub(crate) struct Simple {
    /// The first week that it forecasts. It knows only those before.
    from: i32,
    /// Mean days from due to paid in the last year, by amount.
    delay: i32,
    /// By weeks past due: the share of the money open in such a week that was paid in it.
    aging: [f64; BUCKETS],
}

#[derive(Clone, Copy, Default)]
struct WeightedMean {
    sum: f64,
    weight: f64,
}

impl WeightedMean {
    fn add(&mut self, value: f64, weight: f64) {
        self.sum += value * weight;
        self.weight += weight;
    }

    fn or_zero(self) -> f64 {
        if self.weight > 0.0 { self.sum / self.weight } else { 0.0 }
    }
}

impl Simple {
    pub const METHODS: [Method; 3] = [Method::DueDate, Method::DueDatePlusDelay, Method::AgingBuckets];

    pub fn at(record: &Record, weeks: &Weeks, from: i32) -> Simple {
        let today = weeks.eve(from);
        let mut delay = WeightedMean::default();
        let mut buckets = [WeightedMean::default(); BUCKETS];
        for seen in &record.observations {
            let paid_on = seen.paid_on().filter(|&day| day <= today);
            if let Some(day) = paid_on.filter(|&day| today - day < YEAR_DAYS) {
                delay.add(f64::from(day - seen.due), seen.amount);
            }
            for week in weeks.watched(seen, record.first_day).take_while(|&week| week < from) {
                let is_paid = paid_on.is_some_and(|day| weeks.of(day) == week);
                buckets[bucket(seen.due, weeks, week)].add(f64::from(is_paid), seen.amount);
            }
        }
        Simple { from, delay: delay.or_zero().round() as i32, aging: buckets.map(WeightedMean::or_zero) }
    }

    /// Where the method names one. It may have passed, or be closed.
    pub fn day(&self, method: Method, claim: &Claim) -> Option<Date> {
        match method {
            Method::DueDate => Some(claim.due),
            Method::DueDatePlusDelay if claim.has_offer => Some(claim.due + self.delay.max(0)),
            Method::DueDatePlusDelay => Some((claim.due + self.delay).max(claim.issued)),
            _ => None,
        }
    }

    /// Fills `chances`, which must be zero, for as many weeks as it has.
    pub fn fill(&self, method: Method, claim: &Claim, weeks: &Weeks, chances: &mut [f64]) {
        if let Some(day) = self.day(method, claim) {
            let week = weeks.of(weeks.payment_day(day.max(weeks.eve(self.from) + 1))) - self.from;
            if let Some(chance) = usize::try_from(week).ok().and_then(|week| chances.get_mut(week)) {
                *chance = 1.0;
            }
            return;
        }
        let issued = weeks.of(claim.issued);
        let mut unpaid = 1.0;
        for (chance, week) in chances.iter_mut().zip(self.from..).filter(|&(_, week)| week >= issued) {
            *chance = unpaid * self.aging[bucket(claim.due, weeks, week)];
            unpaid -= *chance;
        }
        claim.defer_to_due_date(chances, weeks, self.from);
    }

    pub fn chances(&self, method: Method, claim: &Claim, weeks: &Weeks) -> Chances {
        let mut chances = [0.0; WEEKS];
        self.fill(method, claim, weeks, &mut chances);
        chances
    }
}

fn bucket(due: Date, weeks: &Weeks, week: i32) -> usize {
    usize::try_from((week - weeks.of(due)).min(LATEST_WEEK) - EARLIEST_WEEK).unwrap_or(0)
}
