//! A first layout for a file that no layout fits.

use std::collections::BTreeMap;

use toml::Value;
use wco_ledger::SourceFile;

use super::grid::Grid;
use super::header::{HEADER_ROWS, months};
use super::layout::{self, BUILT_IN, Heading, Rank, Target};
use super::words::folded;
use super::workbook;
use crate::sheet::{dates, numbers};
use crate::text::decode;

const PROFIT_AND_LOSS: &str = "profit_and_loss";
const MOST_LABELS: usize = 500;

/// Each table, the built-in layout that it extends, and its fields. A star marks one that is needed.
const TABLES: [(&str, Option<&str>, &str); 13] = [
    (
        "receivables",
        Some("ledger"),
        "customer* issued* amount* invoice due open_amount paid_on currency terms",
    ),
    ("payables", Some("ledger"), "supplier* issued* amount* invoice due open_amount paid_on currency terms"),
    (
        "inventory",
        Some("inventory"),
        "sku* on_hand* unit_cost value description lead_time_days monthly_demand",
    ),
    ("orders", Some("orders"), "order* date* open_amount* customer supplier currency"),
    ("payments", Some("payments"), "invoice* date* amount* customer supplier"),
    ("usage", Some("usage"), "sku* date* quantity*"),
    ("statement", Some("bank"), "date* amount money_in money_out balance text account currency"),
    ("accounts", Some("accounts"), "account* balance* currency bank minimum restricted iban"),
    ("schedule", Some("schedule"), "name* amount* date* category repeat until account currency"),
    (PROFIT_AND_LOSS, Some("profit-and-loss"), "revenue* cogs*"),
    ("financials", Some("financials"), "month* revenue* cogs* purchases"),
    ("rates", Some("rates"), "date* currency* rate*"),
    ("benchmark_rates", None, "date* series* rate*"),
];

/// A table, and the fields that a picker offers for it.
pub struct Pickable {
    pub table: &'static str,
    base: Option<&'static str>,
    /// Each with whether it is needed.
    pub fields: Vec<(&'static str, bool)>,
}

pub fn pickable() -> Vec<Pickable> {
    let of = |(table, base, fields): (_, _, &'static str)| Pickable {
        table,
        base,
        fields: fields.split(' ').map(|it| (it.trim_end_matches('*'), it.ends_with('*'))).collect(),
    };
    TABLES.map(of).into()
}

/// What a picker offers of one file.
#[derive(Default)]
pub struct Outline {
    pub headings: Vec<String>,
    /// Of its lines, if it has a column for each month.
    pub labels: Vec<String>,
}

/// Of the sheet so named, or else the first that has any rows.
pub fn outline(file: &SourceFile, sheet: Option<&str>) -> Outline {
    let grid = match workbook::sheets(file) {
        Some(grids) => grids
            .into_iter()
            .flatten()
            .find(|it| !it.lines.is_empty() && sheet.is_none_or(|name| it.sheet.as_deref() == Some(name))),
        None => decode(file).ok().and_then(|text| Grid::of_text(&file.name, &text).ok()),
    };
    let Some(grid) = grid else { return Outline::default() };
    let by_month = grid.lines.iter().take(HEADER_ROWS).position(|line| !months(line).is_empty());
    let lines = by_month.into_iter().flat_map(|header| grid.lines.iter().skip(header + 1));
    let labels = lines.filter(|line| line.filled().nth(1).is_some()).filter_map(|line| line.filled().next());
    Outline {
        headings: likely_header(&grid),
        labels: labels.take(MOST_LABELS).map(|(_, label)| label.to_owned()).collect(),
    }
}

/// The early row with the most words in it.
pub fn likely_header(grid: &Grid) -> Vec<String> {
    let is_word = |cell: &str| numbers::read(cell).is_none() && dates::read(cell).is_none();
    let best = grid
        .lines
        .iter()
        .take(HEADER_ROWS)
        .rev()
        .max_by_key(|line| line.filled().filter(|(_, cell)| is_word(cell)).count());
    best.iter().flat_map(|line| line.filled()).map(|(_, cell)| cell.to_owned()).collect()
}

/// The name under which a layout for `file` is kept beside it.
pub fn name_for(file: &str) -> String {
    format!("{}{}", file.rsplit_once('.').map_or(file, |(stem, _)| stem), layout::SUFFIX)
}

/// With the table and the columns that its headings suggest.
pub fn guessed(headers: &[String]) -> String {
    let guess = |it: &Pickable| {
        let target = Target::try_from(it.table.to_owned()).unwrap_or_default();
        let general = BUILT_IN.iter().find(|layout| {
            layout.rank == Rank::General
                && (layout.table == target || layout.table.is_ledger() && target.is_ledger())
        });
        let heading = |field: &str| {
            let names =
                general?.columns.get(field).into_iter().flatten().filter_map(|it| {
                    if let Heading::Name(name) = it { Some(name.text.as_str()) } else { None }
                });
            names
                .chain([field])
                .find_map(|name| headers.iter().find(|it| folded(it) == folded(name)))
                .cloned()
        };
        let picked = it.fields.iter().filter_map(|(field, _)| Some(((*field).to_owned(), heading(field)?)));
        picked.collect::<BTreeMap<_, _>>()
    };
    let all = pickable();
    let best = all.iter().rev().filter(|it| !it.picks_lines()).max_by_key(|it| guess(it).len());
    let Some(best) = best else { return String::new() };
    let columns = guess(best);
    let chosen = headers.iter().filter(|it| columns.is_empty() || columns.values().any(|one| one == *it));
    format!(
        "# The file's headings: {}\n# `table` is one of {}; `extends` goes with it.\n{}",
        list(headers),
        TABLES.map(|(table, ..)| table).join(", "),
        best.layout(&columns, &chosen.cloned().collect::<Vec<_>>()),
    )
}

impl Pickable {
    /// Whether its fields are lines of the file, and not columns.
    pub fn picks_lines(&self) -> bool {
        self.table == PROFIT_AND_LOSS
    }

    /// It fits only files that have every one of `required`.
    pub(crate) fn layout(&self, picked: &BTreeMap<String, String>, required: &[String]) -> String {
        let mut text = format!("table = {}\n", Value::from(self.table));
        text.extend(self.base.map(|base| format!("extends = {}\n", Value::from(base))));
        let required = required.iter().filter(|it| !it.contains('|') && !folded(it).is_empty());
        text += &match self.picks_lines() {
            // Its headings are months, which move on.
            true => "\n[rows]\n".to_owned(),
            false => format!("requires = {}\n\n[columns]\n", list(required)),
        };
        for (field, is_needed) in &self.fields {
            text += &match picked.get(*field) {
                Some(heading) => format!("{field} = {}\n", list([heading])),
                None if *is_needed => {
                    format!("# {field} = [\"\"]   # Needed: give its heading, and remove the first #.\n")
                }
                None => format!("{field} = []\n"),
            };
        }
        text
    }
}

fn list<'a>(texts: impl IntoIterator<Item = &'a String>) -> Value {
    Value::Array(texts.into_iter().map(|it| it.replace(char::is_control, " ").into()).collect())
}
