//! The 13-week forecast: the chart, the grid and the weeks at risk.

use wco_ledger::{Line, Side, words};
use wco_report::{Report, RiskWeek};

use super::grid;
use crate::charts::CashChart;
use crate::parts::{Block, Cell, Section, Table};

/// Paper has no room for the weeks just past.
pub fn section(report: &Report) -> Section {
    let blocks = [Some(chart(report)), grid::table(report, false), Some(risk_weeks(report))];
    Section::new("forecast", "13-week forecast", blocks.into_iter().flatten())
}

pub fn on_screen(report: &Report) -> Section {
    let blocks = [grid::table(report, true), Some(chart(report)), Some(risk_weeks(report))];
    Section::new("forecast", "", blocks.into_iter().flatten())
}

pub fn chart(report: &Report) -> Block {
    let has_flows = report.forecast.weeks.iter().flat_map(|week| week.lines.values()).any(|it| !it.is_zero());
    match CashChart::new(report) {
        Some(chart) => Block::Chart(Box::new(chart)),
        None if has_flows => Block::Missing("Without bank balances there is no cash to draw, only flows."),
        None => Block::Missing("The books hold no balances and no expected receipts or payments."),
    }
}

pub fn risks(report: &Report) -> Option<Section> {
    Some(Section::new("risks", "Cash over 13 weeks", [risk_weeks(report)])).filter(|it| !it.is_empty())
}

/// What the forecast rests on, in a sentence each.
pub fn basis(report: &Report) -> Section {
    let forecast = &report.forecast;
    let costs = forecast.checked_against.map(|it| format!("Costs are checked against {}.", it.words()));
    let timing = forecast.timing.iter().map(|it| {
        format!("{}: {}", if it.side == Side::Receivable { "Invoices" } else { "Bills" }, it.summary())
    });
    let points: Vec<_> = costs.into_iter().chain(timing).collect();
    Section::new("basis", "", (!points.is_empty()).then_some(Block::Points("The forecast rests on", points)))
}

/// The report holds zeros for a line with no source. Only a ledger that was read shows them to be true.
pub fn is_known(report: &Report, line: Line) -> bool {
    let has_ledger = match line {
        Line::OpenReceivables => report.receivables.balance.is_some(),
        Line::OpenPayables => report.payables.balance.is_some(),
        Line::FutureSales | Line::FuturePurchases | Line::Scheduled => false,
    };
    has_ledger
        || report.forecast.weeks.iter().any(|week| week.lines.get(&line).is_some_and(|it| !it.is_zero()))
}

fn risk_weeks(report: &Report) -> Block {
    let causes = |risk: &RiskWeek| {
        let causes = risk
            .causes
            .iter()
            .map(|it| format!("{} {}", it.what, words::money(it.amount.abs(), report.currency)));
        let causes = causes.collect::<Vec<_>>().join("; ");
        if risk.carried_over {
            Cell::Noted(causes, "The week began under the minimum".to_owned())
        } else {
            causes.into()
        }
    };
    let remains = |risk: &RiskWeek| match report.roadmap.risk_weeks.contains(&risk.week) {
        _ if report.roadmap.steps.is_empty() => "",
        true => "Still short",
        false if !report.forecast.is_whole() => "Unchecked",
        false => "Cleared",
    };
    Table::of("Weeks at risk", &report.forecast.risk_weeks)
        .class("risks")
        .label("Week, low day", |risk| {
            Cell::Noted(risk.week.to_string(), words::day_and_month(risk.lowest.date))
        })
        .figure("Lowest cash", |risk| words::whole(risk.lowest.cash))
        .figure("Shortfall", |risk| words::whole(risk.shortfall))
        .text("Largest payments in the seven days to the low", causes)
        .label("With roadmap", remains)
        .block()
}
