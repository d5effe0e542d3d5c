//! Bank statements. Reading one and checking that it adds up are separate steps.

pub mod accounts;
mod bai2;
mod camt;
pub mod downloads;
pub mod listed;
mod mt940;
mod ofx;
pub mod pain002;
pub mod synced;
mod xml;

use rust_decimal::Decimal;
use wco_ledger::{Date, Statement};

use crate::sheet::bounded;
use crate::text::quoted;

/// A format shows itself within this much of a file's start.
const HEAD_BYTES: usize = 4096;

/// Its line, and what is wrong there.
type Fault = (u32, String);
type Reader = fn(&str) -> Result<Vec<Statement>, Fault>;

/// With the format's name. None if the text is no bank format.
pub fn read(file: &str, text: &str) -> Option<(&'static str, Result<Vec<Statement>, String>)> {
    let head = text[..text.floor_char_boundary(HEAD_BYTES)].trim_start();
    let has_tag =
        |tag: &str| head.lines().any(|line| line.trim_start_matches(char::is_control).starts_with(tag));
    let (format, reader): (_, Reader) = match () {
        () if head.starts_with('<') && head.contains("BkToCstmrStmt") => ("camt.053", camt::read),
        () if head.contains("<OFX>") || head.starts_with("OFXHEADER") => ("OFX", ofx::read),
        () if has_tag(":25:") && head.contains(":20:") => ("MT940", mt940::read),
        () if head.starts_with("01,") && has_tag("03,") && head.contains("02,") => ("BAI2", bai2::read),
        () => return None,
    };
    let statements = reader(text).and_then(|found| {
        if found.is_empty() { Err((1, "it holds no statement".to_owned())) } else { Ok(found) }
    });
    Some((
        format,
        statements.map_err(|(line, why)| {
            format!("{file} line {line}: {why}; download the {format} file again, or remove it")
        }),
    ))
}

/// With a point or a comma before any decimals, and no other mark.
fn amount(text: &str, line: u32) -> Result<Decimal, Fault> {
    let plain = text.trim().replace(',', ".");
    let value = plain.trim_end_matches('.').parse().ok().filter(|_| !plain.contains('_'));
    value.and_then(bounded).ok_or_else(|| (line, format!("{} is not an amount", quoted(text))))
}

/// `YYMMDD`, or anything that starts `YYYYMMDD` or `YYYY-MM-DD`.
fn date(text: &str, line: u32) -> Result<Date, Fault> {
    let digits: String = text.trim().chars().filter(|it| *it != '-').take(8).collect();
    let whole = match digits.len() {
        6 => format!("{}{digits}", if digits.as_str() < "70" { 20 } else { 19 }),
        _ => digits,
    };
    let read = || {
        let (year, month, day) =
            (whole.get(..4)?.parse().ok()?, whole.get(4..6)?.parse().ok()?, whole.get(6..8)?.parse().ok()?);
        // Banks that count 30 days to every month write 30 February.
        Date::new(year, month, day).or_else(|| {
            Some(Date::new(year, month, 1).filter(|_| (29..=30).contains(&day))?.month().last_day())
        })
    };
    read().ok_or_else(|| (line, format!("{} is not a date", quoted(text))))
}

fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
