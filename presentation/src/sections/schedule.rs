//! The cash outside the ledgers that the forecast holds.

use wco_ledger::words;
use wco_report::Report;

use crate::parts::{Cell, Section, Table};

const LISTED: usize = 20;

pub fn section(report: &Report) -> Option<Section> {
    let items: Vec<_> = report.forecast.schedule.iter().filter(|it| !it.in_forecast.is_zero()).collect();
    let table = Table::top("Outside the ledgers", &items, LISTED)
        .text("Item", |it| Cell::Noted(it.name.clone(), it.category.clone().unwrap_or_default()))
        .text("When", |it| it.recurrence.words())
        .figure("Amount", |it| words::whole(it.amount))
        .figure("In 13 weeks", |it| words::whole(it.in_forecast))
        .label("From", |it| it.source.label());
    (!items.is_empty()).then(|| Section::new("schedule", "Schedule", [table.block()]))
}
