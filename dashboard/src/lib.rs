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

use askama::Template;
use wco_ledger::words;
use wco_report::{Backtest, Comparison, Report};

pub use server::{serve, welcome_link};
pub use spreadsheet::worklist_csv;

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("the page could not be written: {0}")]
    Page(#[from] askama::Error),
    #[error("the list could not be written: {0}")]
    List(#[from] csv::Error),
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
