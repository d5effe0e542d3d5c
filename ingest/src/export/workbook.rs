//! A spreadsheet's sheets as grids.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Data, Reader, Xls, XlsError, XlsOptions, Xlsx};
use wco_ledger::{SourceFile, words};

use super::grid::{Grid, Line};
use crate::limits::{
    self, BLANK_CELLS, BLANKS_PER_CELL, BYTES, CELLS, COLUMNS, MEGABYTES, ROWS, SHEETS, UNBROKEN_BYTES,
    XML_ELEMENTS,
};
use crate::measure::{Measure, XML_BREAKS};

/// A spreadsheet keeps 15 digits. Any further are a binary fraction's noise.
const DIGITS: usize = 15;
/// Cells that take more room than this are not held until the whole workbook is known to be within the limits.
const UNCHECKED_BYTES: usize = 50_000_000;
/// The least that a filled cell takes of an `.xls` file.
const XLS_CELL_BYTES: usize = 6;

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

fn modern(file: &SourceFile) -> Result<Vec<Grid>, Fault> {
    check_parts(file)?;
    let mut book = Xlsx::new(Cursor::new(&file.bytes)).map_err(unopened)?;
    Sheets::read(file, |sheets| {
        for name in book.sheet_names() {
            sheets.start(&name)?;
            // A sheet that is only a chart has no cells.
            let Ok(mut cells) = book.worksheet_cells_reader(&name) else { continue };
            while let Some(cell) = cells.next_cell().map_err(unopened)? {
                let (row, column) = cell.get_position();
                sheets.add(row as usize, column as usize, &cell.get_value().clone().into())?;
            }
        }
        Ok(())
    })
}

fn old(file: &SourceFile) -> Result<Vec<Grid>, Fault> {
    // The library holds the whole rectangle around a sheet's cells, so one stray cell could take gigabytes.
    let mut options = XlsOptions::default();
    options.max_cells = CELLS.min(BLANK_CELLS + file.bytes.len() / XLS_CELL_BYTES * (BLANKS_PER_CELL + 1));
    let book = Xls::new_with_options(Cursor::new(&file.bytes), options).map_err(|error| match error {
        XlsError::CellLimitExceeded { max, .. } => Fault::TooLarge(format!(
            "{} is over the limit of {} cells, blank ones included; delete any stray cell, or save it as .xlsx",
            file.name,
            words::number(max as f64, 0)
        )),
        other => unopened(other),
    });
    let ranges = book?.worksheets();
    Sheets::read(file, |sheets| {
        for (name, range) in &ranges {
            sheets.start(name)?;
            let (top, left) = range.start().unwrap_or_default();
            range.used_cells().try_for_each(|(row, column, data)| {
                sheets.add(top as usize + row, left as usize + column, data)
            })?;
        }
        Ok(())
    })
}

