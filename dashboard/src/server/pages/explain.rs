//! One figure: its formula, what it rests on, and its rows.

use askama::Template;
use axum::extract::Query;
use serde::Deserialize;
use wco_ledger::{Currency, Value, words};
use wco_report::RowSet;

use super::pager::{Pager, Position, ROWS};
use super::{Frame, Shown, Which};
use crate::parts::{Emphasis, Table};
use crate::server::guard::Visitor;

const INPUTS: usize = 40;

#[derive(Deserialize)]
pub struct Asked {
    fact: String,
}

#[derive(Template)]
#[template(path = "app/explain.html")]
struct Explained {
    label: String,
    value: String,
    method: String,
    tables: Vec<Table>,
    pager: Pager,
}

pub async fn page(
    visitor: Visitor,
    Query(which): Query<Which>,
    Query(Asked { fact }): Query<Asked>,
    Query(position): Query<Position>,
) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Figure", &visitor).await };
    let found = run.explain(&fact, position.skip(), ROWS).await?;
    let exact = |value: Value| match value {
        Value::Money(amount) => words::exact_money(amount, found.currency),
        _ => value.words(found.currency),
    };
    let inputs = Table::top("It rests on", &found.inputs, INPUTS)
        .text("Figure", |it| it.label.as_str())
        .text("Formula", |it| it.method.as_str())
        .figure("Value", |it| exact(it.value))
        .facts(|it| Some(it.id.to_string()));
    let longest = found.rows.iter().map(|rows| rows.count).max().unwrap_or_default();
    let page = Explained {
        label: found.fact.label.clone(),
        value: exact(found.fact.value),
        method: found.fact.method.clone(),
        tables: [inputs.table()]
            .into_iter()
            .chain(found.rows.iter().map(|it| table(it, found.currency)))
            .filter(|it| !it.is_empty())
            .collect(),
        pager: position.pager(longest, true, "/explain", &[("run", &found.run.to_string()), ("fact", &fact)]),
    };
    Frame { title: "Figure", visitor: &visitor, which: &which, run: Some(&run) }.show(&page).await
}

fn table(set: &RowSet, currency: Currency) -> Table {
    let total = set.total.filter(|_| !set.rows.is_empty()).map(|total| {
        let mut row = vec![String::new(); set.columns.len().saturating_sub(2)];
        row.insert(0, format!("Total of {}", words::count(set.count, "row")));
        row.push(words::cents(total, currency));
        row
    });
    let rows: Vec<_> = set
        .rows
        .iter()
        .map(|row| (row, Emphasis::None))
        .chain(total.iter().map(|row| (row, Emphasis::Total)))
        .collect();
    let mut table = Table::of(set.title.as_str(), &rows);
    for (at, head) in set.columns.iter().enumerate() {
        let cell = |(row, _): &(&Vec<String>, _)| row.get(at).cloned().unwrap_or_default();
        let is_figure = set
            .rows
            .iter()
            .filter_map(|row| row.get(at))
            .all(|text| text.chars().all(|it| it.is_ascii_digit() || "-−,.%".contains(it)));
        table = if is_figure { table.figure(head, cell) } else { table.text(head, cell) };
    }
    table.emphasis(|(_, emphasis)| *emphasis).table()
}
