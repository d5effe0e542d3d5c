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
    let roadmap = &report.roadmap;
    let mut blocks = Vec::from_iter(report.rejected_step().map(Block::Missing));
    if let Some(target) = &roadmap.target {
        blocks.push(Block::Lead(target.words(report.currency)));
        blocks.extend((!target.met).then(|| Block::Points("What binds", target.binding.clone())));
    }
    if let Some(low) = roadmap.lowest_p10 {
        let (cash, date) = (words::money(low.cash, report.currency), words::date(low.date));
        blocks.push(Block::Lead(format!(
            "It is planned for a bad case, the P10 path, on which cash is lowest on {date}, at {cash}."
        )));
    }
    if !roadmap.steps.is_empty() {
        let lead = "Each step is priced fully in effect and after those before it, so nothing counts twice.";
        blocks.extend([Block::Lead(lead.to_owned()), steps(report)]);
        blocks.extend([plan::milestones(report), plan::alone(report)].into_iter().flatten());
    }
    (!blocks.is_empty()).then(|| Section::new("roadmap", "Roadmap", blocks))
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
            .bars("Cash conversion cycle", |_| bars.next())
            .figure("Days", |row| match row {
                Row::Today => report.ccc.ccc.map(words::tenths),
                Row::Step(_, step, _) => step.ccc_days.map(signed_days),
                Row::Target => roadmap.target_ccc.map(words::tenths),
            })
            .figure("One-off cash", |row| amount(row, |it| it.cash_released, roadmap.cash_released))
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
            .figure("Yearly profit", |row| amount(row, |it| it.annual_profit, roadmap.annual_profit))
            .facts(|row| fact(row, "profit", "annual_profit"))
            .figure("One-off profit", |row| {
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
        Row::Step(_, _, advice) => Some(format!("lever.{}.{of_step}", advice.key)),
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