/// The sizes that a zip states may be false, so it is also unzipped and counted.
fn check_parts(file: &SourceFile) -> Result<(), Fault> {
    let too_large = || Fault::TooLarge(limits::passed(&file.name, MEGABYTES as usize, "MB unzipped"));
    let mut archive = zip::ZipArchive::new(Cursor::new(&file.bytes)).map_err(unopened)?;
    if archive.decompressed_size().is_some_and(|stated| stated > BYTES.into()) {
        return Err(too_large());
    }
    let mut room = BYTES;
    for at in 0..archive.len() {
        let part = archive.by_index(at).map_err(unopened)?;
        let name = part.name().map_err(unopened)?.to_lowercase();
        let measure = Measure::of(part, XML_BREAKS, room).map_err(unopened)?;
        room = room.checked_sub(measure.bytes).ok_or_else(too_large)?;
        if !name.contains("/media/") && !name.ends_with(".bin") && measure.unbroken > UNBROKEN_BYTES {
            return Err(Fault::TooLarge(limits::unbroken(&file.name)));
        }
        // Sheets are read a cell at a time, but the library holds these whole.
        let is_held = ["sharedstrings.xml", "styles.xml", "workbook.xml", ".rels"];
        if is_held.iter().any(|end| name.ends_with(end)) && measure.elements > XML_ELEMENTS {
            return Err(Fault::TooLarge(limits::passed(&file.name, XML_ELEMENTS, "texts and styles")));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Sheets<'a> {
    file: &'a str,
    grids: Vec<Grid>,
    /// Past this many bytes, cells are counted and not held.
    room: usize,
    size: Size,
}

#[derive(Default)]
struct Size {
    filled: usize,
    blank: usize,
    text_bytes: usize,
    all_rows: usize,
    /// Of the sheet that is being read, as are its last row's number and width.
    rows: usize,
    last_row: Option<usize>,
    width: usize,
}

impl Size {
    /// What the cells take to hold, roughly.
    fn bytes(&self) -> usize {
        self.text_bytes
            + (self.filled + self.blank) * size_of::<usize>()
            + self.all_rows * size_of::<Line>() * 4
    }

    /// Counts a filled cell, and gives the number of blanks before it. None if it is out of order.
    fn count(&mut self, row: usize, column: usize, text: &str) -> Option<usize> {
        if self.last_row.replace(row) != Some(row) {
            self.rows += 1;
            self.all_rows += 1;
            self.width = 0;
        }
        let gap = column.checked_sub(self.width)?;
        self.width = column + 1;
        self.filled += 1;
        self.blank += gap;
        self.text_bytes += text.len();
        Some(gap)
    }

    fn check(&self, file: &str) -> Result<(), Fault> {
        let counts = [
            (self.width, COLUMNS, "columns"),
            (self.rows, ROWS, "rows"),
            (self.filled + self.blank, CELLS, "cells"),
            (self.text_bytes / 1_000_000, MEGABYTES as usize, "MB of text"),
        ];
        if let Some((_, most, of)) = counts.into_iter().find(|(count, most, _)| count > most) {
            return Err(Fault::TooLarge(limits::passed(file, most, of)));
        }
        if self.blank > BLANK_CELLS + self.filled * BLANKS_PER_CELL {
            return Err(Fault::TooLarge(format!(
                "{file} is over the limit on blank cells between filled ones; delete its empty columns"
            )));
        }
        Ok(())
    }
}

impl Sheets<'_> {
    /// A large workbook is gone through twice: to count its cells, and then to hold them.
    fn read(
        file: &SourceFile,
        mut fill: impl FnMut(&mut Sheets<'_>) -> Result<(), Fault>,
    ) -> Result<Vec<Grid>, Fault> {
        let with_room = |room| Sheets { file: &file.name, room, ..Sheets::default() };
        let mut sheets = with_room(UNCHECKED_BYTES);
        fill(&mut sheets)?;
        if sheets.size.bytes() > sheets.room {
            sheets = with_room(usize::MAX);
            fill(&mut sheets)?;
        }
        Ok(sheets.grids)
    }

    fn start(&mut self, name: &str) -> Result<(), Fault> {
        if self.grids.len() == SHEETS {
            return Err(Fault::TooLarge(limits::passed(self.file, SHEETS, "sheets")));
        }
        self.size.rows = 0;
        self.size.last_row = None;
        self.grids.push(Grid {
            file: self.file.to_owned(),
            sheet: Some(crate::text::shown(name)),
            lines: Vec::new(),
            delimiter: None,
            strays: Vec::new(),
        });
        Ok(())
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
        let gap =
            self.size.count(row, column, &text).ok_or_else(|| unopened("its cells are out of order"))?;
        self.size.check(self.file)?;
        if self.size.bytes() > self.room {
            return Ok(());
        }
        let number = u32::try_from(row + 1).unwrap_or(u32::MAX);
        if lines.last().is_none_or(|line| line.number != number) {
            lines.push(Line { number, ..Line::default() });
        }
        let Some(line) = lines.last_mut() else { return Ok(()) };
        line.cells.extend(std::iter::repeat_n("", gap).chain([text.as_str()]));
        line.typed.extend(matches!(data, Data::Float(_) | Data::Int(_)).then_some(column));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A workbook of this size takes too long to read in a test.
    #[test]
    fn rows_cells_and_text_are_refused_just_past_their_limits() {
        for over in [0, 1] {
            for (size, words) in [
                (Size { rows: 2_000_000 + over, ..Size::default() }, "2,000,000 rows"),
                (Size { filled: 29_000_000, blank: 1_000_000 + over, ..Size::default() }, "30,000,000 cells"),
                (Size { text_bytes: (500 + over) * 1_000_000, ..Size::default() }, "500 MB of text"),
            ] {
                let is_refused = matches!(size.check("a"), Err(Fault::TooLarge(it)) if it.contains(words));
                assert_eq!(is_refused, over == 1, "{words}");
            }
        }
    }
}
