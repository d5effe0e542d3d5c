//! Whether a file is what its layout takes it for.

use wco_ledger::words;

use super::ask::{Asker, Topic};
use super::grid::Grid;
use super::header::{HEADER_ROWS, Header};
use super::layout::{Rank, Target};
use super::values::Values;
use super::words::{has_word, holds, is_bucket};
use crate::field::{Field, Holds};
use crate::log::Log;
use crate::text::quoted;

const JOURNALS: [&str; 11] = [
    "General ledger",
    "General ledger entries",
    "G/L entries",
    "GL detail",
    "Nominal ledger",
    "Nominal activity",
    "Trial balance",
    "Transaction detail by account",
    "Transaction list by date",
    "Journal report",
    "Hauptbuch",
];
const NOT_INVOICED: &str = "quote quotes quotation quotations estimate estimates proforma proformas forma order orders opportunities";
const INVOICED: &str = "invoice invoices bill bills receivable receivables payable payables debtors creditors aging ageing ar ap";
/// A layout must use one column in this many, if it finds only the columns that it cannot do without.
const COLUMNS_FOR_EACH_USED: usize = 3;
pub const SUMMARY: &str =
    "it is an aging summary, which has no invoices or dates; export the Aging Detail report instead";
pub const ANSWERED: &str = "answers.toml says to leave it out";

/// Why a file that no layout fits is of no use, if it is an aging summary.
pub fn summary_advice(grid: &Grid) -> Option<String> {
    let is_summary = grid.lines.iter().take(HEADER_ROWS).any(|line| {
        let buckets = line.filled().filter(|(_, cell)| {
            is_bucket(cell) && crate::sheet::numbers::read(cell).is_none_or(|_| cell.contains('-'))
        });
        let is_figures = line.filled().any(|(_, cell)| cell.contains(['.', '/']));
        buckets.count() > 2
            && !is_figures
            && !line.filled().any(|(_, cell)| has_word(cell, "date datum") && !has_word(cell, "last"))
    });
    is_summary.then(|| SUMMARY.to_owned())
}

/// The error says why the file is not used.
pub fn check(header: &Header<'_>, values: &Values, asker: &Asker<'_>, log: &mut Log) -> Result<(), String> {
    let layout = header.layout;
    let labels = || header.titles().chain(header.names());
    if layout.rank == Rank::Own || layout.table == Target::ProfitAndLoss || header.is_named_for_its_table() {
        return Ok(());
    }
    let is_called = |words| labels().any(|label| holds(label, words));
    // Banks use this name too, but give no source for each row.
    let is_xeros =
        is_called("Account transactions") && header.unused().any(|(_, heading)| heading == "Source");
    let has_journals = header.unused().any(|(_, heading)| has_word(heading, "journal"))
        && [Field::Account, Field::MoneyIn, Field::MoneyOut].into_iter().all(|field| header.has(field));
    let is_journal = is_xeros || has_journals || JOURNALS.into_iter().any(is_called);
    if is_journal
        && !header.has(Field::Due)
        && (layout.table.is_ledger() || layout.table == Target::Statement)
    {
        return Err("it is a general ledger, which does not show what is open; export the Aging Detail report instead".to_owned());
    }
    let says = |list| labels().any(|label| has_word(label, list));
    let count = header.line().filled().count();
    let used = count - header.unused().count();
    let is_bare = header.places.len() <= layout.table.needs().len() && layout.rank == Rank::General;
    let doubt = if layout.table.is_ledger()
        && says(NOT_INVOICED)
        && !says(INVOICED)
        && !has_word(header.heading(Field::Issued), INVOICED)
    {
        "its name or title speaks of quotes or orders".to_owned()
    } else if is_bare && used * COLUMNS_FOR_EACH_USED < count && !says(header.kind()) {
        format!("that explains only {used} of its {}", words::count(count, "column"))
    } else {
        return Ok(());
    };
    let headings: Vec<_> = header.line().filled().map(|(_, cell)| cell).collect();
    let read: Vec<_> = header.places.keys().map(|field| quoted(header.heading(*field))).collect();
    let text = format!("Is this {}? It has {}, but {doubt}.", header.kind(), words::list(&read));
    let amount = header
        .places
        .keys()
        .find(|field| field.holds() == Holds::Money)
        .and_then(|field| header.column(*field));
    let stake = amount.map(|place| header.body().iter().filter_map(|line| values.amount(line, place)).sum());
    let label = format!("Read it as {}", header.kind());
    let offers = [("read", label.as_str(), true), ("unused", "Leave the file out", false)];
    match asker.ask(Topic::Fit(&headings.join(" ")), text, stake, &offers, log) {
        Some(false) => Err(ANSWERED.to_owned()),
        _ => Ok(()),
    }
}
