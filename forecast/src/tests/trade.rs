//! Forty weeks of trade with three parties whose habits are known.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wco_ledger::Date;

pub const TODAY: &str = "2026-03-31";

#[derive(Clone)]
pub struct Row {
    pub party: &'static str,
    pub issued: Date,
    pub amount: u32,
    pub paid_on: Date,
}

pub fn day(text: &str) -> Date {
    text.parse().unwrap()
}

fn weekday_from(date: Date) -> Date {
    let offset = i32::from(date.weekday().to_monday_zero_offset());
    if offset > 4 { date + (7 - offset) } else { date }
}

/// Each is invoiced every weekday, net 30. Prompt pays when due, Slow 20 days later, and Monthly on the
/// first 15th after the due date.
pub fn habits() -> Vec<Row> {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let days = (day(TODAY) - 280).through(day(TODAY)).filter(|&date| weekday_from(date) == date);
    let rows = days.flat_map(|issued| {
        let due = issued + 30;
        let run = due.through(due + 31).find(|date| date.day() == 15).unwrap();
        [("Prompt", issued, due), ("Slow", issued, due + 20), ("Monthly", issued, run)]
    });
    let row = |(party, issued, paid)| Row {
        party,
        issued,
        amount: random.random_range(900..1100),
        paid_on: weekday_from(paid),
    };
    rows.map(row).collect()
}

/// The ledger as an export on that day would show it: with its history, or as an aging report.
pub fn ledger(rows: &[Row], on: Date, has_history: bool) -> String {
    let known =
        rows.iter().enumerate().filter(|(_, row)| row.issued <= on && (has_history || row.paid_on > on));
    let lines = known.map(|(number, row)| {
        let paid_on = if row.paid_on <= on { row.paid_on.to_string() } else { String::new() };
        format!("{number},{},{},{},{},{paid_on},,\n", row.party, row.issued, row.issued + 30, row.amount)
    });
    format!("invoice,customer,issued,due,amount,paid_on,promised_on,disputed\n{}", lines.collect::<String>())
}
