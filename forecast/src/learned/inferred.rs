//! Settlements inferred from a series of aging reports: what left the ledger between two of them was paid.
//!
//! A credit or a write-off looks the same, and a document that came and went between two is never seen.

use foldhash::HashMap;
use wco_ledger::{Books, Date, Id, Ledger, Names, PartyId, Side, Snapshot};

use super::record::Observation;
use super::sample::even_fraction;

/// A party, a number and an issue date.
type Key<'a> = (PartyId, &'a str, Date);

/// Instalments count as one claim, due with the first.
struct Watched<'a> {
    key: Key<'a>,
    /// As the last report that held it has it.
    seen: Observation,
    /// That report's place in the series.
    at: usize,
}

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
    series.reverse();
    let mut watch = Watch { parties: ledger.parties.clone(), ..Watch::default() };
    series.iter().enumerate().for_each(|(at, &(date, ledger))| watch.take(at, date, ledger, side));
    let (mut open, gone): (Vec<_>, Vec<_>) =
        watch.claims.into_iter().partition(|it| it.at + 1 == series.len());
    let mut paid = watch.part_paid;
    paid.extend(gone.into_iter().map(|it| Watched { at: it.at + 1, ..it }));
    // The order of a file's rows must not choose the days.
    paid.sort_unstable_by_key(|it| (it.at, it.key));
    open.sort_unstable_by_key(|it| it.key);
    let dated = paid.into_iter().enumerate().map(|(count, Watched { seen, at, .. })| {
        let (before, date) = (series[at - 1].0, series[at].0);
        // Any day in the gap is as likely as another, and one fixed day would look like a payment run.
        let day = before + 1 + (even_fraction(count) * f64::from(date - before)) as i32;
        Observation { ended: Some(day), is_paid: true, ..seen }
    });
    dated.chain(open.into_iter().map(|it| it.seen)).collect()
}

#[derive(Default)]
struct Watch<'a> {
    parties: Names<PartyId>,
    places: HashMap<Key<'a>, usize>,
    claims: Vec<Watched<'a>>,
    /// What a claim fell by, with the report that showed the fall.
    part_paid: Vec<Watched<'a>>,
}

impl<'a> Watch<'a> {
    /// A claim that comes back was only missing from the reports between.
    fn take(&mut self, at: usize, date: Date, ledger: &'a Ledger, side: Side) {
        let numbers: Vec<_> = ledger.parties.iter().map(|(_, name)| self.parties.intern(name)).collect();
        let mut known = Vec::new();
        for (_, document) in ledger.open().filter(|(_, document)| document.open.is_positive()) {
            let party = numbers[document.party.index()];
            let key = (party, document.number.as_str(), document.issued);
            let new = Observation::open(ledger, side, document, document.open.to_f64());
            let new = Observation { party, watched_from: date + 1, ..new };
            let place = *self.places.entry(key).or_insert(self.claims.len());
            match self.claims.get_mut(place) {
                None => self.claims.push(Watched { key, seen: new, at }),
                Some(claim) if claim.at == at => {
                    claim.seen.amount += new.amount;
                    claim.seen.due = claim.seen.due.min(new.due);
                }
                Some(claim) => {
                    known.push((place, claim.seen));
                    claim.seen = Observation { watched_from: claim.seen.watched_from, ..new };
                    claim.at = at;
                }
            }
        }
        for (place, before) in known {
            let Watched { key, seen, .. } = self.claims[place];
            let amount = before.amount - seen.amount;
            self.part_paid.extend((amount > 0.0).then_some(Watched {
                key,
                seen: Observation { amount, ..before },
                at,
            }));
        }
    }
}
