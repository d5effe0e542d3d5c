//! A table's rows, from a delimited file or a JSON list.

pub mod dates;
mod delimited;
mod merge;
pub mod numbers;
mod row;
mod style;

use std::borrow::Cow;
use std::sync::OnceLock;

use csv::StringRecord;
use wco_ledger::{FileId, Origin, Table};

pub use dates::plain_date;
pub use delimited::{DELIMITERS, line_of};
pub use merge::Rows;
pub use numbers::{TOO_LARGE, bounded};
pub use row::{
    BLANKS, NOT_A_DATE, NOT_A_NUMBER, OTHER_MARK, OTHER_ORDER, Row, UNSETTLED_MARK, UNSETTLED_ORDER,
};
pub use style::{DateOrder, DecimalMark, Style, day_first_vote, winner};

use crate::log::Log;
use crate::schema;

pub struct Sheet<'a> {
    pub table: Table,
    pub file: &'a str,
    id: FileId,
    /// As the file spells them.
    headers: Vec<String>,
    /// Each known column with its place in a row.
    places: Vec<(&'static str, usize)>,
    body: Body<'a>,
    /// What the settings say.
    style: Style,
    /// What the cells show. Only a file with a doubtful cell pays for the second pass.
    evidence: OnceLock<Style>,
    /// The same table's rows in further files. Only lists have any, since all lists have the same columns.
    pub more: Vec<Sheet<'a>>,
}

enum Body<'a> {
    Delimited(delimited::Text<'a>),
    /// Each record with its line.
    List {
        name: Option<&'static str>,
        records: Vec<(u32, StringRecord)>,
    },
}

#[derive(Clone, Copy)]
pub struct Column {
    /// None if the file lacks it.
    place: Option<usize>,
    is_required: bool,
}

impl<'a> Sheet<'a> {
    /// Records whose cells follow the table's columns, which `headers` names as the file does.
    pub fn from_list(
        table: Table,
        (file, id): (&'a str, FileId),
        name: Option<&'static str>,
        headers: Vec<String>,
        records: Vec<(u32, StringRecord)>,
    ) -> Sheet<'a> {
        let places = schema::columns(table).zip(0..).collect();
        let style = Style { date_order: None, decimal_mark: Some(DecimalMark::Point) };
        let body = Body::List { name, records };
        Sheet { table, file, id, headers, places, body, style, evidence: OnceLock::new(), more: Vec::new() }
    }

    pub fn column(&self, name: &str) -> Column {
        let place = self.places.iter().find(|(known, _)| *known == name).map(|(_, place)| *place);
        Column { place, is_required: schema::required(self.table).contains(&name) }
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
        self.records(|line, record, flaw| {
            let mut row = Row::new(self, record, Origin { file: self.id, line }, index, log);
            match flaw {
                Some((place, problem)) => {
                    row.refuse(Column { place: Some(place), is_required: false }, problem)
                }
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
        columns: [&str; N],
        log: &mut Log,
        mut read: impl FnMut(&mut Row<'_>, [Column; N]) -> Option<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        if let Some(sheet) = sheet {
            values.reserve(sheet.most_rows());
            let columns = columns.map(|name| sheet.column(name));
            sheet.each(log, |row| values.extend(read(row, columns).filter(|_| row.sound().is_some())));
        }
        values
    }

    fn records(&self, mut visit: impl FnMut(u32, &StringRecord, Option<delimited::Flaw>)) {
        match &self.body {
            Body::Delimited(text) => text.records(self.headers.len(), visit),
            Body::List { records, .. } => {
                records.iter().for_each(|(line, record)| visit(*line, record, None))
            }
        }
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
