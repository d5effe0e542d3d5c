//! The report's sections: which figures each shows, and in what words.

mod actions;
mod backtest;
pub mod board;
pub mod cycle;
pub mod facility;
pub mod forecast;
pub mod funding;
mod governance;
pub mod grid;
pub mod group;
pub mod inventory;
pub mod lists;
pub mod method;
pub mod payables;
mod plan;
pub mod receivables;
pub mod reconciliation;
pub mod results;
pub mod roadmap;
pub mod scenarios;
mod schedule;
pub mod second_look;
pub mod timing;
pub mod treasury;
pub mod variance;

use wco_report::Report;

pub use actions::Action;
pub use backtest::{closing as closing_backtest, sections as backtest};
pub use forecast::is_known;
pub use scenarios::comparison;

use crate::parts::Section;

/// How many rows of a long list are shown.
const TOP: usize = 8;

/// A page that lists every party or item leaves out the section's own short lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Lists {
    Shown,
    Omitted,
}

pub fn all(report: &Report) -> Vec<Section> {
    let sections = [
        funding::section(report),
        second_look::questions(report),
        Some(cycle::section(report)),
        cycle::trend(report),
        Some(forecast::section(report)),
        reconciliation::section(report),
        scenarios::downside(report),
        scenarios::saved(report),
        roadmap::section(report),
        actions::section(report),
        roadmap::decisions(report),
        Some(receivables::section(report, Lists::Shown)),
        Some(payables::section(report, Lists::Shown)),
        Some(inventory::section(report, Lists::Shown)),
        facility::section(report),
        group::section(report),
        schedule::section(report),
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
