//! The HTML report: one file with no script, which loads nothing. It shows a [`Report`] and computes no
//! finance.
//!
//! Text reaches the page only through askama's escaping: just the templates themselves are marked safe.

mod charts;
mod page;
mod parts;
mod sections;
#[cfg(test)]
mod tests;
mod verdict;

use askama::Template;
use wco_report::{Backtest, Report};

#[derive(Debug, thiserror::Error)]
#[error("the HTML report could not be written: {0}")]
pub struct RenderError(#[from] askama::Error);

pub fn html_report(report: &Report) -> Result<String, RenderError> {
    Ok(page::Page::new(report).render()?)
}

pub fn html_backtest(backtest: &Backtest) -> Result<String, RenderError> {
    Ok(page::BacktestPage::new(backtest).render()?)
}
