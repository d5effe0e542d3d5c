//! The simple methods, which the model must beat and which stand in when it does not.

use wco_ledger::Date;
use wco_report::Method;

use super::record::Record;
use super::{Claim, Weeks};
use crate::YEAR_DAYS;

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

impl Simple {
    pub const METHODS: [Method; 3] = [Method::DueDate, Method::DueDatePlusDelay, Method::AgingBuckets];

    pub fn at(record: &Record, weeks: &Weeks, from: i32) -> Simple {
        let (today, mut delays, mut buckets) = (weeks.eve(from), [0.0; 2], [[0.0; 2]; BUCKETS]);
        for piece in &record.pieces {
            let (claim, paid_on) = (&piece.claim(), piece.paid_on().filter(|&day| day <= today));
            if let Some(day) = paid_on.filter(|&day| today - day < YEAR_DAYS) {
                delays = [delays[0] + claim.amount * f64::from(day - claim.due), delays[1] + claim.amount];
            }
            for week in weeks.watched(piece, record.first_day).take_while(|&week| week < from) {
                let [paid, open] = &mut buckets[bucket(claim, weeks, week)];
                *paid += if paid_on.is_some_and(|day| weeks.of(day) == week) { claim.amount } else { 0.0 };
                *open += claim.amount;
            }
        }
        let ratio = |[part, whole]: [f64; 2]| if whole > 0.0 { part / whole } else { 0.0 };
        Simple { from, delay: ratio(delays).round() as i32, aging: buckets.map(ratio) }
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
            let week = weeks.of(weeks.business_day(day.max(weeks.eve(self.from) + 1))) - self.from;
            chances.iter_mut().skip(week as usize).take(1).for_each(|chance| *chance = 1.0);
            return;
        }
        let issued = weeks.of(claim.issued);
        let mut unpaid = 1.0;
        for (chance, week) in chances.iter_mut().zip(self.from..).filter(|&(_, week)| week >= issued) {
            *chance = unpaid * self.aging[bucket(claim, weeks, week)];
            unpaid -= *chance;
        }
        claim.defer_to_due_date(chances, weeks, self.from);
    }

    pub fn chances(&self, method: Method, claim: &Claim, weeks: &Weeks) -> super::Chances {
        let mut chances = [0.0; crate::WEEKS];
        self.fill(method, claim, weeks, &mut chances);
        chances
    }
}

fn bucket(claim: &Claim, weeks: &Weeks, week: i32) -> usize {
    ((week - weeks.of(claim.due)).clamp(EARLIEST_WEEK, LATEST_WEEK) - EARLIEST_WEEK) as usize
}
