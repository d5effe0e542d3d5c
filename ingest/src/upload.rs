//! Files as they are handed to a server: unpacked, named, and given settings if they lack them.

use std::io::{Cursor, Read};

use toml_edit::{DocumentMut, value};
use wco_ledger::{Currency, Date, Money, SourceFile, Table};

pub use crate::company::form::groups as settings_form;
use crate::limits::{self, UNBROKEN_BYTES};
use crate::measure::{LINE_BREAKS, Measure};
use crate::schema::{self, COMPANY, Role};
use crate::text::{decode, quoted};
use crate::{Error, company};

pub const SETTINGS_FILE: &str = COMPANY;
pub const MOST_FILES: usize = 1_000;
const NAME_CHARS: usize = 200;

/// What the books take a file for, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Settings,
    Table(Table),
    /// One JSON document.
    WholeBooks,
    Layout,
    Answers,
}

pub fn use_of(name: &str) -> Option<Use> {
    match schema::role(name) {
        Some(Role::Company) => Some(Use::Settings),
        Some(Role::Table(table)) => Some(Use::Table(table)),
        Some(Role::Layout) => Some(Use::Layout),
        Some(Role::Answers) => Some(Use::Answers),
        _ => schema::is_json(name).then_some(Use::WholeBooks),
    }
}

/// The file, or those in it if it is a zip, under plain names in lower case. None if they come to over `most_bytes`.
pub fn unpack(file: SourceFile, most_bytes: u64) -> Result<Option<Vec<SourceFile>>, Error> {
    let name = plain_name(&file.name)?;
    if !name.ends_with(".zip") {
        return Ok((file.bytes.len() as u64 <= most_bytes).then(|| vec![SourceFile { name, ..file }]));
    }
    let damaged = |error: &dyn std::fmt::Display| {
        Error::unusable(format!(
            "{} cannot be unzipped ({error}); zip it again, with no password",
            quoted(&name)
        ))
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(&file.bytes)).map_err(|error| damaged(&error))?;
    if archive.decompressed_size().is_some_and(|stated| stated > most_bytes.into()) {
        return Ok(None);
    }
    // The sizes that a zip states may be false, so every file is measured before any is held.
    let mut entries = Vec::<ZipEntry>::new();
    let mut room = most_bytes;
    for at in 0..archive.len() {
        let entry = archive.by_index(at).map_err(|error| damaged(&error))?;
        let own = entry
            .name()
            .map_err(|error| damaged(&error))?
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default()
            .to_owned();
        if entry.is_dir() || own.starts_with(['.', '~']) {
            continue;
        }
        let name = plain_name(&own)?;
        if entries.len() == MOST_FILES || entries.iter().any(|other| other.name == name) {
            return Err(Error::unusable(format!(
                "the zip holds over {MOST_FILES} files, or two named {}; zip one set of books",
                quoted(&name)
            )));
        }
        let measure = Measure::of(entry, LINE_BREAKS, room).map_err(|error| damaged(&error))?;
        let Some(left) = room.checked_sub(measure.bytes) else { return Ok(None) };
        room = left;
        // A JSON document may be all on one line, and a workbook has no lines.
        let is_in_lines = !name.contains(".xls") && schema::role(&name).is_some_and(|it| it != Role::Unread);
        if is_in_lines && measure.unbroken > UNBROKEN_BYTES {
            return Err(Error::unusable(limits::unbroken(&quoted(&name))));
        }
        entries.push(ZipEntry { at, name, size: measure.bytes });
    }
    let read = |ZipEntry { at, name, size }| {
        let mut bytes = Vec::with_capacity(size.try_into().unwrap_or_default());
        let entry = archive.by_index(at).map_err(|error| damaged(&error))?;
        entry.take(size).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        Ok(SourceFile { name, bytes })
    };
    entries.into_iter().map(read).collect::<Result<_, _>>().map(Some)
}

struct ZipEntry {
    at: usize,
    name: String,
    size: u64,
}

fn plain_name(name: &str) -> Result<String, Error> {
    let is_plain = !name.contains(|it: char| it.is_control() || "/\\".contains(it)) && !name.starts_with('.');
    match name.trim().chars().count() {
        1..=NAME_CHARS if is_plain => Ok(name.trim().to_lowercase()),
        _ => Err(Error::unusable(format!(
            "{} cannot name a file; use up to {NAME_CHARS} characters, with no folder",
            quoted(name)
        ))),
    }
}

/// The settings that a form can change. One that is none is left as it is.
#[derive(Clone, Debug, Default)]
pub struct BasicSettings {
    pub name: Option<String>,
    pub currency: Option<Currency>,
    pub as_of: Option<Date>,
    pub minimum_cash: Option<Money>,
    pub schedule_is_complete: Option<bool>,
    /// As they are typed, by the keys of [`settings_form`]. An empty one is cleared.
    pub values: std::collections::BTreeMap<String, String>,
}

/// `file` with these changes and all its comments; without one, the template.
pub fn settings_with(file: Option<&SourceFile>, changes: &BasicSettings) -> Result<SourceFile, Error> {
    let text = file.map(settings_text).transpose()?.unwrap_or_else(|| company::TEMPLATE.to_owned());
    let mut document: DocumentMut = text.parse().map_err(|_| {
        company::read(&text).err().unwrap_or_else(|| Error::unusable("company.toml is not TOML"))
    })?;
    let BasicSettings { name, currency, as_of, minimum_cash, schedule_is_complete, values } = changes;
    let texts = [
        name.clone(),
        currency.map(String::from),
        as_of.map(|it| it.to_string()),
        minimum_cash.map(|it| it.to_string()),
    ];
    for (key, text) in ["name", "currency", "as_of", "minimum_cash"].into_iter().zip(texts) {
        text.into_iter().for_each(|text| document[key] = value(text));
    }
    schedule_is_complete.iter().for_each(|&it| document["schedule_is_complete"] = value(it));
    company::form::write(&mut document, values)?;
    let text = document.to_string();
    if values.is_empty() { company::read(&text) } else { company::read_as_form(&text) }?;
    Ok(SourceFile { name: COMPANY.to_owned(), bytes: text.into_bytes() })
}

pub fn settings_text(file: &SourceFile) -> Result<String, Error> {
    Ok(decode(file).map_err(Error::unusable)?.into_owned())
}

/// What a table's file is called, and its columns.
pub struct TableOutline {
    pub file: String,
    pub needed: Vec<&'static str>,
    pub optional: Vec<&'static str>,
}

pub fn table_outlines() -> impl Iterator<Item = TableOutline> {
    schema::TABLES.into_iter().map(|table| {
        let (needed, optional) =
            schema::columns(table).partition(|column| schema::required(table).contains(column));
        TableOutline { file: format!("{}.csv", table.name()), needed, optional }
    })
}

/// Whether they are whole books, or have company.toml or a sheet that stands for it.
pub fn has_settings(files: &[SourceFile]) -> bool {
    files.iter().any(|file| matches!(use_of(&file.name), Some(Use::Settings | Use::WholeBooks)))
        || company::has_sheet(files.iter())
}
