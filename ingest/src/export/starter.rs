//! A first layout for a file that no layout fits.

use std::collections::BTreeMap;

use toml::Value;

use super::grid::Grid;
use super::header::HEADER_ROWS;
use super::layout::{self, BUILT_IN, Heading, Rank, Target};
use super::words::folded;
use crate::sheet::{dates, numbers};

/// The tables that a column picker offers.
const TABLES: [&str; 7] =
    ["receivables", "payables", "inventory", "orders", "payments", "usage", "statement"];

/// A table, and the fields that a picker offers for it.
pub struct Pickable {
    pub table: &'static str,
    /// Each with whether it is needed.
    pub fields: Vec<(&'static str, bool)>,
}

pub fn pickable() -> Vec<Pickable> {
    let of = |table: &'static str| {
        let fields = match table {
            "receivables" => "customer* issued* amount* invoice due open_amount paid_on currency terms",
            "payables" => "supplier* issued* amount* invoice due open_amount paid_on currency terms",
            "inventory" => "sku* on_hand* unit_cost value description lead_time_days monthly_demand",
            "orders" => "order* date* open_amount* customer supplier currency",
            "payments" => "invoice* date* amount* customer supplier",
            "usage" => "sku* date* quantity*",
            _ => "date* amount money_in money_out balance text account currency",
        };
        Pickable {
            table,
            fields: fields.split(' ').map(|it| (it.trim_end_matches('*'), it.ends_with('*'))).collect(),
        }
    };
    TABLES.map(of).into()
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
        let heading =
            |field: &str| {
                let names =
                    general?.columns.get(field).into_iter().flatten().filter_map(|it| {
                        if let Heading::Name(name) = it { Some(name.as_str()) } else { None }
                    });
                names
                    .chain([field])
                    .find_map(|name| headers.iter().find(|it| folded(it) == folded(name)))
                    .cloned()
            };
        (
            it.table,
            it.fields
                .iter()
                .filter_map(|(field, _)| Some(((*field).to_owned(), heading(field)?)))
                .collect::<BTreeMap<_, _>>(),
        )
    };
    let (table, columns) =
        pickable().iter().rev().map(guess).max_by_key(|(_, columns)| columns.len()).unwrap_or_default();
    written(table, &columns, headers)
}

/// It fits only files that have every chosen heading.
pub fn written(table: &str, columns: &BTreeMap<String, String>, headers: &[String]) -> String {
    let list = |texts: &mut dyn Iterator<Item = &String>| {
        Value::Array(texts.map(|it| it.replace(char::is_control, " ").into()).collect())
    };
    let base = match table {
        "receivables" | "payables" => "ledger",
        "statement" => "bank",
        other => other,
    };
    let mut text = format!(
        "# The file's headings: {}\n# `table` is one of {}; `extends` goes with it.\ntable = {}\nextends = {}\nrequires = {}\n\n[columns]\n",
        list(&mut headers.iter()),
        TABLES.join(", "),
        Value::from(table),
        Value::from(base),
        list(&mut headers.iter().filter(|it| !it.contains('|')
            && !folded(it).is_empty()
            && (columns.is_empty() || columns.values().any(|chosen| chosen == *it)))),
    );
    let fields = pickable().into_iter().filter(|it| it.table == table).flat_map(|it| it.fields);
    for (field, is_needed) in fields {
        text += &match columns.get(field) {
            Some(heading) => format!("{field} = {}\n", list(&mut [heading].into_iter())),
            None if is_needed => {
                format!("# {field} = [\"\"]   # Needed: give its heading, and remove the first #.\n")
            }
            None => format!("{field} = []\n"),
        };
    }
    text
}
