//! Bounds on what training looks at, so that its time does not grow with the ledger.
//!
//! A row is one claim in one week that it was open. Nothing is chosen by how it ended.

use std::borrow::Cow;

use wco_ledger::{Id, PartyId};

use super::Weeks;
use super::record::{Piece, Record};

const TRAINING_ROWS: usize = 250_000;
/// A record of up to this many is replayed whole, and a larger one by a sample of the next size.
const WHOLE_REPLAY_ROWS: usize = 150_000;
const REPLAY_ROWS: usize = 50_000;
const LEAST_REPLAYED_PARTIES: usize = 30;

/// A fraction from 0 to under 1. Consecutive numbers spread evenly, and each always gives the same.
pub(super) fn scatter(number: usize) -> f64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    ((number as u64).wrapping_mul(GOLDEN_RATIO) >> 11) as f64 / (1_u64 << 53) as f64
}

pub(super) fn for_training<'a>(record: &'a Record, weeks: &Weeks) -> Cow<'a, Record> {
    thinned(record, weeks, TRAINING_ROWS).map_or(Cow::Borrowed(record), Cow::Owned)
}

/// Some parties' whole histories, numbered afresh; none if all of them fit.
pub(super) fn for_replay(record: &Record, weeks: &Weeks) -> Option<Record> {
    let mut parties: Vec<_> = record.by_party().map(|pieces| (pieces, rows(record, pieces, weeks))).collect();
    if parties.iter().map(|(_, rows)| rows).sum::<usize>() <= WHOLE_REPLAY_ROWS {
        return None;
    }
    parties.sort_by(|a, b| scatter(a.0[0].party.index()).total_cmp(&scatter(b.0[0].party.index())));
    let (mut pieces, mut total) = (Vec::new(), 0);
    for (party, (own, rows)) in parties.into_iter().enumerate() {
        if party >= LEAST_REPLAYED_PARTIES && total + rows > REPLAY_ROWS {
            break;
        }
        total += rows;
        pieces.extend(own.iter().map(|piece| Piece { party: PartyId::at(party), ..*piece }));
    }
    let chosen = Record { pieces, ..*record };
    Some(thinned(&chosen, weeks, REPLAY_ROWS).unwrap_or(chosen))
}

/// Small parties keep everything, and the rest the same number of rows each. None if all of it fits.
fn thinned(record: &Record, weeks: &Weeks, most: usize) -> Option<Record> {
    let counts: Vec<_> = record.by_party().map(|pieces| rows(record, pieces, weeks)).collect();
    if counts.iter().sum::<usize>() <= most {
        return None;
    }
    let (mut sorted, mut left, mut cap) = (counts.clone(), most as f64, 0.0);
    sorted.sort_unstable();
    for (at, &count) in sorted.iter().enumerate() {
        cap = left / (sorted.len() - at) as f64;
        left -= cap.min(count as f64);
        if count as f64 > cap {
            break;
        }
    }
    let (mut pieces, mut seen) = (Vec::new(), 0);
    for (own, count) in record.by_party().zip(counts) {
        pieces.extend(
            own.iter()
                .zip(seen..)
                .filter(|&(_, at)| scatter(at) * (count as f64) < cap)
                .map(|(piece, _)| *piece),
        );
        seen += own.len();
    }
    Some(Record { pieces, ..*record })
}

fn rows(record: &Record, pieces: &[Piece], weeks: &Weeks) -> usize {
    pieces.iter().map(|piece| weeks.watched(piece, record.first_day).len()).sum()
}
