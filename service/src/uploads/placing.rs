//! Where an uploaded file goes: in place of the one that it follows, or beside one that only shares its name.

use std::collections::BTreeSet;

use wco_ingest::Mapping;
use wco_ingest::upload::{self, Use, use_of};
use wco_ledger::{SourceFile, Statement, Table, words};
use wco_orchestrator::{Error, Fault};

use super::contents::{Condition, Contents};
use super::draft::{Draft, is_guide};
use super::{history, mappings, names};

fn is_json(name: &str) -> bool {
    use_of(name) == Some(Use::WholeBooks)
}

/// One file, or those of a zip. If any is refused, all are.
pub fn add(draft: &mut Draft, files: &[SourceFile]) -> Result<(), Error> {
    let (documents, mut others): (Vec<_>, Vec<_>) = files.iter().partition(|file| is_json(&file.name));
    let mixed = || Fault::Invalid.saying("A zip must hold the tables, or else one JSON document alone.");
    match documents[..] {
        [document] if others.is_empty() => return add_whole_books(draft, document),
        _ if others.is_empty() => return Err(mixed()),
        _ => {}
    }
    for document in documents {
        if Contents::of(draft, document, None).condition == Condition::Good {
            return Err(mixed());
        }
        draft.say(format!("Left out {}, which holds no books.", document.name));
    }
    let whole = draft.names().find(|name| is_json(name)).map(str::to_owned);
    if let Some(whole) = whole {
        let is_table = |file: &&SourceFile| {
            matches!(use_of(&file.name), Some(Use::Table(_) | Use::Settings))
                && Contents::of(draft, file, None).condition == Condition::Good
        };
        if !others.iter().any(is_table) {
            return Err(Fault::Conflict
                .saying("The books are one JSON document, which takes no other file. Remove it first."));
        }
        draft.set_aside(&whole);
        draft.say(format!("Set aside {whole}, since the books are now tables."));
    }
    others.sort_by_key(|file| !is_guide(&file.name));
    others.into_iter().try_for_each(|file| place(draft, file))
}

fn add_whole_books(draft: &mut Draft, file: &SourceFile) -> Result<(), Error> {
    if let Some(fault) = fault(&Contents::of(draft, file, None).condition) {
        return Err(Fault::Invalid
            .saying(format!("Nothing was changed, because {} is not a set of books. {fault}", file.name)));
    }
    let displaced: Vec<_> = draft.names().map(str::to_owned).collect();
    displaced.iter().for_each(|name| draft.set_aside(name));
    draft.put(file.clone());
    draft.say(match displaced.len() {
        0 => format!("Added {}.", file.name),
        count => {
            format!("{} is whole books, and took the place of {}.", file.name, words::count(count, "file"))
        }
    });
    Ok(())
}

/// One in use that came under the same name.
struct Namesake {
    name: String,
    is_copy: bool,
    /// Read under the new file's name, since a name may give a side or an account.
    contents: Contents,
}

