//! The board's two pages, after the verdict.

use wco_ledger::words;
use wco_report::{Report, State};

use super::{cycle, facility, forecast};
use crate::parts::{Block, Emphasis, Section, Table};

/// More would not fit the second page.
const MOST_STEPS: usize = 14;

pub fn sections(report: &Report) -> Vec<Section> {
    let covenants = report.liquidity.as_ref().and_then(|it| facility::covenants(report, it));
    let trend = cycle::trend_chart(report).map(|it| Block::Lines(Box::new(it)));
    let position = Section::new("position", "", [forecast::chart(report)].into_iter().chain(covenants));
    [position, Section::new("trend", "", trend), plan(report), decisions(report)]
        .into_iter()
        .filter(|it| !it.is_empty())
        .collect()
}

fn plan(report: &Report) -> Section {
    let roadmap = &report.roadmap;
    let steps: Vec<_> = (1..).zip(report.steps()).collect();
    let table = Table::top("", &steps, MOST_STEPS)
        .class("plan")
        .text("Step", |(number, (_, it))| format!("{number}. {}", it.title))
        .label("Owner", |(_, (_, it))| it.who())
        .label("Due", |(_, (_, it))| words::date(it.due()))
        .label("State", |(_, (_, it))| it.standing())
        .figure("Cash release", |(_, (step, _))| words::whole(step.cash_released))
        .figure("Annual profit", |(_, (_, it))| words::whole(it.annual_profit))
        .figure("One-time gain or cost", |(_, (_, it))| words::whole(it.one_off_profit))
        .emphasis(|(_, (_, it))| if it.is_contested() { Emphasis::Alarm } else { Emphasis::None });
    let target = roadmap.target.iter().map(|it| Block::Lead(it.words(report)));
    Section::new(
        "plan",
        "The plan",
        target.chain([table.block()]).chain(super::roadmap::accepted_since(report)),
    )
}

fn decisions(report: &Report) -> Section {
    let currency = report.currency;
    let is_refused = report.roadmap.rejected.iter().any(|it| it.key == "arrange_funding" && !it.is_undone);
    let funding = report.funding_needed().filter(|_| !is_refused).map(|it| {
        let cheapest = it.sources.iter().find(|source| source.covers == it.amount);
        let how = cheapest.and_then(|source| {
            Some(format!(
                " {} covers it at {} a year.",
                source.kind.label(),
                words::percent(source.yearly_rate?)
            ))
        });
        format!("{}.{}", it.title(currency), how.unwrap_or_default())
    });
    let breaches = report.liquidity.iter().flat_map(|it| &it.covenants).filter(|it| it.breach.is_some());
    let waivers = breaches
        .map(|it| format!("Ask the lender for a waiver or a cure: {}.", it.covenant.label().to_lowercase()));
    let open: Vec<_> = (1..).zip(report.steps()).filter(|(_, (_, it))| it.state != State::Locked).collect();
    let steps = (!open.is_empty()).then(|| {
        let numbers: Vec<_> = open.iter().map(|(number, _)| format!("{number}")).collect();
        let cash = words::money(open.iter().map(|(_, (step, _))| step.cash_released).sum(), currency);
        format!(
            "Accept or reject step{} {}, worth {cash} in cash.",
            if open.len() > 1 { "s" } else { "" },
            words::list(&numbers)
        )
    });
    let again = (!report.why_plan_fails().is_empty())
        .then(|| "Have the plan made again, since it no longer holds.".to_owned());
    let wanted: Vec<_> = funding.into_iter().chain(waivers).chain(again).chain(steps).collect();
    let block = if wanted.is_empty() { Block::Lead("None.".to_owned()) } else { Block::Points("", wanted) };
    Section::new("decisions", "Decisions wanted", [block])
}
