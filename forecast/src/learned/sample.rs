//! Bounds on what training looks at, so that its time does not grow with the ledger.
//!
//! A row is one claim in one week that it was open. Nothing is chosen by how it ended.

use std::borrow::Cow;

use wco_ledger::{Id, PartyId};

use super::Weeks;
use super::record::{Observation, Record};

const TRAINING_ROWS: usize = 250_000;
/// A record of up to this many is replayed whole, and a larger one by a sample of the next size.
const WHOLE_REPLAY_ROWS: usize = 150_000;
const REPLAY_ROWS: usize = 50_000;
const LEAST_REPLAYED_PARTIES: usize = 30;

/// A fraction from 0 to under 1. Consecutive numbers spread evenly, and each always gives the same.
pub(super) fn even_fraction(number: usize) -> f64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    ((number as u64).wrapping_mul(GOLDEN_RATIO) >> 11) as f64 / (1_u64 << 53) as f64
}

pub(super) fn for_training<'a>(record: &'a Record, weeks: &Weeks) -> Cow<'a, Record> {
    thinned(record, weeks, TRAINING_ROWS).map_or(Cow::Borrowed(record), Cow::Owned)
}

/// Some parties' whole histories, numbered afresh; none if all of them fit.
pub(super) fn for_replay(record: &Record, weeks: &Weeks) -> Option<Record> {
    let mut parties: Vec<_> =
        record.by_party().map(|observations| (observations, rows(record, observations, weeks))).collect();
    if parties.iter().map(|(_, rows)| rows).sum::<usize>() <= WHOLE_REPLAY_ROWS {
        return None;
    }
    // Priority sampling: a party's chance rises with the size of its documents, because where a few large ones
    // carry most of the money, they also make most of the error.
    let priority = |own: &[Observation]| {
        let mean = own.iter().map(|it| it.amount).sum::<f64>() / own.len() as f64;
        even_fraction(own[0].party.index()) / mean
    };
    // The bits of a number that is not negative sort as the number does.
    parties.sort_by_cached_key(|(own, _)| priority(own).to_bits());
    let mut observations = Vec::new();
    let mut total = 0;
    for (party, (own, rows)) in parties.into_iter().enumerate() {
        if party >= LEAST_REPLAYED_PARTIES && total + rows > REPLAY_ROWS {
            break;
        }
        total += rows;
        observations.extend(own.iter().map(|it| Observation { party: PartyId::at(party), ..*it }));
    }
    let chosen = Record { observations, ..*record };
    Some(thinned(&chosen, weeks, REPLAY_ROWS).unwrap_or(chosen))
}

/// Small parties keep everything, and the rest the same number of rows each. None if all of it fits.
fn thinned(record: &Record, weeks: &Weeks, most: usize) -> Option<Record> {
    let counts: Vec<_> = record.by_party().map(|observations| rows(record, observations, weeks)).collect();
    if counts.iter().sum::<usize>() <= most {
        return None;
    }
    let mut sorted = counts.clone();
    let mut left = most as f64;
    let mut cap = 0.0;
    sorted.sort_unstable();
    for (at, &count) in sorted.iter().enumerate() {
        cap = left / (sorted.len() - at) as f64;
        left -= cap.min(count as f64);
        if count as f64 > cap {
            break;
        }
    }
    let mut observations = Vec::new();
    let mut seen = 0;
    for (own, count) in record.by_party().zip(counts) {
        observations.extend(
            own.iter()
                .zip(seen..)
                .filter(|&(_, at)| even_fraction(at) * (count as f64) < cap)
                .map(|(it, _)| *it),
        );
        seen += own.len();
    }
    Some(Record { observations, ..*record })
}

fn rows(record: &Record, observations: &[Observation], weeks: &Weeks) -> usize {
    observations.iter().map(|it| weeks.watched(it, record.first_day).len()).sum()
}
