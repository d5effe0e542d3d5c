//! The BAI2 cash management format. Amounts are whole numbers of a currency's smallest unit.

use rust_decimal::Decimal;
use wco_ledger::{Currency, Movement, Statement};

use super::{Fault, amount, date, joined};

const OPENING: &str = "010";
const CLOSING: &str = "015";
/// A group that withdraws an earlier one, or is a test.
const VOID_GROUPS: [&str; 2] = ["2", "4"];

pub fn read(text: &str) -> Result<Vec<Statement>, Fault> {
    let (mut statements, mut group, records) = (Vec::<Statement>::new(), None, records(text));
    if !records.iter().any(|(_, record)| record.starts_with("99,")) {
        return Err((
            records.last().map_or(1, |(line, _)| *line),
            "it is cut short, with no closing record".to_owned(),
        ));
    }
    for (line, record) in &records {
        let (fields, line) = (record.split(',').map(str::trim).collect::<Vec<_>>(), *line);
        let field = |at: usize| fields.get(at).copied().unwrap_or_default();
        match (field(0), group) {
            ("02", _) => {
                group = Some((date(field(4), line)?, field(6))).filter(|_| !VOID_GROUPS.contains(&field(3)))
            }
            ("03", Some((day, currency))) => {
                let currency = [field(2), currency].into_iter().find(|it| !it.is_empty()).unwrap_or("USD");
                let mut statement = Statement {
                    account: field(1).to_owned(),
                    currency: currency.to_owned(),
                    closed_on: Some(day),
                    line,
                    ..Statement::default()
                };
                let mut at = 3;
                while at < fields.len() {
                    let balance = || {
                        (!field(at + 1).is_empty())
                            .then(|| in_units(field(at + 1), currency, line))
                            .transpose()
                    };
                    match field(at) {
                        OPENING => statement.opening = balance()?,
                        CLOSING => statement.closing = balance()?,
                        _ => {}
                    }
                    at = after_funds(&fields, at + 3);
                }
                statements.push(statement);
            }
            ("16", Some((day, _))) => {
                let statement =
                    statements.last_mut().ok_or((line, "an entry comes before any account".to_owned()))?;
                let sign = match field(1).parse() {
                    Ok(100..=399 | 720..=729 | 920..=959) => Decimal::ONE,
                    Ok(400..=699 | 960..=999) => Decimal::NEGATIVE_ONE,
                    Ok(890) => continue,
                    _ => {
                        return Err((line, "an entry's code is neither a credit's nor a debit's".to_owned()));
                    }
                };
                let (at, amount) =
                    (after_funds(&fields, 3), sign * in_units(field(2), &statement.currency, line)?);
                let text = joined(fields.iter().skip(at + 2).copied());
                statement.movements.push(Movement::new(day, amount, text, field(at + 1).to_owned()));
            }
            _ => {}
        }
    }
    Ok(statements)
}

/// Each with its continuations. Some banks put several on a line.
fn records(text: &str) -> Vec<(u32, String)> {
    let is_start = |text: &str| {
        ["01,", "02,", "03,", "16,", "49,", "88,", "98,", "99,"].iter().any(|code| text.starts_with(code))
    };
    let mut records = Vec::<(u32, String)>::new();
    for (text, line) in text.lines().zip(1..) {
        for piece in text.split_inclusive("/ ").map(str::trim) {
            let content = piece.trim_end_matches('/');
            match (content.strip_prefix("88,"), records.last_mut()) {
                (Some(more), Some((_, record))) => record.extend([",", more]),
                (None, Some((_, record))) if !is_start(content) && record.starts_with("16,") => {
                    record.extend([" ", content])
                }
                _ => records.push((line, content.to_owned())),
            }
        }
    }
    records
}

/// The field after the funds type at `at` and the fields that it brings.
fn after_funds(fields: &[&str], at: usize) -> usize {
    let count = || fields.get(at + 1).and_then(|it| it.parse::<u16>().ok()).map_or(0, usize::from);
    at + match fields.get(at).copied() {
        Some("V") => 3,
        Some("S") => 4,
        Some("D") => 2 + 2 * count(),
        _ => 1,
    }
}

fn in_units(text: &str, currency: &str, line: u32) -> Result<Decimal, Fault> {
    let decimals = currency.parse().map_or(2, Currency::decimals);
    Ok(amount(text, line)? * Decimal::new(1, if text.contains('.') { 0 } else { decimals }))
}
