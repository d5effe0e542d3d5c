//! The roadmap's steps, as a waterfall from today's cycle to the target.

use wco_ledger::{Money, words};
use wco_report::{Recommendation, Report, Step};

use super::lists::signed_days;
use super::plan;
use crate::charts::waterfall;
use crate::parts::{Block, Cell, Emphasis, Section, Table};

enum Row<'a> {
    Today,
    Step(usize, &'a Step, &'a Recommendation),
    Target,
}

pub fn section(report: &Report) -> Option<Section> {
    let mut blocks = summary(report);
    if !report.roadmap.steps.is_empty() {
        blocks.push(steps(report));
        blocks.extend([plan::milestones(report, true), plan::alone(report)].into_iter().flatten());
    }
    (!blocks.is_empty()).then(|| Section::new("roadmap", "Roadmap", blocks))
}

pub(super) fn accepted_since(report: &Report) -> Option<Block> {
    let titles: Vec<_> = report.accepted_outside().map(|it| it.title.clone()).collect();
    (!titles.is_empty()).then_some(Block::Points("Accepted, and not yet in the plan’s figures", titles))
}

/// What is said of the plan as a whole.
pub fn summary(report: &Report) -> Vec<Block> {
    let roadmap = &report.roadmap;
    let mut blocks = Vec::new();
    if let Some(repriced) = &roadmap.repriced {
        let fails = report.why_plan_fails();
        let holds = if fails.is_empty() {
            "It still holds.".to_owned()
        } else {
            format!("It no longer holds. {}", fails.join(" "))
        };
        blocks.push(Block::Lead(format!(
            "This is the plan of {}, at today’s prices. {holds}",
            words::date(repriced.planned_on)
        )));
        let done: Vec<_> =
            repriced.idle.iter().filter(|it| !it.lacks_ledger).map(|it| it.title.clone()).collect();
        blocks.extend((!done.is_empty()).then_some(Block::Points("Nothing is left to act on in", done)));
    }
    blocks.extend(accepted_since(report));
    if let Some(target) = &roadmap.target {
        blocks.push(Block::Lead(target.words(report)));
        blocks.extend((!target.met).then(|| Block::Points("What stands in the way", target.binding.clone())));
    }
    if let Some(low) = roadmap.lowest_p10 {
        let (cash, date) = (words::money(low.cash, report.currency), words::date(low.date));
        blocks.push(Block::Lead(format!(
            "It is planned for a bad case, the P10 path, on which cash is lowest on {date}, at {cash}."
        )));
    }
    if !roadmap.steps.is_empty() {
        let cycle = report.ccc.ccc.zip(roadmap.target_ccc).map(|(now, target)| {
            format!(
                " They take the cash conversion cycle from {} to {}.",
                words::tenths(now),
                words::days(target)
            )
        });
        blocks.push(Block::Lead(report.benefits() + &cycle.unwrap_or_default()));
    }
    blocks
}

pub fn totals(report: &Report) -> Vec<Block> {
    let all = [plan::milestones(report, false), plan::alone(report)].into_iter().flatten();
    all.filter(|_| !report.roadmap.steps.is_empty()).collect()
}

/// What people have rejected, and have said of single customers, suppliers and items.
pub fn decisions(report: &Report) -> Option<Section> {
    let roadmap = &report.roadmap;
    let rejected = Table::of("Rejected steps", &roadmap.rejected)
        .text("Step", |it| it.title.as_str())
        .text("Why", |it| if it.is_undone { "Taken back. The next run prices it again." } else { &it.reason })
        .label("By", |it| format!("{}, {}", it.by, words::date(it.on)));
    let adjustments = Table::of("Adjustments", &roadmap.adjustments)
        .text("Who or what", |it| it.name.as_str())
        .text("Change", adjustment_words)
        .text("Why", |it| it.reason.as_str())
        .label("By", |it| it.by.as_str());
    Some(Section::new("decided", "What people have decided", [rejected.block(), adjustments.block()]))
        .filter(|it| !it.is_empty())
}

