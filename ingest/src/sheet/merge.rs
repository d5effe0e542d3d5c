//! Fetched rows into a table's file, beside what the user has put there.

use foldhash::{HashMap, HashSet};
use wco_ledger::{Id, Origin, SourceFile, Table, words};

use super::{Body, Cells, DecimalMark, Row, Sheet, Style};
use crate::field::Field;
use crate::log::Log;
use crate::text::{is_same_word, quoted};
use crate::{Error, schema};

/// With dates as `2026-03-31`, and numbers as `1234.5`.
pub struct Rows {
    pub table: Table,
    columns: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    /// These are all the rates that the ledger gives, so any other that it once gave has been corrected.
    pub is_ledgers: bool,
}

/// A row of the file, with its key.
type Kept = (Vec<String>, Vec<String>);

impl Rows {
    /// The `source` of a rate that came from a document. Any other for its day outranks it.
    pub const LEDGER: &str = "ledger";

    /// `columns` are divided by spaces.
    pub fn new(table: Table, columns: &'static str, rows: impl IntoIterator<Item = Vec<String>>) -> Rows {
        Rows {
            table,
            columns: columns.split(' ').collect(),
            rows: rows.into_iter().collect(),
            is_ledgers: false,
        }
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
        let mark = sheet.as_ref().map_or(style.decimal_mark, |it| it.settled().decimal_mark);
        let mut old = sheet.as_ref().map_or_else(Vec::new, |it| it.kept(self.keys(), log));
        let source = headers.iter().position(|it| is_same_word(it, "source"));
        let is_ledgers =
            |(_, cells): &Kept| source.and_then(|at| cells.get(at)).is_some_and(|it| it == Rows::LEDGER);
        old.retain(|it| !(self.is_ledgers && is_ledgers(it)));
        let known: HashMap<_, _> = old.iter().enumerate().map(|(at, (key, _))| (key.clone(), at)).collect();
        let (is_rates, mut fetched) =
            (matches!(self.table, Table::Rates | Table::BenchmarkRates), HashSet::default());
        for row in &self.rows {
            let key = self.key(row);
            let at = match known.get(&key).filter(|at| !fetched.contains(*at)) {
                Some(&at) if is_rates && !is_ledgers(&old[at]) => continue,
                Some(&at) => at,
                None => {
                    old.push((key, Vec::new()));
                    old.len() - 1
                }
            };
            fetched.insert(at);
            let cells = &mut old[at].1;
            cells.resize(cells.len().max(headers.len()), String::new());
            for ((column, &place), new) in self.columns.iter().zip(&places).zip(row) {
                let cell = filled(column, &cells[place], new, mark);
                cells[place] =
                    cell.map_err(|why| Error::unusable(format!("in {name}, {} {why}", quoted(&row[0]))))?;
            }
        }
        // A balance that is no longer fetched would be counted for ever.
        let is_listing = matches!(self.table, Table::Inventory | Table::Accounts) && !self.rows.is_empty();
        let (rows, gone): (Vec<_>, Vec<_>) =
            old.into_iter().enumerate().partition(|(at, _)| !is_listing || fetched.contains(at));
        let names: Vec<_> = gone.iter().take(5).map(|(_, (key, _))| quoted(&key[0])).collect();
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

/// A fetched cell in place of the file's own.
fn filled(column: &str, own: &str, new: &str, mark: Option<DecimalMark>) -> Result<String, String> {
    let has_own = !own.trim().is_empty();
    Ok(match column {
        "currency" if has_own && !own.trim().eq_ignore_ascii_case(new) => {
            return Err(format!(
                "is in {}, but the system gives it in {new}; change its currency, and its minimum with it",
                quoted(own)
            ));
        }
        "description" if has_own => own.to_owned(),
        // An item that is out of stock has no value to take a cost from.
        "unit_cost" if new.is_empty() => if has_own { own } else { "0" }.to_owned(),
        _ if Field::named(column).is_some_and(Field::is_number) => spelt(new, mark),
        _ => new.to_owned(),
    })
}

/// A month that is fetched has ended, so its row with no kind is an actual.
fn plain(column: &str, cell: &str) -> String {
    match (column, cell.trim()) {
        ("kind", "") => "actual".to_owned(),
        ("entity", total) if total.eq_ignore_ascii_case("total") => String::new(),
        ("sku", exact) => exact.to_owned(),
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
        self.records(|line, cells, _| {
            let Cells::Written(record) = cells else { return };
            let mut row = Row::new(self, cells, Origin { file: self.id, line }, 0, log);
            let cell = |field: Field| match (field, self.column(field)) {
                (Field::Date, column) => row.date(column).map(|it| it.to_string()).unwrap_or_default(),
                (Field::Month, column) => row.month(column).map(|it| it.to_string()).unwrap_or_default(),
                (_, column) => plain(field.name(), row.raw(column)),
            };
            rows.push((
                keys.iter().copied().filter_map(Field::named).map(cell).collect(),
                record.iter().map(str::to_owned).collect(),
            ));
        });
        rows
    }
}
