//! Tables and figures that several sections share.

use wco_ledger::{Bucket, Currency, Money, words};
use wco_report::{Aging, Worklist};

pub use wco_ledger::words::capitalised;

use crate::charts::{Bar, Fill, Scale};
use crate::parts::{Block, Cell, Emphasis, Table};

pub fn aging(ledger: &str, aging: &Aging, balance: Money) -> Block {
    let buckets = Bucket::ALL.map(|bucket| (Some(bucket), aging.get(bucket)));
    let scale = Scale::covering(buckets.iter().filter_map(|(_, amount)| amount.map(Money::to_f64)));
    let rows: Vec<_> = buckets.into_iter().chain([(None, Some(balance))]).collect();
    Table::of("Aging", &rows)
        .class("bars")
        .label("Age", |(bucket, _)| bucket.map_or("Total".to_owned(), bucket_name))
        .bars("", |&(bucket, amount)| {
            let fill = if bucket? == Bucket::Current { Fill::Muted } else { Fill::Accent };
            Some(Bar::new(scale, amount?.to_f64(), fill))
        })
        .figure("Amount", |(_, amount)| amount.map(words::whole))
        .facts(|(bucket, _)| {
            Some(bucket.map_or(format!("{ledger}.balance"), |it| format!("{ledger}.aging.{}", it.key())))
        })
        .figure("Share", |(_, amount)| amount.and_then(|amount| share(amount, balance)).unwrap_or_default())
        .emphasis(|(bucket, _)| if bucket.is_none() { Emphasis::Total } else { Emphasis::None })
        .block()
}

pub fn worklist(title: &str, list: &Worklist, limit: usize, currency: Currency) -> Table {
    let total = format!("{}, in all: {}.", list.measure, words::money(list.total, currency));
    Table::top(title, &list.items, limit)
        .class("worklist")
        .out_of(list.count)
        .text("Name", |item| item.name.as_str())
        .text(
            if list.items.iter().any(|item| item.document.is_some()) { "Document" } else { "Row" },
            |item| match (item.document.clone(), item.place.clone()) {
                (Some(document), Some(place)) => Cell::Noted(document, place),
                (document, place) => Cell::Text(document.or(place).unwrap_or_default()),
            },
        )
        .text("Note", |item| item.note.as_str())
        .figure(&list.measure, |item| words::cents(item.amount, currency))
        .note((list.count > 1).then_some(total))
        .table()
}

pub fn bucket_name(bucket: Bucket) -> String {
    capitalised(bucket.label())
}

/// None unless the whole is positive.
pub fn share(part: Money, whole: Money) -> Option<String> {
    whole.is_positive().then(|| percent(part.to_f64() / whole.to_f64()))
}

/// With exactly one decimal place, so that a column lines up.
pub fn percent(ratio: f64) -> String {
    format!("{}%", words::tenths(ratio * 100.0))
}

pub fn signed_days(days: f64) -> String {
    format!("{}{}", if words::round(days, 1) > 0.0 { "+" } else { "" }, words::tenths(days))
}
