//! A table's rows, from a delimited file or a JSON list.

pub mod cell;
pub mod dates;
mod delimited;
mod entry;
mod merge;
pub mod numbers;
pub mod quotes;
mod row;
mod style;

use std::borrow::Cow;
use std::sync::OnceLock;

use wco_ledger::{FileId, Origin, Table};

pub use cell::{Figure, Unread};
pub use dates::plain_date;
pub use delimited::{DELIMITERS, PAST_THE_END, line_of};
pub use entry::{Cell, Entry};
pub use merge::Rows;
pub use numbers::{TOO_LARGE, Unit, bounded};
use row::Cells;
pub use row::{ASSUMED_MARK, Row};
pub use style::{DateOrder, DecimalMark, Style, Votes, winner};

use crate::field::{Field, Holds};
use crate::log::Log;
use crate::schema;
use crate::text::{TOO_LONG, is_too_long, trimmed};

pub struct Sheet<'a> {
    pub table: Table,
    pub file: &'a str,
    pub id: FileId,
    /// As the file spells them.
    headers: Vec<String>,
    /// Each known column with its place in a row.
    places: Vec<(Field, usize)>,
    body: Body<'a>,
    /// What the settings say.
    style: Style,
    /// With what the cells show. Only a file with a doubtful cell pays for the second pass.
    settled: OnceLock<Style>,
    /// The company's currency is not known, so any sign will do.
    pub is_in_any_currency: bool,
    /// The same table's rows in further files. Each is a list, whose cells are found by field and not by place.
    pub more: Vec<Sheet<'a>>,
    /// Where a later file holds its other rows.
    pub only_lines: Option<foldhash::HashSet<u32>>,
}

enum Body<'a> {
    Delimited(delimited::Text<'a>),
    List { name: Option<&'static str>, records: Vec<Entry> },
}

#[derive(Clone, Copy)]
pub struct Column {
    field: Field,
    /// None if the file lacks it.
    place: Option<usize>,
    is_required: bool,
}

impl<'a> Sheet<'a> {
    /// `headers` names each of the table's columns as the file does.
    pub fn from_list(
        table: Table,
        (file, id): (&'a str, FileId),
        name: Option<&'static str>,
        headers: Vec<String>,
        records: Vec<Entry>,
    ) -> Sheet<'a> {
        let places = schema::fields(table).zip(0..).collect();
        let style = Style { date_order: None, decimal_mark: Some(DecimalMark::Point) };
        let body = Body::List { name, records };
        Sheet {
            table,
            file,
            id,
            headers,
            places,
            body,
            style,
            settled: style.into(),
            is_in_any_currency: false,
            more: Vec::new(),
            only_lines: None,
        }
    }

    pub fn column(&self, field: Field) -> Column {
        let place = self.places.iter().find(|(known, _)| *known == field).map(|(_, place)| *place);
        Column { field, place, is_required: schema::needed(self.table).contains(&field) }
    }

    /// Each column that is read, with its heading.
    pub fn headings(&self) -> impl Iterator<Item = (Field, &str)> {
        self.places.iter().filter_map(|(field, place)| Some((*field, self.headers.get(*place)?.as_str())))
    }

    /// An upper bound, nearly, so that a list of what the rows hold need not move as it grows.
    pub fn most_rows(&self) -> usize {
        match &self.body {
            Body::Delimited(text) => text.most_rows(self.headers.len()),
            Body::List { records, .. } => records.len(),
        }
    }

    /// Visits every row that is not blank, and returns whether any could be read.
    pub fn each(&self, log: &mut Log, mut visit: impl FnMut(&mut Row<'_>)) -> bool {
        [self]
            .into_iter()
            .chain(&self.more)
            .fold(false, |is_any, sheet| sheet.each_own(log, &mut visit) | is_any)
    }

    fn each_own(&self, log: &mut Log, visit: &mut impl FnMut(&mut Row<'_>)) -> bool {
        let (mut index, mut is_any_sound) = (0, false);
        self.records(|line, cells, flaw| {
            if self.only_lines.as_ref().is_some_and(|lines| !lines.contains(&line)) {
                return;
            }
            let mut row = Row::new(self, cells, Origin { file: self.id, line }, index, log);
            match flaw {
                Some((place, problem)) => row.refuse_at(place, problem),
                None => visit(&mut row),
            }
            let is_sound = row.sound().is_some();
            is_any_sound |= is_sound;
            log.skipped_rows += usize::from(!is_sound);
            index += 1;
        });
        is_any_sound
    }

    /// What `read` makes of each row in which nothing is bad.
    pub fn collect<T, const N: usize>(
        sheet: Option<&Sheet<'_>>,
        columns: [Field; N],
        log: &mut Log,
        mut read: impl FnMut(&mut Row<'_>, [Column; N]) -> Option<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        if let Some(sheet) = sheet {
            values.reserve(sheet.most_rows());
            let columns = columns.map(|field| sheet.column(field));
            sheet.each(log, |row| values.extend(read(row, columns).filter(|_| row.sound().is_some())));
        }
        values
    }

    fn records(&self, mut visit: impl FnMut(u32, Cells<'_>, Option<delimited::Flaw>)) {
        match &self.body {
            Body::Delimited(text) => text
                .records(self.headers.len(), |line, record, flaw| visit(line, Cells::Written(record), flaw)),
            Body::List { records, .. } => {
                for entry in records {
                    let long = entry
                        .cells
                        .iter()
                        .find(|(_, cell)| matches!(cell, Cell::Text(it) if is_too_long(it)));
                    let place = long.and_then(|(field, _)| self.column(*field).place);
                    visit(entry.line, Cells::Listed(entry), place.map(|place| (place, TOO_LONG)));
                }
            }
        }
    }

    /// How the file writes dates and numbers.
    fn settled(&self) -> &Style {
        self.settled.get_or_init(|| {
            let mut votes = Votes::default();
            self.records(|_, cells, _| {
                let Cells::Written(record) = cells else { return };
                for (field, place) in &self.places {
                    let text = || record.get(*place).map_or("", trimmed);
                    match field.holds() {
                        Holds::Date | Holds::Month => votes.date(text()),
                        Holds::Money | Holds::Quantity => votes.number(text()),
                        Holds::Text => {}
                    }
                }
            });
            votes.style().or(self.style)
        })
    }

    /// A column's name in a message. A JSON list may be all on one line, so its rows are numbered.
    fn label(&self, place: usize, index: usize) -> Cow<'_, str> {
        match (self.headers.get(place).filter(|header| !header.is_empty()), &self.body) {
            (Some(header), Body::List { name: Some(list), .. }) => format!("{list}[{index}].{header}").into(),
            (Some(header), _) => header.into(),
            (None, _) => (place + 1).to_string().into(),
        }
    }
}
