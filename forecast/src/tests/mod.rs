//! Books as text in, dated cash out. Every expected figure is worked out by hand.
//!
//! Unless a case says otherwise, the books close on Tuesday 31 March 2026 and the forecast ends on
//! Tuesday 30 June. 25 May and 19 June are US bank holidays.

mod backtest;
mod bank;
mod costs;
mod doubts;
mod facility;
mod first_day;
mod future;
mod group;
mod large;
mod learned;
mod open;
mod overrides;
mod properties;
mod routine;
mod schedule;
mod synced;
mod trade;
mod unusual;
mod weeks;

use std::sync::Arc;

use wco_ledger::{Books, Date, Finding, FindingCode, Line, Side};
use wco_report::LedgerBacktest;

use self::trade::day;
use crate::Engine;

/// Each table's name, without `.csv`, and its text.
type Tables<'a> = &'a [(&'a str, &'a str)];

/// Every invoice is paid in full when due, so that a case can be followed by hand.
const PUNCTUAL: &str = "[collection]\ncurrent = [1, 1, 1, 1]";

fn engine(settings: &str, tables: Tables) -> Engine {
    engine_of(books(settings, tables))
}

fn books(settings: &str, tables: Tables) -> Books {
    let usual = [("name", "'Example Mfg'"), ("currency", "'USD'"), ("as_of", "2026-03-31")];
    let unset = usual.iter().filter(|(key, _)| !settings.contains(&format!("{key} =")));
    let company = unset.map(|(key, value)| format!("{key} = {value}\n")).collect::<String>() + settings;
    let names: Vec<_> = tables.iter().map(|(name, _)| format!("{name}.csv")).collect();
    let files = names.iter().zip(tables).map(|(name, (_, text))| (name.as_str(), *text));
    let files: Vec<_> = files.chain([("company.toml", company.as_str())]).collect();
    wco_ingest::parse_text(&files).unwrap_or_else(|error| panic!("{error}"))
}

fn engine_of(books: Books) -> Engine {
    Engine::of(Arc::new(books))
}

/// A line's days with cash, such as `04-10 -500, 04-13 20.5`.
fn dated(engine: &Engine, line: Line) -> String {
    let days = engine.line(line).0.iter().enumerate().filter(|(_, amount)| !amount.is_zero());
    let days = days.map(|(day, amount)| {
        format!("{} {}", &engine.horizon.date(day).to_string()[5..], amount.decimal().normalize())
    });
    days.collect::<Vec<_>>().join(", ")
}

fn total(engine: &Engine, line: Line) -> f64 {
    engine.line(line).total().to_f64()
}

fn has_finding(engine: &Engine, code: FindingCode) -> bool {
    engine.findings().iter().any(|finding| finding.code == code)
}

fn ledger_backtest(books: &Books, side: Side) -> Result<LedgerBacktest, Finding> {
    crate::backtest(books).ledgers[side].take().unwrap()
}

/// A day, a text and an amount.
type BankRow = (Date, String, f64);

/// With a running balance that starts at a million.
fn statement(mut rows: Vec<BankRow>) -> String {
    rows.sort_by_key(|row| row.0);
    let mut balance = 1e6;
    let rows = rows.into_iter().map(|(day, text, amount)| {
        let amount = (amount * 100.0).round() / 100.0;
        balance += amount;
        format!("{day},{text},{amount:.2},{balance:.2}\n")
    });
    format!("Date,Description,Amount,Balance\n{}", rows.collect::<String>())
}

/// Each item that is not a rate for other lines: its name, calendar, state and what the 13 weeks hold of it.
fn listed(engine: &Engine) -> Vec<String> {
    let items = engine.forecast().schedule.into_iter().filter(|it| !it.name.starts_with("Other "));
    items
        .map(|it| {
            format!("{} | {} | {:?} {:.0}", it.name, it.recurrence.words(), it.state, it.in_forecast.to_f64())
        })
        .collect()
}