fn place(draft: &mut Draft, file: &SourceFile) -> Result<(), Error> {
    let name = &file.name;
    let mapping = mappings::remembered(draft, file);
    let read = |old: &SourceFile| Namesake {
        name: old.name.clone(),
        is_copy: old.bytes == file.bytes,
        contents: Contents::of(
            draft,
            &SourceFile { name: name.clone(), bytes: old.bytes.clone() },
            mappings::of(draft, &old.name).as_ref(),
        ),
    };
    let is_namesake = |old: &&SourceFile| {
        if use_of(name).is_some() { old.name == *name } else { names::is_namesake(&old.name, name) }
    };
    let namesakes: Vec<_> = draft.loaded().filter(is_namesake).map(read).collect();
    if namesakes.is_empty() {
        draft.say(format!("Added {name}."));
        put(draft, file, name, mapping.as_ref());
        return Ok(());
    }
    if let Some(old) = namesakes.iter().find(|it| it.is_copy) {
        draft.say(format!("Uploaded {name} again, unchanged."));
        draft.put(SourceFile { name: old.name.clone(), bytes: file.bytes.clone() });
        return Ok(());
    }
    let new = Contents::of(draft, file, mapping.as_ref());
    if let Some(fault) = fault(&new.condition)
        && namesakes.iter().any(|old| is_better(&old.contents.condition, &new.condition))
    {
        return Err(Fault::Invalid.saying(format!(
            "Nothing was changed, and the earlier {name} stays in use. {fault} To replace it all the same, remove the earlier one first."
        )));
    }
    // Such a name, or a workbook with the settings in it, stands for one file only.
    let is_sole = use_of(name).is_some() || upload::has_settings(std::slice::from_ref(file));
    let followed = namesakes.iter().find(|old| is_sole || follows(&new, &old.contents));
    match followed.or_else(|| namesakes.iter().find(|old| fault(&old.contents.condition).is_some())) {
        Some(old) => {
            let copy = history::keep_earlier(draft, &old.name, &old.contents);
            put(draft, file, &old.name, mapping.as_ref());
            history::check(draft, &old.name, &new);
            draft.say(match copy.filter(|it| draft.has(it)) {
                Some(copy) => {
                    format!("Replaced {}. The earlier one stays as history, named {copy}.", old.name)
                }
                None => format!("Replaced {}.", old.name),
            });
        }
        None => {
            let own = if draft.has(name) { names::beside(draft, name) } else { name.clone() };
            draft
                .say(format!("Added {name} as {own}, beside another of that name that it does not replace."));
            put(draft, file, &own, mapping.as_ref());
        }
    }
    Ok(())
}

fn put(draft: &mut Draft, file: &SourceFile, name: &str, mapping: Option<&Mapping>) {
    draft.put(SourceFile { name: name.to_owned(), bytes: file.bytes.clone() });
    mappings::bind(draft, name, mapping);
}

fn fault(condition: &Condition) -> Option<String> {
    match condition {
        Condition::Empty => Some("It has no rows that can be read.".to_owned()),
        Condition::Unreadable(why) => Some(format!("{}.", why.trim_end_matches('.'))),
        Condition::Unrecognised | Condition::Good => None,
    }
}

/// A fault that both have may lie in another file, such as the settings.
fn is_better(old: &Condition, new: &Condition) -> bool {
    match old {
        Condition::Good | Condition::Unrecognised => true,
        Condition::Unreadable(_) => *new == Condition::Empty,
        Condition::Empty => false,
    }
}

/// Whether `new` is a later or a corrected copy of `old`.
fn follows(new: &Contents, old: &Contents) -> bool {
    // A statement that names no account is given its file's name, which proves nothing.
    let is_same_account = |one: &Statement, other: &Statement| {
        one.account == other.account
            && one.currency == other.currency
            && (new.names_accounts || one.movements.iter().any(|it| other.movements.contains(it)))
    };
    let is_covered = |old: &Statement| {
        let mut own = new.statements().iter().filter(|it| is_same_account(it, old));
        own.any(|it| it.first_day() <= old.first_day() && it.last_day() >= old.last_day())
    };
    let subjects = [new.subjects(), old.subjects()];
    let sides = |it: &Contents| -> BTreeSet<_> {
        it.books.iter().flat_map(|books| &books.orders).map(|order| order.side).collect()
    };
    let is_older = new.as_of.zip(old.as_of).is_some_and(|(new, old)| new < old);
    // Lists of events join, and the reader counts once a row that both hold.
    let is_a_list = [Table::Payments, Table::Usage].iter().any(|it| old.kinds.contains(it.name()));
    let is_other_report = is_older || is_a_list || wco_ingest::are_titled_apart(&new.title, &old.title);
    !old.kinds.is_empty()
        && (old.is_statement() || !is_other_report)
        && sides(old).is_subset(&sides(new))
        && old.kinds.is_subset(&new.kinds)
        && (old.books.is_some() || !old.is_statement())
        && old.statements().iter().all(is_covered)
        && (subjects.iter().any(|it| it.is_empty()) || !subjects[0].is_disjoint(&subjects[1]))
}
