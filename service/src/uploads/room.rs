//! Makes room for new files by setting the oldest history aside.

use wco_ingest::upload::{self, MOST_FILES};
use wco_ledger::{Slot, SlotKind, SourceFile, words};

use super::contents;
use super::draft::Draft;

pub fn is_over(draft: &Draft, most_bytes: u64) -> bool {
    draft.bytes() > most_bytes || draft.names().count() > MOST_FILES
}

/// Every file must be loaded. No balance changes: only replaced files go, and statements that a later one follows.
pub fn make(draft: &mut Draft, most_bytes: u64) {
    let read = |is_wanted: &dyn Fn(&SourceFile) -> bool| {
        let mut files: Vec<_> = draft.loaded().filter(|it| is_wanted(it)).cloned().collect();
        if !upload::has_settings(&files) {
            files.push(draft.settings().clone());
        }
        contents::parse(draft, &files)
    };
    // The new files may raise a question, or take the books past what can be read.
    let is_stored = |file: &SourceFile| draft.stored().any(|it| it.name == file.name);
    let Ok(books) = read(&|_| true).or_else(|_| read(&is_stored)) else { return };
    let mut files: Vec<_> = draft.stored().cloned().collect();
    files.sort_by_key(|it| it.at);
    let mut count = 0;
    for file in files {
        if is_over(draft, most_bytes) && is_spare(draft, &books.slots, &file.name) {
            draft.set_aside(&file.name);
            count += 1;
        }
    }
    draft.say(format!("Set aside {} of the oldest history, to make room.", words::count(count, "file")));
}

fn is_spare(draft: &Draft, slots: &[Slot], name: &str) -> bool {
    let mut users = slots.iter().filter(|slot| slot.files.iter().any(|it| it == name)).peekable();
    match users.peek() {
        None => slots.iter().flat_map(|slot| &slot.replaced).any(|it| it.name == name),
        Some(_) => users.all(|slot| slot.kind == SlotKind::Statements && ends_before(draft, name, slot)),
    }
}

fn ends_before(draft: &Draft, name: &str, slot: &Slot) -> bool {
    let Some(file) = draft.file(name) else { return false };
    let contents = contents::Contents::of(draft, file, super::mappings::of(draft, name).as_ref());
    let last = contents.statements().iter().filter_map(|it| it.last_day()).max();
    last.is_some() && last < slot.as_of
}
