//! The server, and the HTML report: one file with no script, which loads nothing. Both show a [`Report`] and
//! compute no finance.
//!
//! Text reaches the page only through askama's escaping: just the templates themselves are marked safe.

mod charts;
mod page;
mod parts;
mod sections;
mod server;
mod spreadsheet;
#[cfg(test)]
mod tests;
mod verdict;
mod workbook;

use askama::Template;
use wco_ledger::words;
use wco_report::treasury::{AuditEntry, Plan};
use wco_report::{Backtest, Comparison, Report, Review};

pub use parts::Plain;
pub use sections::treasury::citation as citation_words;
pub use server::{serve, welcome_link};
pub use spreadsheet::worklist_csv;
pub use workbook::Reader;

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("the page could not be written: {0}")]
    Page(#[from] askama::Error),
    #[error("the list could not be written: {0}")]
    List(#[from] csv::Error),
    #[error("the workbook could not be written: {0}")]
    Workbook(#[from] rust_xlsxwriter::XlsxError),
}

pub fn html_report(report: &Report) -> Result<String, RenderError> {
    Ok(page::Page::new(report).render()?)
}

pub fn html_backtest(backtest: &Backtest) -> Result<String, RenderError> {
    let Backtest { ref company, as_of, currency, .. } = *backtest;
    let sections = sections::backtest(backtest);
    Ok(page::Study { kind: "Backtest", company, date: words::date(as_of), currency, sections }.render()?)
}

pub fn html_comparison(comparison: &Comparison) -> Result<String, RenderError> {
    let Comparison { ref company, as_of, currency, .. } = *comparison;
    let sections = sections::comparison(comparison);
    Ok(page::Study { kind: "Scenarios", company, date: words::date(as_of), currency, sections }.render()?)
}

/// As an xlsx file.
pub fn workbook(
    report: &Report,
    sendable: &wco_orchestrator::Sendable,
    reader: Reader,
) -> Result<Vec<u8>, RenderError> {
    Ok(workbook::workbook(report, sendable, reader)?)
}

/// `most` is how many items are listed under each line.
pub fn plain_review(review: &Review, most: usize) -> Vec<Plain> {
    let all =
        sections::variance::sections(review, most).into_iter().chain(sections::results::sections(review));
    all.flat_map(|it| it.plain()).collect()
}

pub fn plain_liquidity(report: &Report) -> Vec<Plain> {
    [sections::facility::section(report), sections::group::section(report)]
        .iter()
        .flatten()
        .flat_map(|it| it.plain())
        .collect()
}

pub fn plain_reconciliation(report: &Report) -> Vec<Plain> {
    sections::reconciliation::section(report).iter().flat_map(|it| it.plain()).collect()
}

pub fn plain_closing_backtest(backtest: &Backtest) -> Vec<Plain> {
    sections::closing_backtest(backtest).iter().flat_map(|it| it.plain()).collect()
}

/// With `has_days`, each account's days too.
pub fn plain_plan(plan: &Plan, has_days: bool) -> Vec<Plain> {
    use sections::treasury::{claims, days, positions, proposals, verdict};
    let all = [verdict(plan), proposals(plan), positions(plan)]
        .into_iter()
        .chain(has_days.then(|| days(plan)))
        .chain([claims(plan)]);
    all.filter(|it| !it.is_empty()).flat_map(|it| it.plain()).collect()
}

pub fn plain_log(entries: &[AuditEntry], most: usize) -> Vec<Plain> {
    sections::treasury::log(entries, most).plain()
}
