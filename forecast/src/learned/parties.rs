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
    /// For each party: its slot, and what was known from each week on, in order.
    each: Vec<(u32, Vec<(i32, Habit)>)>,
    /// The last slot, which also serves any party with no history.
    pub shared_slot: u32,
    /// The median, in days.
    usual_terms: i32,
    /// One if payments are inferred, since none is then ever seen in the week of issue.
    pub unseen_weeks: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Habit {
    days_late: i32,
    /// The shortest and the longest that it has paid on, in days.
    terms: (i32, i32),
}

/// A claim as a model may read it.
pub(super) struct Known {
    pub claim: Claim,
    pub slot: u32,
    /// How late its party has lately paid. It lets a model follow a customer that is sliding, whose older
    /// habits say that every overdue invoice is about to be paid.
    pub days_late: Option<i32>,
}

impl Parties {
    pub fn of(record: &Record, weeks: &Weeks) -> Parties {
        let mut ranked: Vec<_> = record.by_party().collect();
        ranked.sort_by_key(|pieces| Reverse(pieces.len()));
        let shared_slot = ranked.len().min(MOST_SLOTS) as u32;
        let mut each = vec![(shared_slot, Vec::new()); record.parties()];
        for (slot, pieces) in (0..).zip(ranked) {
            let paid = pieces.iter().filter_map(|piece| {
                let day = piece.paid_on()?;
                Some((weeks.of(day), day - piece.due, piece.claim().terms()))
            });
            each[pieces[0].party.index()] = (shared_slot.min(slot), habits(paid.collect()));
        }
        let mut terms: Vec<_> =
            record.pieces.iter().filter(|piece| piece.is_paid).map(|piece| piece.claim().terms()).collect();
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
    pub fn known(&self, claim: &Claim, week: i32) -> Known {
        let party = claim.party.and_then(|party| self.each.get(party.index()));
        let habit =
            party.and_then(|(_, habits)| habits[..habits.partition_point(|&(from, _)| from <= week)].last());
        let (shortest, longest) =
            habit.map_or((self.usual_terms, self.usual_terms), |(_, habit)| habit.terms);
        Known {
            claim: Claim { issued: claim.due - claim.terms().clamp(shortest, longest), ..*claim },
            slot: party.map_or(self.shared_slot, |&(slot, _)| slot),
            days_late: habit.map(|(_, habit)| habit.days_late),
        }
    }
}

/// `paid` holds each payment's week, days late and terms.
fn habits(mut paid: Vec<(i32, i32, i32)>) -> Vec<(i32, Habit)> {
    paid.sort_unstable();
    let (mut sum, mut count, mut terms) = (0.0, 0.0, (i32::MAX, i32::MIN));
    let after = |week: &[(i32, i32, i32)]| {
        sum = KEPT * sum + week.iter().map(|&(_, late, _)| f64::from(late)).sum::<f64>();
        count = KEPT * count + week.len() as f64;
        terms = week
            .iter()
            .fold(terms, |(shortest, longest), &(.., days)| (shortest.min(days), longest.max(days)));
        (week[0].0 + 1, Habit { days_late: (sum / count).round() as i32, terms })
    };
    paid.chunk_by(|a, b| a.0 == b.0).map(after).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_payment_counts_from_the_next_week_and_for_more_than_older_ones() {
        // (0.75 × (0 + 4) + 22) ÷ (0.75 × 2 + 1) = 10
        let expected =
            [(-8, Habit { days_late: 2, terms: (30, 30) }), (-1, Habit { days_late: 10, terms: (30, 60) })];
        assert_eq!(habits(vec![(-2, 22, 60), (-9, 0, 30), (-9, 4, 30)]), expected);
    }
}
