//! A spreadsheet's sheets as grids.

use std::io::{self, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Data, Reader, Xls, Xlsx};
use wco_ledger::SourceFile;

use super::grid::{Grid, Line};
use crate::limits::{self, BYTES, CELLS, COLUMNS, MEGABYTES, ROWS};

/// A spreadsheet keeps 15 digits. Any further are a binary fraction's noise.
const DIGITS: usize = 15;

pub enum Fault {
    Unopened(String),
    TooLarge(String),
}

/// None if it is not a workbook.
pub fn sheets(file: &SourceFile) -> Option<Result<Vec<Grid>, Fault>> {
    let read = match file.bytes.get(..4)? {
        b"PK\x03\x04" => modern,
        b"\xD0\xCF\x11\xE0" => old,
        _ => return None,
    };
    // The library may panic at a damaged file.
    Some(catch_unwind(AssertUnwindSafe(|| read(file))).unwrap_or_else(|_| Err(unopened("it is damaged"))))
}

fn unopened(cause: impl ToString) -> Fault {
    Fault::Unopened(cause.to_string())
}

/// Cells are taken as they come, so a stray one far away costs nothing.
fn modern(file: &SourceFile) -> Result<Vec<Grid>, Fault> {
    check_unzipped_size(file)?;
    let (mut book, mut sheets) = (Xlsx::new(Cursor::new(&file.bytes)).map_err(unopened)?, Sheets::of(file));
    for name in book.sheet_names() {
        sheets.start(&name);
        // A sheet that is only a chart has no cells.
        let Ok(mut cells) = book.worksheet_cells_reader(&name) else { continue };
        while let Some(cell) = cells.next_cell().map_err(unopened)? {
            let (row, column) = cell.get_position();
            sheets.add(row as usize, column as usize, &cell.get_value().clone().into())?;
        }
    }
    Ok(sheets.grids)
}

fn old(file: &SourceFile) -> Result<Vec<Grid>, Fault> {
    let (mut book, mut sheets) = (Xls::new(Cursor::new(&file.bytes)).map_err(unopened)?, Sheets::of(file));
    for (name, range) in book.worksheets() {
        sheets.start(&name);
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, data)| {
            sheets.add(top as usize + row, left as usize + column, data)
        })?;
    }
    Ok(sheets.grids)
}

/// The sizes that a zip states may be false, so it is also unzipped and counted.
fn check_unzipped_size(file: &SourceFile) -> Result<(), Fault> {
    let too_large = || Fault::TooLarge(limits::passed(&file.name, MEGABYTES as usize, "MB unzipped"));
    let (mut archive, mut room) = (zip::ZipArchive::new(Cursor::new(&file.bytes)).map_err(unopened)?, BYTES);
    if archive.decompressed_size().is_some_and(|stated| stated > BYTES.into()) {
        return Err(too_large());
    }
    for at in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(at).map_err(unopened)?.take(room + 1), &mut io::sink())
            .map_err(unopened)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

struct Sheets<'a> {
    file: &'a str,
    grids: Vec<Grid>,
    cells: usize,
    bytes: u64,
}

impl Sheets<'_> {
    fn of(file: &SourceFile) -> Sheets<'_> {
        Sheets { file: &file.name, grids: Vec::new(), cells: 0, bytes: 0 }
    }

    fn start(&mut self, name: &str) {
        self.grids.push(Grid {
            file: self.file.to_owned(),
            sheet: Some(name.to_owned()),
            lines: Vec::new(),
            delimiter: None,
            strays: Vec::new(),
        });
    }

    fn add(&mut self, row: usize, column: usize, data: &Data) -> Result<(), Fault> {
        let text = match data {
            Data::Float(number) => format!("{number:.*e}", DIGITS - 1).parse().unwrap_or(*number).to_string(),
            Data::DateTime(time) if time.is_datetime() => {
                let (year, month, day, ..) = time.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02}")
            }
            other => other.to_string(),
        };
        let Some(Grid { lines, .. }) = self.grids.last_mut().filter(|_| !text.trim().is_empty()) else {
            return Ok(());
        };
        let number = u32::try_from(row + 1).unwrap_or(u32::MAX);
        if lines.last().is_none_or(|line| line.number != number) {
            lines.push(Line { number, ..Line::default() });
        }
        let rows = lines.len();
        let Some(line) = lines.last_mut() else { return Ok(()) };
        let gap =
            column.checked_sub(line.cells.len()).ok_or_else(|| unopened("its cells are out of order"))?;
        (self.cells, self.bytes) = (self.cells + gap + 1, self.bytes + text.len() as u64);
        let counts = [
            (column + 1, COLUMNS, "columns"),
            (rows, ROWS, "rows"),
            (self.cells, CELLS, "cells"),
            ((self.bytes / 1_000_000) as usize, MEGABYTES as usize, "MB of text"),
        ];
        if let Some((_, most, of)) = counts.into_iter().find(|(count, most, _)| count > most) {
            return Err(Fault::TooLarge(limits::passed(self.file, most, of)));
        }
        line.cells.extend(std::iter::repeat_n("", gap).chain([text.as_str()]));
        line.typed.extend(matches!(data, Data::Float(_) | Data::Int(_)).then_some(column));
        Ok(())
    }
}
