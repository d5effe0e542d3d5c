//! Fetched rows into a table's file, beside what the user has put there.

use foldhash::{HashMap, HashSet};
use wco_ledger::{Id, Origin, SourceFile, Table, words};

use super::style::NUMBER_COLUMNS;
use super::{Body, DecimalMark, Row, Sheet, Style};
use crate::log::Log;
use crate::text::is_same_word;
use crate::{Error, schema};

/// With dates as `2026-03-31`, and numbers as `1234.5`.
pub struct Rows {
    pub table: Table,
    columns: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

/// A row of the file, with its key.
type Kept = (Vec<String>, Vec<String>);

impl Rows {
    /// `columns` are divided by spaces.
    pub fn new(table: Table, columns: &'static str, rows: impl IntoIterator<Item = Vec<String>>) -> Rows {
        Rows { table, columns: columns.split(' ').collect(), rows: rows.into_iter().collect() }
    }

    /// The columns by which a row is known. A ledger has none, and is replaced whole.
    fn keys(&self) -> &'static [&'static str] {
        match self.table {
            Table::Inventory => &["sku"],
            Table::Accounts => &["account"],
            Table::Financials => &["month", "kind", "entity"],
            Table::Rates => &["date", "currency"],
            Table::BenchmarkRates => &["date", "series"],
            _ => &[],
        }
    }

    fn key(&self, row: &[String]) -> Vec<String> {
        let cell = |name: &&str| {
            self.columns.iter().position(|it| it == name).map_or(String::new(), |at| plain(name, &row[at]))
        };
        self.keys().iter().map(cell).collect()
    }

    /// The file keeps its own columns, delimiter and decimal mark, its rates, and its months that were not fetched.
    /// Also gives a sentence if it loses any account or item.
    pub(crate) fn merged(
        &self,
        old: Option<&SourceFile>,
        style: Style,
    ) -> Result<(SourceFile, Option<String>), Error> {
        let (name, log) =
            (old.map_or(format!("{}.csv", self.table.name()), |it| it.name.clone()), &mut Log::default());
        let sheet = old
            .filter(|_| !self.keys().is_empty())
            .map(|file| Sheet::from_file(self.table, file, Id::at(0), style, log));
        let sheet = sheet.transpose().map_err(Error::unusable)?.flatten();
        let mut headers = sheet.as_ref().map_or_else(|| self.fresh_headers(), |it| it.headers.clone());
        let places: Vec<_> = self.columns.iter().map(|name| place(&mut headers, name)).collect();
        let mark = sheet.as_ref().map_or(style.decimal_mark, Sheet::decimal_mark);
        let mut old = sheet.as_ref().map_or_else(Vec::new, |it| it.kept(self.keys(), log));
        let known: HashMap<_, _> = old.iter().enumerate().map(|(at, (key, _))| (key.clone(), at)).collect();
        let (is_rates, mut fetched) =
            (matches!(self.table, Table::Rates | Table::BenchmarkRates), HashSet::default());
        for row in &self.rows {
            let key = self.key(row);
            let at = match known.get(&key).filter(|at| !fetched.contains(*at)) {
                Some(_) if is_rates => continue,
                Some(&at) => at,
                None => {
                    old.push((key, Vec::new()));
                    old.len() - 1
                }
            };
            fetched.insert(at);
            let cells = &mut old[at].1;
            cells.resize(cells.len().max(headers.len()), String::new());
            for ((column, &place), cell) in self
                .columns
                .iter()
                .zip(&places)
                .zip(row)
                .filter(|((column, _), cell)| **column != "description" || !cell.is_empty())
            {
                cells[place] = if NUMBER_COLUMNS.split(' ').any(|it| it == *column) {
                    spelt(cell, mark)
                } else {
                    cell.clone()
                };
            }
        }
        // A balance that is no longer fetched would be counted for ever.
        let is_listing = matches!(self.table, Table::Inventory | Table::Accounts) && !self.rows.is_empty();
        let (rows, gone): (Vec<_>, Vec<_>) =
            old.into_iter().enumerate().partition(|(at, _)| !is_listing || fetched.contains(at));
        let names: Vec<_> = gone.iter().take(5).map(|(_, (key, _))| crate::text::quoted(&key[0])).collect();
        let note = (!gone.is_empty()).then(|| {
            format!(
                "{name} loses {} that the system does not list, such as {}.",
                words::count(gone.len(), "row"),
                words::list(&names)
            )
        });
        let delimiter = sheet
            .as_ref()
            .map_or(b',', |it| if let Body::Delimited(text) = &it.body { text.delimiter } else { b',' });
        let bytes = written(delimiter, headers, rows.into_iter().map(|(_, (_, cells))| cells));
        Ok((
            SourceFile { bytes: bytes.map_err(|error| Error::unusable(format!("{name}: {error}")))?, name },
            note,
        ))
    }

    /// With empty columns for what only the user knows, such as lead times.
    fn fresh_headers(&self) -> Vec<String> {
        let is_filled_in = matches!(self.table, Table::Inventory | Table::Accounts);
        schema::columns(self.table)
            .filter(|it| is_filled_in || self.columns.contains(it))
            .map(str::to_owned)
            .collect()
    }
}

fn place(headers: &mut Vec<String>, name: &str) -> usize {
    headers.iter().position(|it| is_same_word(it, name)).unwrap_or_else(|| {
        headers.push(name.to_owned());
        headers.len() - 1
    })
}

/// A month that is fetched has ended, so its row with no kind is an actual.
fn plain(column: &str, cell: &str) -> String {
    match (column, cell.trim()) {
        ("kind", "") => "actual".to_owned(),
        ("entity", total) if total.eq_ignore_ascii_case("total") => String::new(),
        ("sku" | "account", exact) => exact.to_owned(),
        (_, cell) => cell.to_lowercase(),
    }
}

/// Three decimals could be read as thousands, so they get a fourth.
fn spelt(number: &str, mark: Option<DecimalMark>) -> String {
    let Some((whole, decimals)) = number.split_once('.') else { return number.to_owned() };
    format!(
        "{whole}{}{decimals}{}",
        if mark == Some(DecimalMark::Comma) { ',' } else { '.' },
        if decimals.len() == 3 { "0" } else { "" }
    )
}

/// With the mark by which a spreadsheet knows UTF-8.
fn written(
    delimiter: u8,
    headers: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
) -> Result<Vec<u8>, csv::Error> {
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::from("\u{feff}"));
    writer.write_record(&headers)?;
    for mut row in rows {
        row.resize(row.len().max(headers.len()), String::new());
        writer.write_record(row)?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

impl Sheet<'_> {
    /// Every row as it is written, even one that cannot be read.
    fn kept(&self, keys: &[&str], log: &mut Log) -> Vec<Kept> {
        let mut rows = Vec::new();
        self.records(|line, record, _| {
            let mut row = Row::new(self, record, Origin { file: self.id, line }, 0, log);
            let cell = |name: &&str| match (*name, self.column(name)) {
                ("date", column) => row.date(column).map(|it| it.to_string()).unwrap_or_default(),
                ("month", column) => row.month(column).map(|it| it.to_string()).unwrap_or_default(),
                (name, column) => plain(name, row.raw(column)),
            };
            rows.push((keys.iter().map(cell).collect(), record.iter().map(str::to_owned).collect()));
        });
        rows
    }
}
