//! Asks about each status that is not known or is part paid, where nothing else says what is open.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{FindingCode, Level, Table, words};

use super::ask::{Asker, Offer, Topic};
use super::header::Header;
use super::layout::{Heading, Rank, Status, Target};
use super::record::Record;
use super::words::has_word;
use crate::field::Field;
use crate::log::{Kind, Log};
use crate::text::{quoted, shown};

const OF_DOCUMENTS: &[Offer<'_, Status>] = &[
    ("open", "Still owed", Status::Issued),
    ("paid", "Paid in full", Status::Paid),
    ("unused", "Not owed: leave these rows out", Status::Void),
];
const OF_ORDERS: &[Offer<'_, Status>] = &[
    ("open", "Still to be invoiced", Status::Issued),
    ("unused", "Not open: leave these rows out", Status::Void),
];

const PART_PAID: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::NoOpenAmount,
    what: "These documents are part paid and have no open amount, so they count in full or not at all, as you answered",
    advice: "Export the file again with the amount still due.",
};

pub fn settle(header: &Header<'_>, details: &mut [Record<'_>], asker: &Asker<'_>, log: &mut Log) {
    let is_orders = header.layout.table == Target::Table(Table::Orders);
    let offers = match header.layout.table {
        target if target.is_ledger() => OF_DOCUMENTS,
        _ if is_orders && !has_word(header.heading(Field::OpenAmount), "open remaining outstanding") => {
            OF_ORDERS
        }
        _ => return,
    };
    // A sheet's formula gives a quote or a written-off invoice its whole amount as a balance.
    let is_open_told = |it: &Record<'_>| match it.number(Field::OpenAmount) {
        Some(open) if header.layout.rank == Rank::General => {
            it.number(Field::Amount).is_some_and(|whole| whole != open)
        }
        open => open.is_some(),
    };
    let is_told = |it: &Record<'_>| it.date(Field::PaidOn).is_some() || (!is_orders && is_open_told(it));
    for field in [Field::Status, Field::PaymentStatus] {
        let mut by_text = BTreeMap::<_, Vec<_>>::new();
        for it in details.iter_mut().filter(|it| !it.is_left_out && it.status < Status::Paid && !is_told(it))
        {
            by_text.entry(it.text(field)).or_default().push(it);
        }
        for (value, rows) in by_text.into_iter().filter(|(text, _)| header.layout.statuses.of(text).is_none())
        {
            let open = |it: &&mut Record<'_>| {
                it.number(Field::OpenAmount).or(it.number(Field::Amount)).unwrap_or_default()
                    - it.number(Field::Paid).unwrap_or_default()
            };
            if rows.iter().all(|it| open(it).is_zero()) {
                continue;
            }
            let stake: Decimal = rows.iter().map(open).sum();
            let count = words::count(rows.len(), "row");
            let text = format!(
                "What does the status {} mean, on {count} in the column {}?",
                quoted(value),
                quoted(header.heading(field))
            );
            let status = asker.ask(Topic::Status(value), text, Some(stake), offers, log).unwrap_or_default();
            for it in rows {
                it.status = it.status.max(status);
                it.is_left_out = status == Status::Void;
            }
        }
    }
    if !is_orders {
        settle_part_paid(header, details, asker, log);
    }
}

/// Only the missing column can make these right, so the question names it.
fn settle_part_paid(header: &Header<'_>, details: &mut [Record<'_>], asker: &Asker<'_>, log: &mut Log) {
    let is_untold = |it: &&mut Record<'_>| {
        let has_figure = [Field::OpenAmount, Field::Paid].into_iter().any(|field| it.number(field).is_some());
        it.status == Status::PartPaid && !it.is_left_out && !has_figure
    };
    let rows: Vec<_> = details.iter_mut().filter(is_untold).collect();
    let Some(first) = rows.first() else { return };
    let column = match header.layout.headings(Field::OpenAmount) {
        [Heading::Name(name), ..] => name.text.as_str(),
        _ => "Open amount",
    };
    let text = format!(
        "How much is still owed on {} marked as part paid, from line {}? The file does not say, so export it again with the column {} if you can.",
        words::count(rows.len(), "row"),
        first.line,
        quoted(column)
    );
    let stake = rows.iter().filter_map(|it| it.number(Field::Amount)).sum();
    let offers = [("whole", "Count all of each", false), ("unused", "Leave these rows out", true)];
    let is_left_out = asker.ask(Topic::PartPaid, text, Some(stake), &offers, log).unwrap_or_default();
    for it in rows {
        it.is_left_out = is_left_out;
        log.note(&PART_PAID, &header.grid.name(), it.line, || shown(it.text(Field::Invoice)));
    }
}
