//! A seeded, fictional manufacturer: a pump maker with two years of history and a cash squeeze ahead.
//!
//! The books are the same bytes on every machine. So floats are only added, subtracted, multiplied,
//! divided, rooted and rounded, which IEEE 754 defines exactly.

mod bank;
mod catalog;
mod company;
mod customers;
mod dice;
mod financials;
mod names;
mod routine;
mod stock;
mod suppliers;
mod table;
#[cfg(test)]
mod tests;
mod timeline;
mod trade;
mod troubled;

use wco_ledger::SourceFile;

use bank::Bank;
use financials::Financials;
use names::Names;
use timeline::Timeline;
pub use troubled::{Trouble, Troubled, troubled};

/// How many earlier weeks [`books_before`] can give.
pub const WEEKS_OF_HISTORY: usize = 5;

/// Its treasury policy.
pub const POLICY: &str = include_str!("policy.toml");

pub const NAME: &str = "Quillmere Pump Works";

/// `company.toml` and the tables, as a user would supply them.
pub fn books() -> Vec<SourceFile> {
    books_before(0)
}

/// The same ledgers, dated some weeks earlier, with the statements up to that day. Stock stays as it is today.
pub fn books_before(weeks: usize) -> Vec<SourceFile> {
    let (timeline, mut names) = (Timeline::new(), Names::new());
    let sales = customers::sales(&timeline, &mut names);
    let suppliers = suppliers::suppliers(&mut names);
    let purchases = suppliers::purchases(&timeline, &suppliers);
    let stock = stock::stock(&timeline, &suppliers);
    let bank = Bank::new(&timeline, &sales, &purchases);
    let financials = Financials::new(&timeline, &sales, &purchases, &stock);
    let as_of = timeline.as_of - 7 * weeks as i32;
    vec![
        company::settings(as_of),
        table::receivables(&sales),
        table::payables(&purchases),
        table::payments(&sales, &purchases),
        table::inventory(&stock),
        table::usage(&stock),
        financials.table(),
        financials.profit_and_loss(),
        bank.statement(as_of),
        company::accounts(bank.balances(as_of)),
        company::schedule(),
        table::orders(&sales, &purchases),
    ]
}
