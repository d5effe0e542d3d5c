//! What the forecast rests on: the sources and band of each week, and when the largest documents are expected.

use wco_ledger::{Money, Side, words};
use wco_report::{Band, CashBySource, ExpectedDocument, PaymentTiming, Report, Week};

use super::TOP;
use crate::charts::{Bar, Fill, Scale};
use crate::parts::{Block, Cell, Section, Table};

/// None without a ledger.
pub fn section(report: &Report) -> Option<Section> {
    let timing = &report.forecast.timing;
    let blocks = [sources(report)].into_iter().chain(timing.iter().flat_map(ledger));
    (!timing.is_empty()).then(|| Section::new("timing", "How sure it is", blocks))
}

fn sources(report: &Report) -> Block {
    let weeks: Vec<_> = (1..).zip(&report.forecast.weeks).collect();
    let range = |band: Band| {
        band.p10.zip(band.p90).map(|(low, high)| format!("{} to {}", words::whole(low), words::whole(high)))
    };
    let mut table = Table::of("What each week rests on", &weeks)
        .class("weeks sources")
        .label("Week", |(number, _): &(usize, &Week)| number.to_string());
    for (side, heads) in
        [["In: invoices", "orders", "estimate"], ["Out: bills", "orders", "estimate"]].into_iter().enumerate()
    {
        let parts = |week: &Week| {
            let CashBySource { invoices, orders, estimate } = [week.receipts, week.payments][side];
            [invoices, orders, estimate].map(Money::abs)
        };
        for (at, head) in heads
            .into_iter()
            .enumerate()
            .filter(|&(at, _)| weeks.iter().any(|(_, week)| !parts(week)[at].is_zero()))
        {
            table = table.figure(head, |(_, week)| words::whole(parts(week)[at]));
        }
    }
    table
        .figure("Receipts, P10 to P90", |(_, week)| range(week.bands.receipts).unwrap_or_default())
        .figure("Closing cash, P10 to P90", |(_, week)| range(week.bands.closing_cash).unwrap_or_default())
        .figure("Under the minimum", |(_, week)| week.chance_under_minimum.filter(|_| report.is_checked()).map(words::chance).unwrap_or_default())
        .note("Invoices and bills are in the ledger today, orders are agreed but not invoiced, and the estimate is business not yet ordered.".to_owned())
        .block()
}

fn ledger(timing: &PaymentTiming) -> [Block; 2] {
    let [title, party, methods] = match timing.side {
        Side::Receivable => {
            ["The largest open invoices", "Customer", "Ways to time receipts, replayed on past weeks"]
        }
        Side::Payable => {
            ["The largest open bills", "Supplier", "Ways to time supplier payments, replayed on past weeks"]
        }
    };
    let scale = Scale::covering(timing.errors.iter().map(|it| it.error));
    let errors = Table::of(methods, &timing.errors)
        .class("bars")
        .text("Method", |it| match it.method == timing.method {
            true => Cell::Noted(it.method.label().to_owned(), "used".to_owned()),
            false => it.method.label().into(),
        })
        .bars("", |it| {
            Some(Bar::new(
                scale,
                it.error,
                if it.method == timing.method { Fill::Accent } else { Fill::Muted },
            ))
        })
        .figure("Weekly error", |it| words::percent(it.error));
    let largest = Table::of(title, &timing.largest[..TOP.min(timing.largest.len())])
        .text(party, |it| Cell::Noted(it.party.clone(), it.number.clone()))
        .figure("Open", |it| words::whole(it.open))
        .figure("Due", |it| words::date(it.due))
        .figure("Expected", |it| it.expected_on.map_or("later".to_owned(), words::date))
        .text("Why", |it| it.why.as_str())
        .class("expected")
        .note(format!(
            "{} {} The Receivables and Payables pages list every one.",
            timing.summary(),
            ExpectedDocument::MEANING
        ));
    [errors.block(), largest.block()]
}
