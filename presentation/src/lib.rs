//! A report's sections, each built once and rendered for the terminal, the pages and print. It computes no finance.
//!
//! Text reaches a page only through askama's escaping: just the templates themselves are marked safe.

pub mod charts;
mod letters;
mod page;
pub mod parts;
pub mod sections;
pub mod spreadsheet;
mod terminal;
#[cfg(test)]
mod tests;
mod verdict;
mod workbook;

use askama::Template;
use wco_ledger::words;
use wco_report::treasury::{AuditEntry, Plan};
use wco_report::{Backtest, Comparison, Letter, Report, Review, Sendable};

pub use letters::LetterSheet;
pub use page::adviser;
pub use parts::Plain;
pub use sections::treasury::citation as citation_words;
pub use spreadsheet::{scenarios_csv, worklist_csv};
pub use terminal::{plain_report, plain_roadmap};
pub use verdict::{Alarm, Verdict, alarms};
pub use workbook::Reader;

/// What the printed files and the pages share.
pub const STYLES: &str = concat!(
    include_str!("../templates/base.css"),
    include_str!("../templates/charts/charts.css"),
    include_str!("../templates/report.css"),
);

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("the page could not be written: {0}")]
    Page(#[from] askama::Error),
    #[error("the list could not be written: {0}")]
    List(#[from] csv::Error),
    #[error("the workbook could not be written: {0}")]
    Workbook(#[from] rust_xlsxwriter::XlsxError),
}

/// Two printed pages.
pub fn html_board(report: &Report) -> Result<String, RenderError> {
    Ok(page::Page::board(report).render()?)
}

/// A printed page each.
pub fn html_letters(title: &str, letters: &[Letter]) -> Result<String, RenderError> {
    Ok(letters::Printed { title, letters }.render()?)
}

/// The board pack's appendix, as one file with no script.
pub fn html_report(report: &Report) -> Result<String, RenderError> {
    Ok(page::Page::appendix(report).render()?)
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
pub fn workbook(sendable: &Sendable, reader: Reader) -> Result<Vec<u8>, RenderError> {
    Ok(workbook::workbook(&sendable.report, sendable, reader)?)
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

pub fn plain_comparison(comparison: &Comparison) -> Vec<Plain> {
    sections::comparison(comparison).iter().flat_map(|it| it.plain()).collect()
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
