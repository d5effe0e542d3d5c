//! Finds documents by number, and the rows that repeat another.

use std::hash::BuildHasher;
use std::ops::Range;

use rayon::slice::ParallelSliceMut;
use wco_ledger::{Document, EntityId, FindingCode, Id, Level, PartyId};

use super::{Draft, Standing, name};
use crate::log::{Kind, Log};

const REPEATED_ROW: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::RepeatedRow,
    what: "These rows repeat an earlier one in every column, and count once",
    advice: "Delete the repeats or, if they are real, give them their own numbers.",
};
const REPEATED_NUMBER: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::RepeatedNumber,
    what: "These rows have the party, number and due date of another but differ elsewhere, so both count",
    advice: "Check that neither was entered twice.",
};

/// The numbered rows, ordered so that a number's rows lie together, and within them each document's
/// instalments, the earliest first. Sorting by the number's hash seldom has to look at a document.
pub struct Index {
    entries: Vec<Entry>,
    /// Where each of as many equal ranges of hashes as there are entries begins, so that a search starts near its end.
    starts: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Entry {
    hash: u64,
    row: usize,
}

impl Index {
    /// Also drops every row that repeats an earlier one.
    pub fn new(draft: &mut Draft<'_>, log: &mut Log) -> Index {
        let (documents, details) = (&draft.ledger.documents, &mut draft.details);
        let numbered = documents
            .iter()
            .enumerate()
            .filter(|(row, it)| !it.number.is_empty() && details[*row].standing != Standing::Dropped);
        let mut entries: Vec<_> = numbered.map(|(row, it)| Entry { hash: hash(&it.number), row }).collect();
        entries.par_sort_unstable_by_key(|entry| entry.hash);
        let instalment = |entry: &Entry| (identity(&documents[entry.row]), documents[entry.row].due);
        let mut has_repeats = false;
        for alike in entries.chunk_by_mut(|one, other| one.hash == other.hash).filter(|alike| alike.len() > 1)
        {
            alike
                .sort_unstable_by_key(|entry| (instalment(entry), details[entry.row].fingerprint, entry.row));
            for pair in alike.windows(2).filter(|pair| instalment(&pair[0]) == instalment(&pair[1])) {
                let (earlier, row) = (pair[0].row, pair[1].row);
                let is_repeat = details[earlier].fingerprint == details[row].fingerprint;
                if details[row].standing == Standing::Counts && details[earlier].standing != Standing::Later {
                    let document = &documents[earlier.max(row)];
                    let kind = if is_repeat { &REPEATED_ROW } else { &REPEATED_NUMBER };
                    log.note(kind, &draft.files[document.origin.file.index()], document.origin.line, || {
                        name(document)
                    });
                }
                if is_repeat && details[row].standing == Standing::Counts {
                    details[row].standing = Standing::Dropped;
                    has_repeats = true;
                }
            }
            alike.sort_unstable_by_key(|entry| (instalment(entry), entry.row));
        }
        if has_repeats {
            entries.retain(|entry| details[entry.row].standing != Standing::Dropped);
        }
        let mut starts = Vec::with_capacity(entries.len() + 2);
        for (at, entry) in entries.iter().enumerate() {
            starts.resize(range_of(entry.hash, entries.len()) + 1, at as u32);
        }
        starts.resize(entries.len() + 2, entries.len() as u32);
        Index { entries, starts }
    }

    /// The instalments of each document that has this number and, if one is given, this party.
    pub fn find<'a>(
        &'a self,
        documents: &'a [Document],
        number: &'a str,
        party: Option<PartyId>,
    ) -> impl Iterator<Item = Range<usize>> {
        let hash = hash(number);
        let of = |entry: &Entry| identity(&documents[entry.row]);
        let range = range_of(hash, self.entries.len());
        let Range { mut start, end } = self.starts[range] as usize..self.starts[range + 1] as usize;
        let near = &self.entries[start..end];
        start += near.partition_point(|entry| {
            entry.hash < hash || (entry.hash == hash && (of(entry).0, Some(of(entry).1)) < (number, party))
        });
        let groups = self.entries[start..end]
            .chunk_by(move |one, other| one.hash == other.hash && of(one) == of(other));
        let is_wanted = move |entry: &Entry| {
            entry.hash == hash && of(entry).0 == number && party.is_none_or(|it| it == of(entry).1)
        };
        groups.take_while(move |group| is_wanted(&group[0])).map(move |group| {
            start += group.len();
            start - group.len()..start
        })
    }

    /// Places in the draft's documents.
    pub fn documents(&self, instalments: Range<usize>) -> impl Iterator<Item = usize> {
        self.entries[instalments].iter().map(|entry| entry.row)
    }
}

fn identity(document: &Document) -> (&str, PartyId, Option<EntityId>) {
    (&document.number, document.party, document.entity)
}

/// Which of `count` equal ranges holds this hash.
fn range_of(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> u64::BITS) as usize
}

fn hash(number: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(number)
}
