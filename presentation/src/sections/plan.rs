//! How the roadmap ramps up, and how it compares with each specialist's own best.

use wco_ledger::{Money, words};
use wco_report::{Report, Solo};

use crate::parts::{Block, Cell, Emphasis, Table};

pub fn milestones(report: &Report, by_step: bool) -> Option<Block> {
    let (milestones, steps) = (&report.roadmap.milestones, Vec::from_iter((1..).zip(report.steps())));
    milestones.first()?;
    let has_days = milestones.iter().any(|it| it.ccc.is_some());
    let rows: Vec<_> =
        (if by_step { 0 } else { steps.len() }..steps.len() + 1 + usize::from(has_days)).collect();
    let mut table =
        Table::of("Cash added, as the steps ramp up", &rows).text("Step", |&row| match steps.get(row) {
            Some((number, (_, advice))) => Cell::Action(*number, advice.title.clone()),
            None => Cell::from(if row == steps.len() { "Every step" } else { "The cycle by then, in days" }),
        });
    for (at, milestone) in milestones.iter().enumerate() {
        table = table.figure(&milestone.label(), |&row| match steps.get(row) {
            Some((_, (step, _))) => step.milestone_cash.get(at).copied().map(words::whole),
            None if row == steps.len() => Some(words::whole(milestone.cash)),
            None => milestone.ccc.map(words::tenths),
        });
    }
    let emphasis = |&row: &usize| if row < steps.len() { Emphasis::None } else { Emphasis::Total };
    Some(table.emphasis(emphasis).block())
}

pub fn alone(report: &Report) -> Option<Block> {
    let roadmap = &report.roadmap;
    let row =
        |solo: &Solo| (format!("{} alone", solo.agent.label()), solo.value, solo.cash_released, solo.lowest);
    let joint = ("Together".to_owned(), roadmap.value?, roadmap.cash_released, roadmap.lowest);
    let rows: Vec<_> = roadmap.alone.iter().map(row).chain([joint]).collect();
    let is_short = |cash: Money| cash < report.forecast.minimum_cash;
    let table = Table::of("Together, and each specialist alone", &rows)
        .text("Plan", |(name, ..)| name.as_str())
        .figure("Value in the first year", |(_, value, ..)| words::whole(*value))
        .figure("One-time cash release", |(_, _, cash, _)| words::whole(*cash))
        .figure("Lowest cash", |(.., low)| low.map(|it| words::whole(it.cash)).unwrap_or_default())
        .label("", |(.., low)| if low.is_some_and(|it| is_short(it.cash)) { "Under the minimum" } else { "" })
        .emphasis(|(name, ..)| if name == "Together" { Emphasis::Total } else { Emphasis::None })
        .note("Value is the first year's profit and notional savings, with interest on payments moved, shortages avoided and goodwill used.".to_owned());
    (!roadmap.alone.is_empty()).then(|| table.block())
}
