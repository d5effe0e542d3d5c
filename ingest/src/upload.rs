//! Files as they are handed to a server: unpacked, named, and given settings if they lack them.

use std::io::{Cursor, Read};

use toml_edit::{DocumentMut, value};
use wco_ledger::{Currency, Date, Money, SourceFile, Table};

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
    let (mut files, mut room) = (Vec::<SourceFile>::new(), most_bytes);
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
        let (name, mut bytes) = (plain_name(&own)?, Vec::new());
        if files.len() == MOST_FILES || files.iter().any(|other| other.name == name) {
            return Err(Error::unusable(format!(
                "the zip holds over {MOST_FILES} files, or two named {}; zip one set of books",
                quoted(&name)
            )));
        }
        // The sizes that a zip states may be false.
        entry.take(room + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        let Some(left) = room.checked_sub(bytes.len() as u64) else { return Ok(None) };
        room = left;
        files.push(SourceFile { name, bytes });
    }
    Ok(Some(files))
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
}

/// `file` with these changes and all its comments; without one, the template.
pub fn settings_with(file: Option<&SourceFile>, changes: &BasicSettings) -> Result<SourceFile, Error> {
    let text = file.map(settings_text).transpose()?.unwrap_or_else(|| company::TEMPLATE.to_owned());
    let mut document: DocumentMut = text.parse().map_err(|_| {
        company::read(&text).err().unwrap_or_else(|| Error::unusable("company.toml is not TOML"))
    })?;
    let BasicSettings { name, currency, as_of, minimum_cash } = changes;
    let texts = [
        name.clone(),
        currency.map(String::from),
        as_of.map(|it| it.to_string()),
        minimum_cash.map(|it| it.to_string()),
    ];
    for (key, text) in ["name", "currency", "as_of", "minimum_cash"].into_iter().zip(texts) {
        text.into_iter().for_each(|text| document[key] = value(text));
    }
    let text = document.to_string();
    company::read(&text)?;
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
