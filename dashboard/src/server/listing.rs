//! A long list, searched and sorted, for a page, a program or a spreadsheet.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wco_ledger::{Currency, Date, Money, words};
use wco_orchestrator::Fault;

use super::failure::Failure;
use crate::parts::Traced;
use crate::{RenderError, spreadsheet};

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Selection {
    /// Any part of any text in a row, in either case and with or without accents.
    #[serde(default)]
    pub q: String,
    /// A column's key, with `-` before it for the largest first.
    #[serde(default)]
    pub sort: String,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize)]
#[serde(untagged)]
pub enum Datum<'a> {
    Text(&'a str),
    Money(Money),
    Count(u64),
    Number(f64),
    Share(f64),
    Date(Date),
    Missing,
}

pub struct Column<T> {
    pub head: Head,
    pub datum: for<'a> fn(&'a T) -> Datum<'a>,
    /// The id of the fact that explains it.
    pub fact: fn(&T) -> Option<String>,
}

#[derive(Clone, Copy)]
pub struct Head {
    pub key: &'static str,
    pub label: &'static str,
    pub class: &'static str,
    /// The page that each name in it opens.
    pub page: Option<&'static str>,
}

/// The rows that were asked for.
pub struct Selected<'a> {
    pub heads: Vec<Head>,
    pub rows: Vec<Vec<(Datum<'a>, Option<String>)>>,
    /// Of all that match.
    pub count: usize,
}

pub fn select<'a, T>(
    items: &'a [T],
    columns: &[Column<T>],
    selection: &Selection,
    skip: usize,
    most: usize,
) -> Result<Selected<'a>, Failure> {
    let plain = |text: &str| deunicode::deunicode(text).to_lowercase();
    let wanted = plain(selection.q.trim());
    let holds = |datum| matches!(datum, Datum::Text(text) if plain(text).contains(&wanted));
    let mut found: Vec<_> = items
        .iter()
        .filter(|item| wanted.is_empty() || columns.iter().any(|it| holds((it.datum)(item))))
        .collect();
    if !selection.sort.is_empty() {
        let key = selection.sort.trim_start_matches('-');
        let keys = || columns.iter().map(|it| it.head.key).collect::<Vec<_>>().join(", ");
        let column = columns.iter().find(|it| it.head.key == key);
        let column =
            column.ok_or_else(|| Failure::new(Fault::Invalid, format!("This list sorts by {}.", keys())))?;
        let mut keyed: Vec<_> = found.into_iter().map(|item| ((column.datum)(item), item)).collect();
        keyed.sort_by(|(one, _), (other, _)| order(*one, *other, key != selection.sort));
        found = keyed.into_iter().map(|(_, item)| item).collect();
    }
    let row = |item: &&'a T| columns.iter().map(|it| ((it.datum)(item), (it.fact)(item))).collect();
    Ok(Selected {
        heads: columns.iter().map(|it| it.head).collect(),
        rows: found.iter().skip(skip).take(most).map(row).collect(),
        count: found.len(),
    })
}

/// What is missing comes last either way.
fn order(one: Datum, other: Datum, is_reversed: bool) -> Ordering {
    let order = match (one, other) {
        (Datum::Missing, _) | (_, Datum::Missing) => {
            return (one == Datum::Missing).cmp(&(other == Datum::Missing));
        }
        (Datum::Text(one), Datum::Text(other)) => {
            one.bytes().map(|it| it.to_ascii_lowercase()).cmp(other.bytes().map(|it| it.to_ascii_lowercase()))
        }
        _ => one.partial_cmp(&other).unwrap_or(Ordering::Equal),
    };
    if is_reversed { order.reverse() } else { order }
}

impl Selected<'_> {
    pub fn objects(&self) -> Vec<Value> {
        let object = |row: &Vec<(Datum, _)>| {
            self.heads
                .iter()
                .zip(row)
                .map(|(head, (datum, _))| (head.key, serde_json::json!(datum)))
                .collect()
        };
        self.rows.iter().map(object).collect()
    }

    pub fn csv(&self) -> Result<String, RenderError> {
        let cell = |(datum, _): &(Datum, _)| match *datum {
            Datum::Text(text) => wco_ledger::words::cell(text),
            Datum::Money(amount) => amount.to_string(),
            Datum::Count(count) => count.to_string(),
            Datum::Number(number) | Datum::Share(number) => number.to_string(),
            Datum::Date(date) => date.to_string(),
            Datum::Missing => String::new(),
        };
        let heads = self.heads.iter().map(|head| head.label.to_owned()).collect();
        spreadsheet::csv(
            [heads].into_iter().chain(self.rows.iter().map(|row| row.iter().map(cell).collect())),
        )
    }

    pub fn cells(&self, currency: Currency) -> Vec<Vec<Traced>> {
        let cell = |((datum, fact), head): (&(Datum, Option<String>), &Head)| {
            let text = match *datum {
                Datum::Text(text) => text.to_owned(),
                Datum::Money(amount) => words::cents(amount, currency),
                Datum::Count(count) => words::number(count as f64, 0),
                Datum::Number(number) => words::tenths(number),
                Datum::Share(share) => format!("{}%", words::tenths(share * 100.0)),
                Datum::Date(date) => words::date(date),
                Datum::Missing => return Traced::plain("—"),
            };
            head.page
                .map_or_else(|| Traced::fact(text.clone(), fact.clone()), |path| Traced::party(path, &text))
        };
        self.rows.iter().map(|row| row.iter().zip(&self.heads).map(cell).collect()).collect()
    }
}
