//! Scenarios side by side: a report's downside cases, or a comparison.

use wco_ledger::{Money, words};
use wco_report::{Comparison, Report, ScenarioOutcome};

use super::method;
use crate::charts::ScenarioChart;
use crate::parts::{Block, Cell, Emphasis, Section, Table};

pub fn downside(report: &Report) -> Option<Section> {
    let cases: Vec<_> = report.downside.iter().collect();
    (!cases.is_empty()).then(|| {
        Section::new("downside", "If things go wrong", [table(&cases, report.forecast.minimum_cash)])
    })
}

pub fn saved(report: &Report) -> Option<Section> {
    (!report.scenarios.is_empty())
        .then(|| side_by_side(&report.comparison()).titled("saved", "Saved scenarios"))
}

pub fn comparison(comparison: &Comparison) -> Vec<Section> {
    vec![side_by_side(comparison), method::findings(&comparison.findings)]
}

pub fn side_by_side(comparison: &Comparison) -> Section {
    let missing = Block::Missing("Without bank balances there is nothing to draw.");
    let chart = ScenarioChart::new(comparison).map_or(missing, |chart| Block::Scenarios(Box::new(chart)));
    let table = table(&comparison.outcomes().collect::<Vec<_>>(), comparison.minimum_cash);
    Section::new("scenarios", "Side by side", [chart, table])
}

fn table(outcomes: &[&ScenarioOutcome], minimum: Money) -> Block {
    Table::of("", outcomes)
        .class("scenarios")
        .text("Case", |it| Cell::Noted(it.name.clone(), it.changes.join(". ")))
        .figure("CCC", |it| it.ccc.map(words::tenths))
        .figure("Net flow", |it| words::whole(it.net))
        .figure("Lowest cash", |it| it.lowest.map(|lowest| words::whole(lowest.cash)))
        .figure("On", |it| it.lowest.map(|lowest| words::day_and_month(lowest.date)))
        .figure("Under the minimum from", |it| it.breach_in_words())
        .emphasis(|it| if it.first_breach.is_some() { Emphasis::Alarm } else { Emphasis::None })
        .note(format!("Over 13 weeks, before any roadmap step, against a minimum of {}. CCC is where the cycle would settle.", words::whole(minimum)))
        .dash("the books cannot give that figure")
        .block()
}
