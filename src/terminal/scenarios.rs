//! Scenarios, a row each.

use wco_ledger::{Currency, Level, words};
use wco_report::{Comparison, Report, ScenarioOutcome};

use super::{MISSING, Page, Tone};

pub fn comparison(comparison: &Comparison) -> Page {
    let mut page = Page::default();
    page.title(&format!("{} at {}", comparison.company, words::date(comparison.as_of)));
    page.aside(&format!(
        "Over 13 weeks, before any roadmap step. The minimum is {}.",
        words::money(comparison.minimum_cash, comparison.currency)
    ));
    page.gap();
    table(&mut page, comparison.outcomes().map(|it| (it.name.clone(), it)), comparison.currency);
    for scenario in &comparison.scenarios {
        page.heading(&scenario.name);
        changes(&mut page, scenario);
    }
    page.gap();
    for finding in comparison.findings.iter().filter(|finding| finding.level != Level::Info) {
        page.item(Tone::Caution, "- ", &finding.message);
    }
    page
}

/// Without accounts there is no low point to move.
pub fn downside(page: &mut Page, report: &Report) {
    if report.downside.iter().any(|case| case.lowest.is_some()) {
        page.heading("If things go wrong, before the roadmap");
        table(page, report.downside.iter().map(|it| (it.changes.join(". "), it)), report.currency);
    }
}

pub fn changes(page: &mut Page, scenario: &ScenarioOutcome) {
    scenario.changes.iter().for_each(|change| page.item(Tone::Plain, "  - ", change));
}

fn table<'a>(
    page: &mut Page,
    outcomes: impl Iterator<Item = (String, &'a ScenarioOutcome)>,
    currency: Currency,
) {
    let row = |(label, it): (String, &ScenarioOutcome)| {
        let cells = [
            Some(label),
            it.ccc.map(words::tenths),
            Some(words::money(it.net, currency)),
            it.lowest.map(|lowest| words::money(lowest.cash, currency)),
            it.lowest.map(|lowest| words::day_and_month(lowest.date)),
            it.breach_in_words(),
        ];
        cells.map(|cell| cell.unwrap_or(MISSING.to_owned())).into()
    };
    page.table(&["~", ">CCC", ">Net flow", ">Lowest cash", ">On", ">Under from"], outcomes.map(row));
}
