//! The treasury desk's plan, its positions and its log.

use wco_ledger::{Money, words};
use wco_report::treasury::{AccountDay, AuditEntry, Citation, ClaimId, FlowKind, Gap, Plan};

use crate::parts::{Block, Cell, Emphasis, Section, Table};

pub fn cited(claims: &[ClaimId]) -> String {
    claims.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

pub fn citation(it: &Citation) -> String {
    let passage =
        it.document.as_ref().zip(it.passage.as_ref()).map(|(name, text)| format!(" {name}: “{text}”"));
    format!(
        "{}: {} ({}, from {}){}",
        it.id,
        it.text,
        it.source,
        words::date(it.effective),
        passage.unwrap_or_default()
    )
}

fn points(heading: &'static str, points: Vec<String>) -> Option<Block> {
    (!points.is_empty()).then_some(Block::Points(heading, points))
}

pub fn verdict(plan: &Plan) -> Section {
    let gaps = |all: &[Gap]| {
        all.iter()
            .map(|it| {
                if it.claims.is_empty() {
                    it.words()
                } else {
                    format!("{} [{}]", it.words(), cited(&it.claims))
                }
            })
            .collect()
    };
    let blocks = [
        Some(Block::Lead(format!("{}. {}", plan.decision.label(), plan.summary))),
        points("Missing", plan.missing.clone()),
        points("Breaches, as things stand", gaps(&plan.breaches)),
        points("Left uncovered", gaps(&plan.gaps)),
        points("Check", plan.findings.iter().map(|it| it.message.clone()).collect()),
    ];
    Section::new("verdict", "", blocks.into_iter().flatten())
}

/// For the terminal. The page lists them with their buttons.
pub fn proposals(plan: &Plan) -> Section {
    let table = Table::of("In the order in which they are sent", &plan.proposals)
        .label("Step", |it| it.id.to_string())
        .label("Arrives", |it| words::day_and_month(it.value_date))
        .figure("Amount", |it| words::exact_money(it.amount, it.currency))
        .text("What and why", |it| {
            let claims =
                if it.claims.is_empty() { String::new() } else { format!(" [{}]", cited(&it.claims)) };
            format!("{}, {} to {}. {}{claims}", it.action.label(), it.from_account, it.to_account, it.reason)
        });
    Section::new("proposals", "Transfers to propose", [table.block()])
}

pub fn positions(plan: &Plan) -> Section {
    let unless_zero = |amount: Money| if amount.is_zero() { String::new() } else { words::whole(amount) };
    let is_one = plan.pools.len() < 2;
    let accounts = Table::of(
        format!("By account, over {} days from {}", plan.days, words::date(plan.as_of)),
        &plan.positions,
    )
    .text("Account", |it| Cell::Noted(it.account.clone(), it.bank.clone().unwrap_or_default()))
    .label("Entity", |it| if is_one { "" } else { it.entity.as_str() })
    .label("In", |it| if is_one { "" } else { it.currency.code() })
    .figure("Balance", |it| words::whole(it.balance))
    .figure("Reserved", |it| unless_zero(it.reserved))
    .figure("Incoming", |it| unless_zero(it.incoming))
    .figure("Floor", |it| words::whole(it.floor))
    .figure("Lowest", |it| words::whole(it.lowest))
    .figure("On", |it| words::day_and_month(it.lowest_on))
    .figure("With the plan", |it| words::whole(it.lowest_with_plan))
    .emphasis(|it| if it.lowest < it.floor { Emphasis::Alarm } else { Emphasis::None });
    let lowest = |closes: &[Money]| closes.iter().min().map(|it| words::whole(*it));
    let pools = Table::of("By entity and currency", if is_one { &[] } else { &plan.pools[..] })
        .text("Entity", |it| it.entity.as_str())
        .label("In", |it| it.currency.code())
        .figure("Lowest", |it| lowest(&it.closing))
        .figure("With the plan", |it| lowest(&it.with_plan))
        .figure("At the end", |it| it.closing.last().map(|it| words::whole(*it)));
    Section::new("positions", "Positions", [accounts.block(), pools.block()])
}

/// Each account's days on which anything moves.
pub fn days(plan: &Plan) -> Section {
    const KINDS: [(FlowKind, &str); 8] = [
        (FlowKind::Receivables, "Receivables"),
        (FlowKind::Payables, "Payables"),
        (FlowKind::Payroll, "Payroll"),
        (FlowKind::Tax, "Tax"),
        (FlowKind::FxSettlements, "FX"),
        (FlowKind::Facility, "Facility"),
        (FlowKind::Other, "Other"),
        (FlowKind::Transfers, "Transfers"),
    ];
    let table = |(all, account): (&[AccountDay], &wco_report::treasury::AccountPosition)| {
        let is_planned = |at: usize| {
            all[at].with_plan - all[at].closing
                != at.checked_sub(1).map_or(Money::ZERO, |at| all[at].with_plan - all[at].closing)
        };
        let days: Vec<_> = (0..all.len())
            .filter(|&at| !all[at].flows.is_empty() || is_planned(at))
            .map(|at| &all[at])
            .collect();
        let table = Table::of(format!("{}, in {}", account.account, account.currency), &days)
            .label("Day", |it| it.date.civil().strftime("%a %-d %b").to_string());
        let table = KINDS.into_iter().fold(table, |table, (kind, head)| {
            table.figure(head, |it| it.flows.get(&kind).map(|it| words::whole(*it)).unwrap_or_default())
        });
        let table = table
            .figure("Closing", |it| words::whole(it.closing))
            .figure("With the plan", |it| words::whole(it.with_plan));
        table
            .emphasis(|it| if it.with_plan < account.floor { Emphasis::Alarm } else { Emphasis::None })
            .block()
    };
    Section::new("days", "Day by day", plan.forecast.chunks(plan.days).zip(&plan.positions).map(table))
}

pub fn claims(plan: &Plan) -> Section {
    Section::new(
        "claims",
        "",
        points("The claims that are cited", plan.citations.iter().map(citation).collect()),
    )
}

/// The newest first.
pub fn log(entries: &[AuditEntry], most: usize) -> Section {
    let table = Table::top("The newest first", entries, most)
        .figure("No.", |it| it.number.to_string())
        .label("When (UTC)", |it| it.at.strftime("%-d %b %Y %H:%M").to_string())
        .label("Who", |it| it.actor.as_str())
        .text("What", |it| it.event.words());
    Section::new("log", "Audit log", [table.class("log").block()])
}
