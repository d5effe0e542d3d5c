//! The weekdays on which suppliers are paid.

use wco_ledger::{Books, Date, RunDay, Side};

use crate::DAYS;
use crate::bank::Bank;

const WEEKDAYS: [RunDay; 5] =
    [RunDay::Monday, RunDay::Tuesday, RunDay::Wednesday, RunDay::Thursday, RunDay::Friday];
/// One or two weekdays must carry this share of the money, and each a quarter of it.
const NEARLY_ALL: f64 = 0.8;
const LEAST_RUNS: usize = 6;

/// As the settings have them, or else as the bank shows them.
pub(super) fn of(books: &Books, side: Side, bank: &Bank) -> Vec<RunDay> {
    if side == Side::Receivable {
        return Vec::new();
    }
    if !books.settings.payment_runs.is_empty() {
        return books.settings.payment_runs.clone();
    }
    let recent: Vec<_> = bank.trade(side).filter(|it| books.as_of - it.date < 2 * DAYS as i32).collect();
    let total: f64 = recent.iter().map(|it| it.size()).sum();
    let share = |run: RunDay| {
        recent.iter().filter(|it| is_run(run, it.date)).map(|it| it.size()).sum::<f64>() / total
    };
    let runs: Vec<_> = WEEKDAYS.into_iter().filter(|&run| share(run) >= 0.25).collect();
    let is_shown = recent.chunk_by(|a, b| a.date == b.date).count() >= LEAST_RUNS
        && runs.len() <= 2
        && runs.iter().map(|&run| share(run)).sum::<f64>() >= NEARLY_ALL;
    if is_shown { runs } else { Vec::new() }
}

/// The day of the last run that has been made, or the last business day if any is one.
pub(super) fn last(runs: &[RunDay], books: &Books) -> Date {
    let is_made = |day: &Date| {
        runs.iter().any(|&run| is_run(run, *day)) && books.settings.calendar.on_or_after(*day) <= books.as_of
    };
    (books.as_of - 14)
        .through(books.as_of)
        .rfind(is_made)
        .unwrap_or(books.settings.calendar.on_or_before(books.as_of))
}

fn is_run(run: RunDay, day: Date) -> bool {
    run as i8 == day.weekday().to_monday_zero_offset()
}
