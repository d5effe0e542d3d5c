//! What was known of each party when any week began.

use std::cmp::Reverse;

use wco_ledger::Id;
use wco_report::HistoryLevel;

use super::record::Record;
use super::{Claim, Weeks};

/// The weight that is left to earlier payments after each week in which the party pays.
const KEPT: f64 = 0.75;
/// Those with the fewest documents share one set of cells, which bounds a model's size.
const MOST_SLOTS: usize = 20_000;

#[derive(Clone, Debug)]
pub(super) struct Parties {
    /// In the order of their ids.
    each: Vec<Party>,
    /// The last slot, which also serves any party with no history.
    pub shared_slot: u32,
    /// The median, in days.
    usual_terms: i32,
    /// One if payments are inferred, since none is then ever seen in the week of issue.
    pub unseen_weeks: i32,
}

#[derive(Clone, Debug)]
struct Party {
    /// Which copy of each party table is its own.
    slot: u32,
    /// The oldest first.
    habits: Vec<Habit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Habit {
    /// The first week in which it was known.
    from: i32,
    days_late: i32,
    /// The shortest and the longest that it has paid on, in days.
    terms: (i32, i32),
}

/// A claim as a model may read it.
pub(super) struct Covariates {
    pub claim: Claim,
    pub slot: u32,
    /// How late its party has lately paid. It lets a model follow a customer that is sliding, whose older
    /// habits say that every overdue invoice is about to be paid.
    pub days_late: Option<i32>,
}

impl Parties {
    pub fn of(record: &Record, weeks: &Weeks) -> Parties {
        let mut ranked: Vec<_> = record.by_party().collect();
        ranked.sort_by_key(|observations| Reverse(observations.len()));
        let shared_slot = ranked.len().min(MOST_SLOTS) as u32;
        let mut each = vec![Party { slot: shared_slot, habits: Vec::new() }; record.parties()];
        for (slot, observations) in (0..).zip(ranked) {
            let paid = observations.iter().filter_map(|seen| {
                let day = seen.paid_on()?;
                Some(Payment { week: weeks.of(day), days_late: day - seen.due, terms: seen.claim().terms() })
            });
            each[observations[0].party.index()] =
                Party { slot: shared_slot.min(slot), habits: habits(paid.collect()) };
        }
        let mut terms: Vec<_> =
            record.observations.iter().filter(|seen| seen.is_paid).map(|seen| seen.claim().terms()).collect();
        let middle = terms.len() / 2;
        let usual_terms = if terms.is_empty() { 0 } else { *terms.select_nth_unstable(middle).1 };
        Parties {
            each,
            shared_slot,
            usual_terms,
            unseen_weeks: i32::from(record.level == HistoryLevel::Inferred),
        }
    }

    /// Age says nothing of terms that a party has never paid on. So such a claim keeps its due date, and
    /// is read as if it had been issued on the nearest terms that are known.
    pub fn known(&self, claim: &Claim, week: i32) -> Covariates {
        let party = claim.party.and_then(|party| self.each.get(party.index()));
        let habit = party
            .and_then(|Party { habits, .. }| habits[..habits.partition_point(|it| it.from <= week)].last());
        let (shortest, longest) = habit.map_or((self.usual_terms, self.usual_terms), |habit| habit.terms);
        Covariates {
            claim: Claim { issued: claim.due - claim.terms().clamp(shortest, longest), ..*claim },
            slot: party.map_or(self.shared_slot, |party| party.slot),
            days_late: habit.map(|habit| habit.days_late),
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Payment {
    week: i32,
    days_late: i32,
    terms: i32,
}

fn habits(mut paid: Vec<Payment>) -> Vec<Habit> {
    paid.sort_unstable();
    let mut sum = 0.0;
    let mut count = 0.0;
    let (mut shortest, mut longest) = (i32::MAX, i32::MIN);
    let after = |week: &[Payment]| {
        sum = KEPT * sum + week.iter().map(|it| f64::from(it.days_late)).sum::<f64>();
        count = KEPT * count + week.len() as f64;
        shortest = week.iter().map(|it| it.terms).fold(shortest, i32::min);
        longest = week.iter().map(|it| it.terms).fold(longest, i32::max);
        Habit { from: week[0].week + 1, days_late: (sum / count).round() as i32, terms: (shortest, longest) }
    };
    paid.chunk_by(|a, b| a.week == b.week).map(after).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_payment_counts_from_the_next_week_and_for_more_than_older_ones() {
        // (0.75 × (0 + 4) + 22) ÷ (0.75 × 2 + 1) = 10
        let expected = [
            Habit { from: -8, days_late: 2, terms: (30, 30) },
            Habit { from: -1, days_late: 10, terms: (30, 60) },
        ];
        let paid = [(-2, 22, 60), (-9, 0, 30), (-9, 4, 30)].map(|(week, days_late, terms)| Payment {
            week,
            days_late,
            terms,
        });
        assert_eq!(habits(paid.into()), expected);
    }
}
