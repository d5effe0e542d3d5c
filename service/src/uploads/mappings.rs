//! Which mapping reads which file.

use std::collections::BTreeMap;

use wco_ingest::upload::{Use, use_of};
use wco_ingest::{Mapping, starter};
use wco_ledger::{SourceFile, Table};
use wco_orchestrator::{Error, Fault};

use super::contents::{Contents, guides};
use super::draft::Draft;

pub fn all(draft: &Draft) -> Vec<Mapping> {
    draft.loaded().filter_map(Mapping::of).collect()
}

pub fn of(draft: &Draft, name: &str) -> Option<Mapping> {
    all(draft).into_iter().find(|it| it.files.iter().any(|file| file == name))
}

/// The latest of its files that is in use.
pub fn example<'a>(draft: &Draft, mapping: &'a Mapping) -> Option<&'a str> {
    mapping.files.iter().rfind(|name| draft.has(name)).map(String::as_str)
}

/// Has `name` read by this mapping, and by no other.
pub fn bind(draft: &mut Draft, name: &str, mapping: Option<&Mapping>) {
    for mut other in all(draft) {
        let is_wanted = mapping.is_some_and(|it| it.name == other.name);
        if is_wanted != other.files.iter().any(|file| file == name) {
            other.files.retain(|file| file != name);
            other.files.extend(is_wanted.then(|| name.to_owned()));
            if other.files.is_empty() { draft.set_aside(&other.name) } else { draft.put(other.file()) }
        }
    }
}

pub fn fits(file: &SourceFile, mapping: &Mapping, guides: &[SourceFile]) -> bool {
    let mut beside: Vec<_> = guides.iter().filter(|it| Mapping::of(it).is_none()).cloned().collect();
    beside.push(mapping.file_for(std::slice::from_ref(&file.name)));
    let found = wco_ingest::inspect(file, &beside).map(|(found, _)| found).unwrap_or_default();
    found.iter().any(|it| it.layout.as_ref() == Some(&mapping.name))
}

/// The mapping of the files that this one follows on from. None if that is in doubt, so that a person picks.
pub fn remembered(draft: &Draft, file: &SourceFile) -> Option<Mapping> {
    let mut mappings = all(draft);
    mappings.retain(|mapping| match use_of(&file.name) {
        Some(Use::Table(_)) => mapping.files.contains(&file.name),
        other => other.is_none(),
    });
    let guides = guides(draft, &file.name, None);
    mappings.retain(|mapping| fits(file, mapping, &guides) && follows(draft, file, mapping));
    mappings.pop().filter(|_| mappings.is_empty())
}

fn follows(draft: &Draft, file: &SourceFile, mapping: &Mapping) -> bool {
    let has_its_name = mapping.files.contains(&file.name);
    let Some(example) = example(draft, mapping).and_then(|name| draft.file(name)) else {
        return has_its_name;
    };
    let subjects = |file| Contents::of(draft, file, Some(mapping)).subjects();
    let known = subjects(example);
    if known.is_empty() {
        // With no parties to go by, customers cannot be told from suppliers.
        let sided = [Table::Receivables, Table::Payables, Table::Orders, Table::Payments];
        let has_side = sided.iter().any(|it| it.name() == mapping.table());
        let unmapped = |file| Contents::of(draft, file, None).kinds;
        return has_its_name || (!has_side && unmapped(file) == unmapped(example));
    }
    let own = subjects(file);
    let shared = own.intersection(&known).count();
    // A few customers are suppliers too, so a new name needs most of them.
    if has_its_name { shared > 0 || own.is_empty() } else { shared * 2 > own.len().min(known.len()) }
}

/// Has the file read by these columns from now on.
pub fn pick(
    draft: &mut Draft,
    file: &SourceFile,
    table: &str,
    columns: &BTreeMap<String, String>,
) -> Result<(), Error> {
    match use_of(&file.name) {
        Some(Use::Table(own)) if own.name() == table => {}
        Some(_) => {
            return Err(Fault::Invalid.saying(
                "That file's name says what it is. Upload it under another name to pick its table.",
            ));
        }
        None => {}
    }
    let headings = starter::outline(file, None).headings;
    let is_header = columns.values().all(|it| headings.contains(it));
    let required = if is_header { headings } else { columns.values().cloned().collect() };
    let mut mapping = Mapping::new(unused_name(draft, &file.name), table, columns, &required)?;
    let guides = guides(draft, &file.name, None);
    if !fits(file, &mapping, &guides) {
        return Err(Fault::Invalid
            .saying("Those columns are not enough for that table. Choose one for each that it needs."));
    }
    let is_alike = |it: &Mapping| it.file_for(&[]).bytes == mapping.file_for(&[]).bytes;
    // Other columns for the same table correct the earlier weeks too.
    let corrected = of(draft, &file.name).filter(|it| it.table() == table);
    if let Some(known) = corrected.or_else(|| all(draft).into_iter().find(is_alike)) {
        mapping.name = known.name;
        mapping.files = known.files;
    }
    draft.put(mapping.file());
    bind(draft, &file.name, Some(&mapping));
    draft.say(format!("Picked the columns of {}, as {}.", file.name, table.replace('_', " ")));
    Ok(())
}

fn unused_name(draft: &Draft, file: &str) -> String {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let numbered = (2_u32..).map(|number| starter::name_for(&format!("{stem} [{number}].csv")));
    [starter::name_for(file)].into_iter().chain(numbered).find(|it| !draft.has(it)).unwrap_or_default()
}
