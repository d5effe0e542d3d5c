//! When business that is not yet invoiced turns into cash.

use std::collections::BTreeMap;

use wco_ledger::{Date, Id, Ledger, Money, PartyId, Side};

use crate::open::habit_on_bills;
use crate::profile::is_current_business;
use crate::timing::{Lag, Timing};
use crate::{DAYS, Horizon, Profile};

/// Used only when no document shows any terms, and then with a finding.
pub(crate) const ASSUMED_TERMS_DAYS: i32 = 30;

/// A share of future invoices that are all paid alike. A ledger's streams add up to one on any day.
#[derive(Clone, Debug)]
pub struct Stream {
    /// None when there is no ledger to take parties from.
    pub party: Option<PartyId>,
    pub share: f64,
    pub terms: i32,
    pub(crate) lag: Lag,
    /// The share of each invoice that is settled by a discount.
    pub(crate) discount: f64,
    /// It covers the invoices from this day until a change ends it.
    pub(crate) from: Date,
    pub(crate) until: Option<Date>,
}

/// One stream for each party and length of terms, by its share of the last year's invoices.
pub(crate) fn streams(ledger: &Ledger, side: Side, profiles: &[Profile], as_of: Date) -> Vec<Stream> {
    let mut by_party: Vec<BTreeMap<i32, Money>> = vec![BTreeMap::new(); profiles.len()];
    for document in ledger.documents.iter().filter(|document| is_current_business(document, as_of)) {
        *by_party[document.party.index()].entry(document.terms_days()).or_default() += document.amount;
    }
    let total = profiles.iter().map(|profile| profile.billed).sum::<Money>().to_f64();
    let mut streams = Vec::new();
    for (index, (by_terms, profile)) in by_party.into_iter().zip(profiles).enumerate() {
        streams.extend(by_terms.into_iter().map(|(terms, billed)| Stream {
            party: Some(PartyId::at(index)),
            share: billed.to_f64() / total,
            terms,
            lag: usual_lag(side, terms, Some(profile)),
            ..Stream::assumed(side, as_of)
        }));
    }
    streams
}

pub(crate) fn usual_lag(side: Side, terms: i32, party: Option<&Profile>) -> Lag {
    let habit = party.and_then(|profile| match side {
        Side::Receivable => profile.usual_lateness(),
        Side::Payable => habit_on_bills(profile, profile.offer.is_some()),
    });
    Lag::new(side, terms, habit)
}

impl Stream {
    pub(crate) fn assumed(side: Side, as_of: Date) -> Stream {
        let (terms, lag) = (ASSUMED_TERMS_DAYS, Lag::new(side, ASSUMED_TERMS_DAYS, None));
        Stream { party: None, share: 1.0, terms, lag, discount: 0.0, from: as_of + 1, until: None }
    }
}

/// What is paid on each day for `invoiced`, the amounts by invoice day. Not signed.
pub(crate) fn paid_by_day(
    invoiced: &[f64; DAYS],
    streams: &[Stream],
    horizon: &Horizon,
    timing: &Timing,
) -> [f64; DAYS] {
    let mut alike: BTreeMap<(Lag, Date, Option<Date>), f64> = BTreeMap::new();
    for stream in streams {
        *alike.entry((stream.lag, stream.from, stream.until)).or_default() +=
            stream.share * (1.0 - stream.discount);
    }
    let mut paid = [0.0; DAYS];
    for ((lag, from, until), share) in alike {
        let last = until.map_or(horizon.last(), |until| (until - 1).min(horizon.last()));
        for (days, part) in timing.spread(lag) {
            for issued in from.through(last) {
                if let (Some(day), Some(paid_day)) =
                    (horizon.day(issued), horizon.day(horizon.settle(issued + days)))
                {
                    paid[paid_day] += invoiced[day] * share * part;
                }
            }
        }
    }
    paid
}
