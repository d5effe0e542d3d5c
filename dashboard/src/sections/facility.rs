//! The revolver.

use wco_ledger::{Money, words};
use wco_report::Report;

use crate::parts::{Block, Figure, Figures, Section};

pub fn section(report: &Report) -> Option<Section> {
    let facility = report.facility.as_ref()?;
    let money = |amount| words::money(amount, report.currency);
    let overdrawn = facility.availability.is_some_and(Money::is_negative);
    let meaning = if overdrawn { "More is drawn than is allowed" } else { "Within limit and base" };
    let figures = Figures(vec![
        Figure::known("Limit", money(facility.limit)).fact("facility.limit"),
        Figure::new("Borrowing base", facility.borrowing_base.map(money), "Needs receivables and inventory")
            .fact("facility.borrowing_base")
            .note(facility.eligible_receivables.map(|it| format!("Eligible receivables {}", money(it)))),
        Figure::known("Drawn", money(facility.drawn)).fact("facility.drawn"),
        Figure::new("Available", facility.availability.map(money), "Needs the borrowing base")
            .fact("facility.availability")
            .note(meaning.to_owned())
            .alarm(overdrawn),
    ]);
    Some(Section::new("facility", "Credit facility", [Block::Figures(figures)]))
}
