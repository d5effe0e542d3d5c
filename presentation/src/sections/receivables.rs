//! What customers owe.

use wco_ledger::{Currency, words};
use wco_report::{Customer, DiscountOffer, Receivables, Report, Trend};

use super::lists::{aging, capitalised, percent, share, worklist};
use super::{Lists, TOP};
use crate::parts::{Block, Figure, Figures, Section, Table};

pub fn section(report: &Report, lists: Lists) -> Section {
    let blocks = blocks(&report.receivables, report.currency, lists);
    let missing = || {
        vec![Block::Missing("The books have no receivables. Supply an aging report or a list of invoices.")]
    };
    Section::new("receivables", "Receivables", blocks.unwrap_or_else(missing))
}

fn blocks(ledger: &Receivables, currency: Currency, lists: Lists) -> Option<Vec<Block>> {
    let balance = ledger.balance?;
    let money = |amount| words::money(amount, currency);
    let figures = Figures(vec![
        Figure::known("Owed by customers", money(balance)).fact("receivables.balance"),
        Figure::new("Overdue", ledger.overdue.map(money), "Needs due dates")
            .fact("receivables.overdue")
            .note(ledger.overdue.and_then(|it| share(it, balance)).map(|it| format!("{it} of the balance"))),
        Figure::new("Countback DSO", ledger.countback_dso.map(words::days), "Needs more months of revenue")
            .fact("receivables.countback_dso")
            .note("Against the latest sales".to_owned()),
        Figure::new("Best possible DSO", ledger.best_possible_dso.map(words::days), "Needs monthly revenue")
            .fact("receivables.best_possible_dso")
            .note("If nothing were overdue".to_owned()),
        Figure::new(
            "Collection effectiveness",
            ledger.collection_effectiveness.map(words::percent),
            "Needs dates of payment",
        )
        .fact("receivables.collection_effectiveness")
        .note("Over the last 30 days".to_owned()),
    ]);
    let mut blocks =
        vec![Block::Figures(figures), aging("receivables", &ledger.aging, balance), stopped(ledger)];
    blocks.extend(ledger.discount_offer.as_ref().map(|offer| discount_offer(offer, currency)));
    if lists == Lists::Shown {
        blocks.extend([
            customers(ledger),
            Block::Table(worklist("Invoices to chase", &ledger.worklist, TOP, currency)),
        ]);
    }
    Some(blocks)
}

fn stopped(ledger: &Receivables) -> Block {
    let all: Vec<_> = ledger.customers.iter().take_while(|it| it.stopped_days.is_some()).collect();
    Table::top("Customers that have stopped paying", &all, TOP)
        .text("Customer", |it| crate::parts::Traced::party("/customer", &it.name))
        .figure("Days with no payment", |it| it.stopped_days.map(|days| days.to_string()))
        .figure("Balance", |it| words::whole(it.balance))
        .figure("Expected loss", |it| it.expected_loss.map(words::whole))
        .emphasis(|_| crate::parts::Emphasis::Alarm)
        .block()
}

fn customers(ledger: &Receivables) -> Block {
    let concentration = ledger.largest_share.zip(ledger.top_five_share).map(|(largest, five)| {
        let (largest, five) = (words::percent(largest), words::percent(five));
        format!("The largest customer owes {largest} of the total, and the five largest {five}.")
    });
    Table::top("Customers, the most overdue first", &ledger.customers, TOP)
        .text("Customer", |it| it.name.as_str())
        .label("Habit", habit)
        .figure("Balance", |it| words::whole(it.balance))
        .figure("Share", |it| percent(it.share))
        .figure("Overdue", |it| words::whole(it.overdue))
        .figure("Days overdue", |it| it.days_overdue.map(words::tenths))
        .figure("Terms, days", |it| it.terms_days.map(|days| words::number(days, 0)))
        .figure("Pays late by, days", |it| it.days_late.map(words::tenths))
        .note(concentration)
        .dash("there are no such invoices or payments to measure")
        .block()
}

pub fn habit(customer: &Customer) -> String {
    if customer.stopped_days.is_some() {
        return "Stopped paying".to_owned();
    }
    let trend = customer.trend.map(|trend| match trend {
        Trend::Improving => "improving",
        Trend::Steady => "steady",
        Trend::Worsening => "worsening",
    });
    let traits: Vec<_> = customer.chronic.then_some("chronic").into_iter().chain(trend).collect();
    capitalised(&traits.join(", "))
}

fn discount_offer(offer: &DiscountOffer, currency: Currency) -> Block {
    let money = |amount| words::money(amount, currency);
    let answer = if offer.pays { "would pay" } else { "would not pay" };
    let points = vec![
        format!("Offering every customer {} {answer}.", offer.terms),
        format!(
            "It would release {} once, which is worth {} a year at the cost of capital.",
            money(offer.cash_released),
            money(offer.annual_benefit)
        ),
        format!(
            "It would cost {} a year, of which {} goes to customers who pay promptly anyway.",
            money(offer.annual_cost),
            money(offer.cost_on_prompt_payers)
        ),
    ];
    Block::Points("A discount for early payment", points)
}
