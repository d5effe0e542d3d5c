//! The cash that must be found, and what each source would charge.

use wco_ledger::words;
use wco_report::Report;

use crate::parts::{Block, Section, Table};

pub fn section(report: &Report) -> Option<Section> {
    let funding = report.funding_needed()?;
    let has_unpriced = funding.sources.iter().any(|it| it.yearly_rate.is_none());
    let sources = Table::of("Sources, the cheapest first", &funding.sources)
        .text("Source", |it| it.kind.label())
        .figure("Can cover", |it| words::whole(it.covers))
        .figure("Rate a year, with fees", |it| it.yearly_rate.map(words::percent))
        .figure("Annual cost", |it| it.annual_cost.map(words::whole))
        .note("The cost is for a whole year, so that they compare. A shorter need costs less.".to_owned())
        .note(has_unpriced.then(|| "A dash means that the settings hold no quote for it.".to_owned()))
        .note(report.facility.as_ref().map(|_| {
            "Invoices that a factor buys leave the borrowing base, and need the lender’s consent.".to_owned()
        }));
    let lead = format!("{}. {}", funding.title(report.currency), funding.words(report.currency));
    Some(Section::new("funding", "Funding", [Block::Lead(lead), sources.block()]))
}
