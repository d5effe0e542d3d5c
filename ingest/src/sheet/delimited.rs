//! Finds the header of a delimited file, and splits its rows.

use std::borrow::Cow;
use std::sync::OnceLock;

use csv::{Reader, ReaderBuilder, StringRecord};
use wco_ledger::{FileId, FindingCode, Level, SourceFile, Table, words};

use super::{Body, Sheet, Style, quotes};
use crate::export::columns::bears_on_money;
use crate::field::Field;
use crate::log::{Kind, Log};
use crate::schema;
use crate::text::{TOO_LONG, decode, is_same_word, is_too_long, nearest, newlines, quoted, shown, trimmed};

pub const DELIMITERS: [u8; 4] = *b",;\t|";
pub const PAST_THE_END: &str =
    "lies past the last column; put quotation marks around any value that holds the delimiter";
/// The header may follow a title, but is within this many rows and bytes of the start.
const HEADER_ROWS: usize = 30;
const HEADER_BYTES: usize = 256 * 1024;
/// Beside its delimiters, a usable row holds about this much or more.
const LEAST_ROW_BYTES: usize = 10;

const UNKNOWN_COLUMN: Kind = Kind {
    level: Level::Info,
    code: FindingCode::UnknownColumn,
    what: "These columns are not used",
    advice: "The manual lists each table's columns.",
};
const MISNAMED_COLUMN: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::MisnamedColumn,
    what: "These columns are not used, but look like ones that would be",
    advice: "If they mean the same, rename them.",
};

/// A cell's place, and why its row is not split as the header is.
pub type Flaw = (usize, &'static str);

pub struct Text<'a> {
    text: Cow<'a, str>,
    pub delimiter: u8,
    /// The byte after the header.
    start: usize,
}

impl<'a> Sheet<'a> {
    /// None if the file has no rows. One that is not a clean table is an error here, and may be read as an export.
    pub fn from_file(
        table: Table,
        source: &'a SourceFile,
        id: FileId,
        style: Style,
        log: &mut Log,
    ) -> Result<Option<Sheet<'a>>, String> {
        let (file, mut text) = (source.name.as_str(), decode(source)?);
        if text.trim().is_empty() {
            return Ok(None);
        }
        if !text.contains('\n') {
            // Lines that end in a carriage return alone would all count as the first.
            text = text.replace('\r', "\n").into();
        }
        let Some((header, delimiter, start)) = find_header(table, &text) else {
            let columns = schema::required(table).join(", ");
            return Err(format!(
                "{file} has no header; save it as UTF-8 CSV whose first row names {columns}"
            ));
        };
        let line = line_of(&header, text.as_bytes());
        let places = places(table, &header).map_err(|problem| format!("{file} line {line}: {problem}"))?;
        let lacks = |field| places.iter().all(|(known, _)| *known != field);
        let mut unused =
            header.iter().enumerate().filter(|(at, _)| places.iter().all(|(_, used)| used != at));
        if matches!(table, Table::Receivables | Table::Payables)
            && let Some((_, name)) = unused.find(|(_, name)| bears_on_money(name, lacks))
        {
            return Err(format!(
                "{file} line {line}: the column {} could change what is open; name it as the manual does, or remove it",
                quoted(name)
            ));
        }
        if let Some(stray) = quotes::strays(&text.as_bytes()[start..], delimiter, header.len()).next() {
            let line = newlines(&text.as_bytes()[..start + stray.start]) + 1;
            return Err(format!(
                "{file} line {line}: a quotation mark runs on into the rows below; close or remove it"
            ));
        }
        let text = Text { text, delimiter, start };
        if !text.has_rows() {
            return Ok(None);
        }
        let absent =
            || schema::columns(table).filter(|name| places.iter().all(|(known, _)| known.name() != *name));
        let is_used = |place: usize| places.iter().any(|(_, used)| *used == place);
        for (_, name) in
            header.iter().enumerate().filter(|(at, name)| !is_used(*at) && !name.trim().is_empty())
        {
            match nearest(name, absent()) {
                Some(like) => {
                    log.note(&MISNAMED_COLUMN, file, line, || format!("{} for `{like}`", quoted(name)))
                }
                None => log.note(&UNKNOWN_COLUMN, file, line, || quoted(name)),
            }
        }
        let headers = header.iter().map(|name| shown(name.trim())).collect();
        let body = Body::Delimited(text);
        Ok(Some(Sheet {
            table,
            file,
            id,
            headers,
            places,
            body,
            style,
            settled: OnceLock::new(),
            is_in_any_currency: false,
            more: Vec::new(),
            only_lines: None,
        }))
    }
}

