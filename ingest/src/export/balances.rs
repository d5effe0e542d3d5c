//! The opening and closing balances that a bank writes on lines of their own.

use rust_decimal::Decimal;
use wco_ledger::Date;

use super::grid::Line;
use super::header::Header;
use super::values::Values;
use super::words::{after, has_word};
use crate::field::Field;
use crate::sheet::{dates, numbers};

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Opening,
    Closing,
    /// It may count an overdraft or pending payments, so it is not the cash.
    Available,
}

/// The longer come first.
const LABELS: [(End, &[&str]); 3] = [
    (
        End::Opening,
        &[
            "Opening ledger balance",
            "Opening balance",
            "Beginning balance",
            "Starting balance",
            "Previous balance",
            "Balance brought forward",
            "Brought forward",
            "Balance b/f",
            "Anfangssaldo",
            "Alter Kontostand",
        ],
    ),
    (End::Available, &["Available balance", "Balance available"]),
    (
        End::Closing,
        &[
            "Closing ledger balance",
            "Closing balance",
            "Ending balance",
            "Ledger balance",
            "Book balance",
            "Current balance",
            "Account balance",
            "Statement balance",
            "Balance carried forward",
            "Carried forward",
            "Balance c/f",
            "Balance",
            "Endsaldo",
            "Neuer Kontostand",
            "Kontostand",
            "Saldo",
        ],
    ),
];

#[derive(Clone, Copy)]
pub struct Stated {
    pub end: End,
    pub value: Decimal,
    pub date: Option<Date>,
}

/// With what follows the label, which may be a date or a figure. `Balance transfer` is none.
pub fn label(cell: &str) -> Option<(End, &str)> {
    let (end, rest) = LABELS
        .iter()
        .find_map(|(end, labels)| Some((*end, labels.iter().find_map(|it| after(cell, it))?)))?;
    let is_filler = |word: &str| {
        has_word(word, "as of at on vom am per cr dr") || dates::is_month_name(word) || numbers::is_unit(word)
    };
    rest.split(|it: char| !it.is_alphabetic()).all(is_filler).then_some((end, rest))
}

/// Whether a row under the header states a balance, and is no movement.
pub fn is_line(header: &Header<'_>, line: &Line) -> bool {
    let first = line.filled().next().map_or("", |(_, cell)| cell);
    [first, header.cell(line, Field::Text)].into_iter().any(|cell| label(cell).is_some())
}

/// Above the header, or among the rows.
pub fn stated(header: &Header<'_>, values: &Values) -> Vec<Stated> {
    let mut found = Vec::new();
    for line in header.grid.lines.iter().filter(|line| line.number != header.line().number) {
        let is_row = line.number > header.line().number;
        if is_row && !is_line(header, line) {
            continue;
        }
        for (place, cell) in line.filled() {
            let Some((end, rest)) = label(cell) else { continue };
            let in_column = |field| values.amount(line, header.column(field).filter(|_| is_row)?);
            let value = in_column(Field::Balance)
                .or(in_column(Field::Amount))
                .or_else(|| beside(line, place, values));
            let own = || values.amount_in(cell.rsplit_once(':')?.1.trim());
            let day = rest
                .find(|it: char| it.is_ascii_digit())
                .and_then(|at| values.likely_date(rest[at..].trim_end_matches(':')));
            let date = day.or_else(|| line.filled().find_map(|(_, cell)| values.likely_date(cell)));
            found.extend(value.or_else(own).map(|value| Stated { end, value, date }));
        }
    }
    found
}

/// The first figure after a label, unless another label comes first.
fn beside(line: &Line, place: usize, values: &Values) -> Option<Decimal> {
    let later =
        line.filled().filter(|(other, _)| *other > place).take_while(|(_, cell)| label(cell).is_none());
    later.into_iter().find_map(|(other, _)| values.amount(line, other))
}
