//! A file as rows of cells, before any of them has a meaning.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use csv::{ReaderBuilder, StringRecord};

use crate::limits::{self, COLUMNS, ROWS};
use crate::sheet::{DELIMITERS, line_of, quotes};
use crate::text::{TOO_LONG, is_too_long, newlines, quoted, trimmed};

const SAMPLED_ROWS: usize = 200;
const SAMPLED_BYTES: usize = 256 * 1024;

pub struct Grid {
    pub file: String,
    pub sheet: Option<String>,
    /// None that is blank.
    pub lines: Vec<Line>,
    pub delimiter: Option<u8>,
    /// The lines that each stray quotation mark would have swallowed. They are read as if it were not there.
    pub strays: Vec<RangeInclusive<u32>>,
}

#[derive(Default)]
pub struct Line {
    pub number: u32,
    pub cells: StringRecord,
    /// The places of a workbook's number cells, which have a point whatever its text cells have.
    pub typed: Vec<usize>,
}

impl Line {
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", trimmed)
    }

    pub fn filled(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> + Clone {
        (0..self.cells.len()).map(|place| (place, self.cell(place))).filter(|(_, cell)| !cell.is_empty())
    }
}

impl Grid {
    /// Names the first cell that is over the limit on length.
    pub fn too_long(&self) -> Option<String> {
        let mut lines = self.lines.iter().filter(|line| is_too_long(line.cells.as_slice()));
        lines.find_map(|line| {
            let (place, cell) = line.filled().find(|(_, cell)| is_too_long(cell))?;
            Some(format!(
                "{} line {}, column {}: {} {TOO_LONG}",
                self.name(),
                line.number,
                place + 1,
                quoted(cell)
            ))
        })
    }

    /// For messages.
    pub fn name(&self) -> String {
        self.sheet
            .as_ref()
            .map_or(self.file.clone(), |sheet| format!("{}, sheet {}", self.file, crate::text::shown(sheet)))
    }

    pub fn of_text(file: &str, text: &str) -> Result<Grid, String> {
        let unix = (!text.contains('\n')).then(|| text.replace('\r', "\n"));
        let text = unix.as_deref().unwrap_or(text);
        if newlines(text.as_bytes()) as usize > ROWS {
            return Err(limits::passed(file, ROWS, "rows"));
        }
        let mut strays = Vec::new();
        let (lines, delimiter) = match framed(text) {
            Some(lines) => (lines, None),
            None => {
                let head = &text[..text.floor_char_boundary(SAMPLED_BYTES)];
                let delimiter = DELIMITERS
                    .into_iter()
                    .rev()
                    .max_by_key(|it| regularity(head, *it).delimiters)
                    .unwrap_or(b',');
                let text = without_strays(text, delimiter, regularity(head, delimiter).width, &mut strays);
                (delimited(&text, delimiter).collect(), Some(delimiter))
            }
        };
        match lines.iter().any(|line| line.filled().next_back().is_some_and(|(place, _)| place >= COLUMNS)) {
            true => Err(limits::passed(file, COLUMNS, "columns")),
            false => Ok(Grid { file: file.to_owned(), sheet: None, lines, delimiter, strays }),
        }
    }
}

fn delimited(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let line =
        |cells: StringRecord| Line { number: line_of(&cells, text.as_bytes()), cells, typed: Vec::new() };
    reader.into_records().flatten().map(line).filter(|line| line.filled().next().is_some())
}

fn without_strays<'a>(
    text: &'a str,
    delimiter: u8,
    width: usize,
    strays: &mut Vec<RangeInclusive<u32>>,
) -> Cow<'a, str> {
    let mut mended = String::new();
    let mut copied = 0;
    let mut line = 1;
    for stray in quotes::strays(text.as_bytes(), delimiter, width) {
        let before = &text[copied..stray.start];
        mended += before;
        line += newlines(before.as_bytes());
        copied = stray.start + 1;
        strays.push(line..=line + newlines(&text.as_bytes()[stray]));
    }
    if strays.is_empty() { text.into() } else { (mended + &text[copied..]).into() }
}

/// The commonest width of rows, and how many delimiters lie in those.
#[derive(Default)]
struct Regularity {
    width: usize,
    delimiters: usize,
}

/// The right delimiter gives many rows of one width.
fn regularity(text: &str, delimiter: u8) -> Regularity {
    let mut by_width = BTreeMap::new();
    for width in delimited(text, delimiter).take(SAMPLED_ROWS).map(|line| line.cells.len()) {
        *by_width.entry(width).or_insert(0) += width - 1;
    }
    let widths = by_width.into_iter().map(|(width, delimiters)| Regularity { width, delimiters });
    widths.max_by_key(|it| it.delimiters).unwrap_or_default()
}

/// A printed list, with columns of fixed width between bars. It is cut where its header's bars are, since
/// text may hold one too.
fn framed(text: &str) -> Option<Vec<Line>> {
    let is_rule = |line: &str| line.chars().all(|it| "-|+= \t".contains(it));
    let is_header = |line: &&str| line.starts_with('|') && line.matches('|').count() > 3 && !is_rule(line);
    let header = text.lines().take(SAMPLED_ROWS).find(is_header)?;
    let bars: Vec<_> =
        header.chars().enumerate().filter(|(_, it)| *it == '|').map(|(at, _)| at).take(COLUMNS).collect();
    let split = |(text, number): (&str, u32)| {
        let characters: Vec<_> = text.trim_end().chars().collect();
        let between = |ends: &[usize]| characters[ends[0] + 1..ends[1]].iter().collect::<String>();
        let cells = match text.strip_prefix('|') {
            Some(_) if Some(&(characters.len() - 1)) == bars.last() => bars.windows(2).map(between).collect(),
            Some(inner) if is_header(&text) => inner.split('|').collect(),
            inner => inner
                .unwrap_or(text)
                .trim_end_matches('|')
                .split("  ")
                .filter(|it| !it.trim().is_empty())
                .collect(),
        };
        Line { number, cells, typed: Vec::new() }
    };
    Some(
        text.lines()
            .zip(1..)
            .filter(|(line, _)| !is_rule(line))
            .map(split)
            .filter(|line| line.filled().next().is_some())
            .collect(),
    )
}
