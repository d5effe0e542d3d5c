//! Any text as a number, a date, a month and payment terms.
#![no_main]
#![allow(dead_code)]

// These are private to their crate.
#[path = "../../src/sheet/dates.rs"]
mod dates;
#[path = "../../src/sheet/numbers.rs"]
mod numbers;

use std::hint::black_box;

use wco_ledger::{Date, Terms};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    black_box((numbers::plain(text), dates::plain_date(text), dates::month(text)));
    if let Some(written) = numbers::read(text) {
        black_box([DecimalMark::Point, DecimalMark::Comma].map(|mark| written.value(mark)));
    }
    if let Some(dates::Spelled::Unordered(parts)) = dates::read(text) {
        black_box([DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd].map(|order| parts.date(order)));
    }
    if let Ok(terms) = text.parse::<Terms>() {
        for issued in [Date::new(1900, 1, 31), Date::new(2199, 12, 31)].into_iter().flatten() {
            black_box((
                terms.due(issued),
                terms.discounts(issued).last(),
                terms.early_instalments(issued).last(),
            ));
        }
    }
});