impl Text<'_> {
    pub fn records(&self, width: usize, mut visit: impl FnMut(u32, &StringRecord, Option<Flaw>)) {
        let (head, body) = self.text.as_bytes().split_at(self.start);
        let lines_before = newlines(head);
        let (mut reader, mut record) = (reader(body, self.delimiter), StringRecord::new());
        let mut usual_width = None;
        // Valid text in memory, split at ASCII bytes into rows of any width, gives the reader no errors.
        while reader.read_record(&mut record).unwrap_or(false) {
            if record.iter().any(|cell| !trimmed(cell).is_empty()) {
                let usual_width = *usual_width.get_or_insert(record.len());
                visit(lines_before + line_of(&record, body), &record, self.flaw(&record, width, usual_width));
            }
        }
    }

    /// Blank lines cannot make this much more than full rows would.
    pub fn most_rows(&self, width: usize) -> usize {
        (newlines(self.text.as_bytes()) as usize).min(self.text.len() / (width + LEAST_ROW_BYTES))
    }

    fn has_rows(&self) -> bool {
        let body = self.text.get(self.start..).unwrap_or_default();
        body.contains(|c: char| !c.is_whitespace() && c != '"' && c != char::from(self.delimiter))
    }

    fn flaw(&self, record: &StringRecord, width: usize, usual_width: usize) -> Option<Flaw> {
        if is_too_long(record.as_slice())
            && let Some(place) = record.iter().position(is_too_long)
        {
            return Some((place, TOO_LONG));
        }
        // Some programs end every row with a delimiter.
        let filled = (width..record.len()).find(|place| !record[*place].trim().is_empty());
        let place = filled.or((record.len() > width.max(usual_width)).then_some(width))?;
        Some((place, PAST_THE_END))
    }
}

/// The early row that names most of the table's columns, with its delimiter and its end.
fn find_header(table: Table, text: &str) -> Option<(StringRecord, u8, usize)> {
    let head = &text.as_bytes()[..text.floor_char_boundary(HEADER_BYTES)];
    let (mut best, mut most) = (None, 0);
    for delimiter in DELIMITERS {
        let (mut reader, mut record) = (reader(head, delimiter), StringRecord::new());
        for _ in 0..HEADER_ROWS {
            if !reader.read_record(&mut record).unwrap_or(false) {
                break;
            }
            let known =
                schema::columns(table).filter(|name| record.iter().any(|cell| is_same_word(cell, name)));
            let known = known.count();
            if known > most {
                (best, most) = (Some((record.clone(), delimiter, reader.position().byte() as usize)), known);
            }
        }
    }
    best
}

fn places(table: Table, header: &StringRecord) -> Result<Vec<(Field, usize)>, String> {
    let (mut places, mut missing) = (Vec::new(), Vec::new());
    for field in schema::fields(table) {
        let name = field.name();
        let mut found = header.iter().enumerate().filter(|(_, cell)| is_same_word(cell, name));
        match (found.next(), found.next()) {
            (Some(_), Some(_)) => {
                return Err(format!("two columns are named `{name}`; rename or remove one"));
            }
            (Some((place, _)), None) => places.push((field, place)),
            _ if schema::needed(table).contains(&field) => {
                let unused =
                    header.iter().filter(|cell| !schema::columns(table).any(|it| is_same_word(cell, it)));
                let hint = nearest(name, unused).map(|like| format!(" (is it {}?)", quoted(like)));
                missing.push(format!("`{name}`{}", hint.unwrap_or_default()));
            }
            _ => {}
        }
    }
    if missing.is_empty() {
        return Ok(places);
    }
    let required = schema::required(table).join(", ");
    Err(format!(
        "the header lacks {}; add or rename columns so that it has {required}",
        words::list(&missing)
    ))
}

fn reader(text: &[u8], delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// The reader places a record before any blank lines, and before the second half of a CRLF.
pub fn line_of(record: &StringRecord, text: &[u8]) -> u32 {
    let Some(position) = record.position() else { return 1 };
    let rest = text.get(position.byte() as usize..).unwrap_or_default();
    let gap = rest.iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
    position.line() as u32 + gap.filter(|byte| **byte == b'\n').count() as u32
}
