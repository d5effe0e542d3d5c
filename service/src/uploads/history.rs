//! Earlier files of one name, which stay in use as history for as long as the latest outranks them.

use std::cmp::Reverse;

use wco_ingest::Mapping;
use wco_ingest::upload::{self, use_of};
use wco_ledger::{Books, Slot, SlotKind, SourceFile, Table};

use super::contents::{self, Condition, Contents};
use super::draft::{Draft, is_guide};
use super::{mappings, names};

/// Of each name. Every run reads them all.
const MOST_COPIES: usize = 52;
pub const MOST_BYTES: u64 = 50_000_000;

/// Moves the file out of the way, and gives its new name, if it could be history.
pub fn keep_earlier(draft: &mut Draft, name: &str, old: &Contents) -> Option<String> {
    let has_settings = upload::has_settings(std::slice::from_ref(draft.file(name)?));
    if old.condition != Condition::Good || is_guide(name) || has_settings || old.is_statement() {
        return None;
    }
    let copy = names::earlier(draft, name);
    let mapping = mappings::of(draft, name);
    draft.rename(name, &copy);
    mappings::bind(draft, &copy, mapping.as_ref());
    Some(copy)
}

/// Sets aside each earlier copy that would change what `name` says, or raise a question.
pub fn check(draft: &mut Draft, name: &str, latest: &Contents) {
    let mut copies: Vec<_> = draft.stored().filter(|it| names::is_earlier(&it.name, name)).collect();
    copies.sort_by_key(|it| Reverse(it.at));
    let sizes = copies.iter().scan(0, |sum, it| {
        *sum += it.bytes;
        Some(*sum)
    });
    let room = sizes.take_while(|sum| *sum <= MOST_BYTES).take(MOST_COPIES).count();
    let copies: Vec<_> = copies.into_iter().map(|it| it.name.clone()).collect();
    let mut kept = &copies[..room];
    // The newest is the likeliest to be a draft of the same week, so it is the first to go.
    if !is_history(draft, name, latest, kept) {
        kept = kept.get(1..).filter(|older| is_history(draft, name, latest, older)).unwrap_or_default();
    }
    for copy in copies.iter().filter(|it| !kept.contains(it)) {
        draft.set_aside(copy);
        mappings::bind(draft, copy, None);
    }
}

fn is_history(draft: &Draft, name: &str, latest: &Contents, copies: &[String]) -> bool {
    if copies.is_empty() {
        return true;
    }
    let Some(alone) = &latest.books else { return false };
    let mut files: Vec<SourceFile> = contents::guides(draft, name, None);
    files.extend(mappings::all(draft).iter().map(Mapping::file));
    files.extend(draft.loaded().filter(|it| it.name == name || copies.contains(&it.name)).cloned());
    contents::set_answers(&mut files, &latest.answers);
    let Ok(together) = contents::parse(draft, &files) else { return false };
    // A profit and loss may hold months that the latest lacks. wco's own table is always whole.
    let joins = |slot: &Slot| {
        use_of(name).is_none()
            && matches!(slot.kind, SlotKind::ProfitAndLoss | SlotKind::Table(Table::Financials))
    };
    let is_outranked = |copy: &String| {
        together.slots.iter().all(|slot| joins(slot) || !slot.files.contains(copy))
            && together
                .slots
                .iter()
                .any(|it| it.files.contains(copy) || it.replaced.iter().any(|it| it.name == *copy))
    };
    copies.iter().all(is_outranked)
        && together.skipped_rows == alone.skipped_rows
        && has_months_of(&together, alone)
        && alone.slots.iter().all(|own| {
            joins(own) || together.slots.iter().any(|it| it.kind == own.kind && it.total == own.total)
        })
}

fn has_months_of(books: &Books, latest: &Books) -> bool {
    latest.financials.iter().all(|own| {
        let mut months = books.financials.iter();
        months.any(|it| it.month == own.month && it.revenue == own.revenue && it.cogs == own.cogs)
    })
}
