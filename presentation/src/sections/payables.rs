//! What is owed to suppliers.

use std::cmp::Reverse;

use wco_ledger::{Currency, words};
use wco_report::{Decision, DuplicateBill, Payables, Report};

use super::lists::{aging, percent, share};
use super::{Lists, TOP};
use crate::parts::{Block, Cell, Figure, Figures, Section, Table};

pub fn section(report: &Report, lists: Lists) -> Section {
    let (ledger, currency) = (&report.payables, report.currency);
    let Some(balance) = ledger.balance else {
        return Section::new(
            "payables",
            "Payables",
            [Block::Missing("The books have no payables. Supply an aging report or a list of bills.")],
        );
    };
    let money = |amount| words::money(amount, currency);
    let taken = ledger.discounts.iter().filter(|discount| discount.decision == Decision::Take);
    let figures = Figures(vec![
        Figure::known("Owed to suppliers", money(balance)).fact("payables.balance"),
        Figure::new("Overdue", ledger.overdue.map(money), "Needs due dates")
            .fact("payables.overdue")
            .note(ledger.overdue.and_then(|it| share(it, balance)).map(|it| format!("{it} of the balance"))),
        Figure::new("DPO on purchases", ledger.dpo_on_purchases.map(words::days), "Needs monthly purchases")
            .fact("payables.dpo_on_purchases")
            .note("In place of cost of goods sold".to_owned()),
        Figure::known("Discounts worth taking", money(taken.clone().map(|discount| discount.saving).sum()))
            .fact("payables.discounts.take")
            .note(format!("On {}", words::count(taken.count(), "open bill"))),
    ]);
    let mut blocks = vec![Block::Figures(figures), aging("payables", &ledger.aging, balance)];
    if lists == Lists::Shown {
        blocks.extend([discounts(ledger, currency), suppliers(ledger)]);
    }
    blocks.push(duplicates(ledger, currency));
    Section::new("payables", "Payables", blocks)
}

fn discounts(ledger: &Payables, currency: Currency) -> Block {
    let mut choices: Vec<_> = ledger.discounts.iter().collect();
    choices.sort_by_key(|choice| (choice.decision, Reverse(choice.saving)));
    Table::top("Early-payment discounts, those to take first", &choices, TOP)
        .text("Supplier and bill", |it| Cell::Noted(it.supplier.clone(), it.invoice.clone()))
        .text("Decision", |it| {
            let decision = match it.decision {
                Decision::Take => "Take",
                Decision::Skip => "Skip",
                Decision::Expired => "Expired",
            };
            Cell::Noted(decision.to_owned(), it.reason.clone())
        })
        .figure("Deadline", |it| words::day_and_month(it.deadline))
        .figure("Open", |it| words::cents(it.open, currency))
        .figure("Saving", |it| words::cents(it.saving, currency))
        .figure("Yearly return", |it| it.annual_return.map(percent))
        .dash("the discount lasts until the due date, so taking it gives up no credit")
        .block()
}

fn suppliers(ledger: &Payables) -> Block {
    Table::top("Suppliers, the largest spend first", &ledger.suppliers, TOP)
        .text("Supplier", |it| it.name.as_str())
        .label("Segment", |it| it.segment_words())
        .figure("Spend", |it| words::whole(it.spend))
        .figure("Share", |it| percent(it.share))
        .figure("Balance", |it| words::whole(it.balance))
        .figure("Terms, days", |it| it.terms_days.map(|days| words::number(days, 0)))
        .figure("Paid late by, days", |it| it.days_late.map(words::tenths))
        .note("Spend is the last year’s, as far as the ledger shows. Paying early is negative.".to_owned())
        .dash("there are no such bills or payments to measure")
        .block()
}

fn duplicates(ledger: &Payables, currency: Currency) -> Block {
    let bill =
        |it: &DuplicateBill, which: usize| Cell::Noted(it.invoices[which].clone(), it.places[which].clone());
    Table::top("Possible duplicate bills", &ledger.duplicates, TOP)
        .text("Supplier", |it| Cell::Noted(it.supplier.clone(), it.reason.clone()))
        .text("One bill", |it| bill(it, 0))
        .text("The other", |it| bill(it, 1))
        .label("If they are one", |it| if it.both_paid { "Ask for a refund" } else { "Pay only once" })
        .figure("Amount", |it| words::cents(it.amount, currency))
        .block()
}
