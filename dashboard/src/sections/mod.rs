//! The report's sections: which figures each shows, and in what words.

mod actions;
mod cycle;
mod facility;
mod forecast;
mod inventory;
mod lists;
mod method;
mod payables;
mod receivables;
mod roadmap;

use wco_report::Report;

pub use actions::Action;
pub use forecast::is_known;

use crate::parts::Section;

/// How many rows of a long list are shown.
const TOP: usize = 8;

pub fn all(report: &Report) -> Vec<Section> {
    let sections = [
        Some(cycle::section(report)),
        Some(forecast::section(report)),
        roadmap::section(report),
        actions::section(report),
        Some(receivables::section(report)),
        Some(payables::section(report)),
        Some(inventory::section(report)),
        facility::section(report),
        Some(method::findings(report)),
        Some(method::section(report)),
    ];
    sections.into_iter().flatten().collect()
}
