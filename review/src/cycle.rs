//! Why the cash conversion cycle moved, and how well customers were collected from.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_forecast::RunRate;
use wco_ledger::{Books, Money, Names, PartyId, Share, Side, words};
use wco_report::{CycleCause, CycleChange};

use crate::settlements::Settlements;
use crate::{Period, revalued};

const PARTIES_LISTED: usize = 10;

/// One part of the cycle at both dates.
struct Part {
    name: &'static str,
    /// −1 for payables, which shorten the cycle.
    sign: f64,
    divisor: &'static str,
    monthly: [Option<Decimal>; 2],
    tax: [Share; 2],
    balances: [Money; 2],
    /// They add up to the change in the balance.
    causes: Vec<(&'static str, Money)>,
    parties: Vec<(String, Money)>,
}

/// Days = balance ÷ monthly amount × 30. A balance's change is counted at the old monthly amount, and that
/// amount's own change at the new balance.
pub fn cycle_change(then: &Books, now: &Books) -> Option<CycleChange> {
    let mut change = CycleChange { before: 0.0, after: 0.0, causes: Vec::new(), parties: Vec::new() };
    let mut is_known = false;
    for part in [ledger(then, now, Side::Receivable), stock(then, now), ledger(then, now, Side::Payable)]
        .into_iter()
        .flatten()
    {
        let days = |amount, at: usize| {
            RunRate::days(amount, part.tax[at], part.monthly[at]).map(|it| it * part.sign)
        };
        let (Some(before), Some(after)) = (days(part.balances[0], 0), days(part.balances[1], 1)) else {
            continue;
        };
        let cause = |name: &str, amount, days: f64| CycleCause {
            part: part.name.to_owned(),
            name: name.to_owned(),
            amount,
            days: words::round(days, 2),
        };
        let of_balance = |name: &str, amount| cause(name, amount, days(amount, 0).unwrap_or_default());
        change.causes.extend(part.causes.iter().map(|&(name, amount)| of_balance(name, amount)));
        let monthly =
            now.currency().round(part.monthly[1].unwrap_or_default() - part.monthly[0].unwrap_or_default());
        change.causes.push(cause(
            part.divisor,
            monthly,
            after - days(part.balances[1], 0).unwrap_or_default(),
        ));
        change.parties.extend(part.parties.iter().map(|(name, amount)| of_balance(name, *amount)));
        (change.before, change.after, is_known) = (change.before + before, change.after + after, true);
    }
    [&mut change.causes, &mut change.parties]
        .into_iter()
        .for_each(|all| all.retain(|it| !it.amount.is_zero() || it.days != 0.0));
    change.parties.sort_by(|a, b| b.days.abs().total_cmp(&a.days.abs()));
    change.parties.truncate(PARTIES_LISTED);
    is_known.then(|| CycleChange {
        before: words::round(change.before, 1),
        after: words::round(change.after, 1),
        ..change
    })
}

fn ledger(then: &Books, now: &Books, side: Side) -> Option<Part> {
    let (mut names, mut parties) = (Names::<PartyId>::default(), BTreeMap::<_, Money>::new());
    let (mut balances, [mut current, mut overdue, mut exchange]) = ([Money::ZERO; 2], [Money::ZERO; 3]);
    for (at, books) in [then, now].into_iter().enumerate() {
        let ledger = books.ledger(side)?;
        for (_, document) in ledger.open() {
            let (signed, value) = (
                |it: Money| if at == 0 { -it } else { it },
                revalued(document.open, document.currency, books, now),
            );
            *(if document.due < books.as_of { &mut overdue } else { &mut current }) += signed(value);
            *parties.entry(names.intern(ledger.parties.name(document.party))).or_default() +=
                signed(document.open);
            (exchange, balances[at]) = (exchange + value - document.open, balances[at] + document.open);
        }
    }
    let rates = [then, now].map(RunRate::of);
    let is_sales = side == Side::Receivable;
    let labels = match side {
        Side::Receivable => ["Invoices not yet due", "Overdue invoices"],
        Side::Payable => ["Bills not yet due", "Overdue bills"],
    };
    Some(Part {
        name: if is_sales { "DSO" } else { "DPO" },
        sign: if is_sales { 1.0 } else { -1.0 },
        divisor: if is_sales { "Monthly revenue" } else { "Monthly cost of goods sold" },
        monthly: rates.map(|it| if is_sales { it.revenue } else { it.cogs }),
        tax: [then, now].map(|it| it.settings.tax_rate(side)),
        balances,
        causes: vec![(labels[0], current), (labels[1], overdue), ("Exchange rates", exchange)],
        parties: parties.into_iter().map(|(party, amount)| (names.name(party).to_owned(), amount)).collect(),
    })
}

fn stock(then: &Books, now: &Books) -> Option<Part> {
    let mut items = BTreeMap::<&str, [Option<(Decimal, Decimal)>; 2]>::new();
    for (at, books) in [then, now].into_iter().enumerate() {
        books
            .stock
            .as_ref()?
            .items
            .iter()
            .for_each(|it| items.entry(&it.sku).or_default()[at] = Some((it.on_hand, it.unit_cost)));
    }
    let value = |it: Option<(Decimal, Decimal)>| {
        it.map_or(Money::ZERO, |(quantity, cost)| now.currency().round(quantity * cost))
    };
    let balances = [0, 1].map(|at| items.values().map(|it| value(it[at])).sum::<Money>());
    let repriced = items
        .values()
        .filter_map(|[old, new]| Some(value(Some((old.as_ref()?.0, new.as_ref()?.1))) - value(*old)));
    let costs: Money = repriced.sum();
    Some(Part {
        name: "DIO",
        sign: 1.0,
        divisor: "Monthly cost of goods sold",
        monthly: [then, now].map(|it| RunRate::of(it).cogs),
        tax: [Share::NONE; 2],
        balances,
        causes: vec![("Quantities in stock", balances[1] - balances[0] - costs), ("Unit costs", costs)],
        parties: items.iter().map(|(sku, it)| ((*sku).to_owned(), value(it[1]) - value(it[0]))).collect(),
    })
}

/// Over the period, from the ledger at each of its dates.
pub fn collection_effectiveness(period: &Period<'_>) -> Option<f64> {
    let (now, all) = (period.now(), Settlements::of(&period.series, Side::Receivable)?);
    let settled = all.documents.values().map(|it| it.opening + it.invoiced - it.revalued - it.closing).sum();
    let overdue = now.receivables.as_ref()?.open().filter(|(_, it)| it.due < now.as_of);
    wco_forecast::collection_effectiveness(settled, overdue.map(|(_, it)| it.open).sum())
}
