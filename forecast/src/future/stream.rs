//! Future business, divided into the parts that are paid alike.

use std::collections::BTreeMap;

use wco_ledger::{Books, Id, Money, PartyId, Share, Side};

use super::pattern::{self, Pattern, PatternId, Patterns};
use crate::Profile;
use crate::level::Lateness;
use crate::level::habits::EARLIEST;
use crate::open::habit_on_bills;
use crate::profile::is_current_business;
use crate::timing::{Lag, Timing};

/// Used only when no document shows any terms, and then with a finding.
pub(crate) const ASSUMED_TERMS_DAYS: i32 = 30;

/// One party's future invoices on one length of terms. A ledger's shares add up to one on any day.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    /// None for a party that the ledger does not hold.
    pub party: Option<PartyId>,
    pub share: f64,
    pub terms: i32,
    pub(crate) pattern: PatternId,
    pub(crate) timing: Retiming,
    pub(crate) deduction: Deduction,
    /// The invoice days that it covers, counted from 0. Without `until` it goes on for good.
    pub(crate) from: usize,
    pub(crate) until: Option<usize>,
}

/// The part of each invoice that never becomes cash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Deduction {
    None,
    Discount(Share),
    LostMargin(Share),
}

/// Turns a pattern's days into days from the invoice to its cash. It only moves cash, so none is made or lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Retiming {
    shift: i32,
    earliest: i32,
    latest: i32,
}

impl Retiming {
    pub fn by(shift: i32) -> Retiming {
        Retiming { shift, earliest: 0, latest: i32::MAX }
    }

    pub fn days(self, in_pattern: i32) -> usize {
        (in_pattern + self.shift).clamp(self.earliest, self.latest).unsigned_abs() as usize
    }

    /// Exact unless a bound cuts through the pattern.
    pub fn mean(self, of_pattern: f64) -> f64 {
        (of_pattern + f64::from(self.shift)).clamp(self.earliest.into(), self.latest.into())
    }

    /// Nothing is paid before its invoice.
    pub fn later(self, days: i32) -> Retiming {
        let moved = |bound: i32| bound.saturating_add(days).max(0);
        Retiming { shift: self.shift + days, earliest: moved(self.earliest), latest: moved(self.latest) }
    }

    pub fn not_before(self, day: i32) -> Retiming {
        Retiming { earliest: self.earliest.max(day), latest: self.latest.max(day), ..self }
    }

    pub fn not_after(self, day: i32) -> Retiming {
        Retiming { earliest: self.earliest.min(day), latest: self.latest.min(day), ..self }
    }
}

impl Stream {
    pub(super) fn new(party: Option<PartyId>, share: f64, terms: i32, pattern: PatternId) -> Stream {
        let timing = Retiming::by(terms);
        Stream { party, share, terms, pattern, timing, deduction: Deduction::None, from: 0, until: None }
    }
}

/// With too little history to learn from: each party's share of the last year's invoices, on each of its terms.
pub(super) fn by_terms(
    books: &Books,
    side: Side,
    profiles: &[Profile],
    timing: &Timing,
) -> (Vec<Stream>, Patterns) {
    let mut billed = vec![BTreeMap::<i32, Money>::new(); profiles.len()];
    let documents = books.ledger(side).into_iter().flat_map(|ledger| &ledger.documents);
    for document in documents.filter(|document| is_current_business(document, books.as_of)) {
        *billed[document.party.index()].entry(document.terms_days()).or_default() += document.amount;
    }
    let total = profiles.iter().map(|profile| profile.billed).sum::<Money>().to_f64();
    let mut patterns = Patterns::default();
    let mut known = BTreeMap::new();
    let mut stream = |party: Option<PartyId>, share, terms| {
        let lag = usual_lag(side, terms, party.map(|party| &profiles[party.index()]));
        let pattern = *known.entry(lag).or_insert_with(|| patterns.add(Pattern::fixed(timing.spread(lag))));
        Stream { timing: Retiming::by(0), ..Stream::new(party, share, terms, pattern) }
    };
    let mut streams = Vec::new();
    for (at, by_terms) in billed.into_iter().enumerate() {
        let party = Some(PartyId::at(at));
        streams.extend(
            by_terms.into_iter().map(|(terms, billed)| stream(party, billed.to_f64() / total, terms)),
        );
    }
    if streams.is_empty() {
        streams.push(stream(None, 1.0, ASSUMED_TERMS_DAYS));
    }
    (streams, patterns)
}

/// Each party's share of the business that its open documents imply, paid as late as their ages show.
pub(super) fn by_lateness(lateness: &Lateness, side: Side, profiles: &[Profile]) -> (Vec<Stream>, Patterns) {
    let mut patterns = Patterns::default();
    let mut known = BTreeMap::new();
    let mut streams = Vec::new();
    for &(party, terms, share) in &lateness.shares {
        let owner = lateness.own_curve(party).map(|_| party);
        let pattern = *known.entry(owner).or_insert_with(|| {
            let mut chances = pattern::mean_of([lateness.curve(owner).after(EARLIEST - 1)].into_iter());
            // All of a bill is paid in the end.
            let rest = 1.0 - chances.iter().map(|it| it.1).sum::<f64>();
            chances.last_mut().filter(|_| side == Side::Payable).into_iter().for_each(|it| it.1 += rest);
            patterns.add(Pattern::fixed(chances))
        });
        let stream = Stream::new(Some(party), share, terms, pattern);
        let has_offer = side == Side::Payable && profiles[party.index()].offer.is_some();
        streams
            .push(Stream { timing: stream.timing.not_before(if has_offer { terms } else { 0 }), ..stream });
    }
    if lateness.paid_at_once > 0.0 {
        streams.push(Stream::new(
            None,
            lateness.paid_at_once,
            0,
            patterns.add(Pattern::fixed(vec![(0, 1.0)])),
        ));
    }
    (streams, patterns)
}

pub(crate) fn usual_lag(side: Side, terms: i32, party: Option<&Profile>) -> Lag {
    let habit = party.and_then(|profile| match side {
        Side::Receivable => profile.usual_lateness().or(profile.late_by_arrears),
        Side::Payable => habit_on_bills(profile, profile.offer.is_some()),
    });
    Lag::new(side, terms, habit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retimings_apply_in_their_order() {
        let days = |timing: Retiming| [5, 30, 70].map(|day| timing.days(day));
        let usual = Retiming::by(0);
        assert_eq!(days(usual.later(-10)), [0, 20, 60]);
        assert_eq!(days(usual.later(-10).later(10)), [10, 30, 70]);
        assert_eq!(days(usual.not_before(30).later(15)), [45, 45, 85]);
        assert_eq!(days(usual.later(15).not_after(44)), [20, 44, 44]);
        assert_eq!(days(usual.not_before(30).not_after(10)), [10, 10, 10]);
    }
}
