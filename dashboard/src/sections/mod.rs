//! The report's sections: which figures each shows, and in what words.

mod actions;
mod backtest;
mod cycle;
mod facility;
mod forecast;
mod governance;
mod inventory;
mod lists;
mod method;
mod payables;
mod plan;
mod receivables;
mod roadmap;
mod scenarios;
mod timing;

use wco_report::Report;

pub use actions::Action;
pub use backtest::sections as backtest;
pub use forecast::is_known;
pub use scenarios::comparison;

use crate::parts::Section;

/// How many rows of a long list are shown.
const TOP: usize = 8;

pub fn all(report: &Report) -> Vec<Section> {
    let sections = [
        Some(cycle::section(report)),
        Some(forecast::section(report)),
        scenarios::downside(report),
        roadmap::section(report),
        actions::section(report),
        Some(receivables::section(report)),
        Some(payables::section(report)),
        Some(inventory::section(report)),
        facility::section(report),
        timing::section(report),
    ];
    let replayed = report.backtest.iter().flat_map(backtest);
    sections
        .into_iter()
        .flatten()
        .chain(replayed)
        .chain([method::findings(&report.findings), method::section(report)])
        .collect()
}