/// Such as `Shorten terms: left out`.
pub fn adjustment_words(it: &wco_ledger::Adjustment) -> String {
    words::capitalised(
        &it.step().map_or(it.words(), |step| format!("{}: {}", step.replace('_', " "), it.words())),
    )
}

fn steps(report: &Report) -> Block {
    let roadmap = &report.roadmap;
    let ends = report.ccc.ccc.zip(roadmap.target_ccc);
    let steps = (1..).zip(report.steps()).map(|(number, (step, advice))| Row::Step(number, step, advice));
    let rows: Vec<_> = ends.map(|_| Row::Today).into_iter().chain(steps).chain([Row::Target]).collect();
    let changes: Vec<_> = report.steps().map(|(step, _)| step.ccc_days.unwrap_or_default()).collect();
    let mut bars = ends.into_iter().flat_map(|(today, target)| waterfall(today, &changes, target));
    let has_one_off_profit = report.steps().any(|(_, advice)| !advice.one_off_profit.is_zero());
    let table =
        Table::of("", &rows)
            .class("waterfall")
            .text("Step", |row| match row {
                Row::Today => Cell::from("Cycle today"),
                Row::Step(number, _, advice) => Cell::Action(*number, advice.title.clone()),
                Row::Target => Cell::from("With every step"),
            })
            .label("State", |row| match row {
                Row::Step(_, _, advice) => advice.standing(),
                Row::Today | Row::Target => "",
            })
            .bars("Cash conversion cycle", |_| bars.next())
            .figure("Days", |row| match row {
                Row::Today => report.ccc.ccc.map(words::tenths),
                Row::Step(_, step, _) => step.ccc_days.map(signed_days),
                Row::Target => roadmap.target_ccc.map(words::tenths),
            })
            .figure("One-time cash release", |row| amount(row, |it| it.cash_released, roadmap.cash_released))
            .facts(|row| fact(row, "cash", "cash_released"))
            .figure("Liquidity", |row| match row {
                Row::Today => String::new(),
                Row::Step(_, step, _) => step.liquidity.map(words::whole).unwrap_or_default(),
                Row::Target => roadmap
                    .steps
                    .iter()
                    .map(|it| it.liquidity)
                    .sum::<Option<_>>()
                    .map(words::whole)
                    .unwrap_or_default(),
            })
            .note(roadmap.steps.iter().find_map(|it| it.liquidity).map(|_| {
                "Liquidity is the cash, less what the step takes out of what may be drawn.".to_owned()
            }))
            .figure("Annual profit", |row| amount(row, |it| it.annual_profit, roadmap.annual_profit))
            .facts(|row| fact(row, "profit", "annual_profit"))
            .figure("Notional, a year", |row| amount(row, |it| it.notional_savings, roadmap.notional_savings))
            .facts(|row| fact(row, "notional", "notional_savings"))
            .note("Each step is priced after those before it, so nothing counts twice. Profit will reach the accounts, and notional savings will not.".to_owned())
            .figure("One-time gain or cost", |row| {
                if has_one_off_profit {
                    amount(row, |it| it.one_off_profit, roadmap.one_off_profit)
                } else {
                    String::new()
                }
            })
            .emphasis(|row| if matches!(row, Row::Step(..)) { Emphasis::None } else { Emphasis::Total })
            .dash("the books lack a part of the cycle, so its days cannot be counted");
    table.block()
}

fn fact(row: &Row, of_step: &str, total: &str) -> Option<String> {
    match row {
        Row::Today => None,
        Row::Step(_, _, advice) => Some(advice.fact(of_step)),
        Row::Target => Some(format!("roadmap.{total}")),
    }
}

fn amount(row: &Row, of_step: fn(&Recommendation) -> Money, total: Money) -> String {
    match row {
        Row::Today => String::new(),
        Row::Step(_, _, advice) => words::whole(of_step(advice)),
        Row::Target => words::whole(total),
    }
}
