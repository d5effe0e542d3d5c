//! Settlements inferred from a series of aging reports: what left the ledger between two of them was paid.
//!
//! A credit or a write-off looks the same, and a document that came and went between two is never seen.

use std::collections::BTreeMap;

use wco_ledger::{Books, Date, Id, Ledger, Names, PartyId, Side, Snapshot};

use super::record::Observation;
use super::sample::even_fraction;

/// A party, a number and an issue date.
type Key<'a> = (PartyId, &'a str, Date);

pub(super) fn observations(books: &Books, ledger: &Ledger, side: Side) -> Vec<Observation> {
    let earlier =
        books.earlier.iter().rev().filter_map(|snapshot| Some((snapshot.as_of, snapshot.ledger(side)?)));
    let mut series = vec![(books.as_of, ledger)];
    for (date, ledger) in earlier {
        if series.last().is_some_and(|&(next, _)| next - date <= Snapshot::LONGEST_GAP_DAYS) {
            series.push((date, ledger));
        }
    }
    if series.len() == 1 {
        return Vec::new();
    }
    let mut parties = ledger.parties.clone();
    let mut observations = Vec::new();
    let mut watched = BTreeMap::<Key, Observation>::new();
    let mut before = books.as_of;
    let mut last_seen = BTreeMap::new();
    for &(date, ledger) in series.iter().rev() {
        last_seen.extend(open_in(ledger, side, date, &mut parties).into_keys().map(|key| (key, date)));
    }
    for (date, ledger) in series.into_iter().rev() {
        let mut open = open_in(ledger, side, date, &mut parties);
        for (key, seen) in watched {
            // One that comes back was only missing from that export.
            if last_seen.get(&key) > Some(&date) {
                open.entry(key).or_insert(seen);
            }
            let still = open.get_mut(&key).map(|now| {
                now.watched_from = seen.watched_from;
                now.amount
            });
            let amount = seen.amount - still.unwrap_or(0.0);
            if amount > 0.0 {
                // Any day in the gap is as likely as another, and one fixed day would look like a payment run.
                let day = before + 1 + (even_fraction(observations.len()) * f64::from(date - before)) as i32;
                observations.push(Observation { amount, ended: Some(day), is_paid: true, ..seen });
            }
        }
        watched = open;
        before = date;
    }
    observations.extend(watched.into_values());
    observations
}

/// Instalments count as one claim, due with the first.
fn open_in<'a>(
    ledger: &'a Ledger,
    side: Side,
    date: Date,
    parties: &mut Names<PartyId>,
) -> BTreeMap<Key<'a>, Observation> {
    let numbers: Vec<_> = ledger.parties.iter().map(|(_, name)| parties.intern(name)).collect();
    let mut open = BTreeMap::<Key, Observation>::new();
    for (_, document) in ledger.open().filter(|(_, document)| document.open.is_positive()) {
        let party = numbers[document.party.index()];
        let new =
            Observation { party, watched_from: date + 1, ..Observation::open(ledger, side, document, 0.0) };
        let seen = open.entry((party, &document.number, document.issued)).or_insert(new);
        seen.amount += document.open.to_f64();
        seen.due = seen.due.min(document.due);
    }
    open
}
