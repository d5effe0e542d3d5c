//! The one reader of a cell's text, for wco's own tables and for exports alike.
//!
//! How the file writes dates and numbers is asked for only by a cell that needs it, since finding out takes a
//! pass over the whole file.

use rust_decimal::Decimal;
use wco_ledger::{Date, Month};

use super::dates::{self, Spelled};
use super::numbers::{self, TOO_LARGE, Unit, bounded};
use super::{DateOrder, DecimalMark};

pub const EMPTY: &str = "is empty; fill it in, or delete the row";
pub const NOT_A_DATE: &str = "is not a date between 1900 and 2199; write it like 2026-03-31";
pub const NOT_A_NUMBER: &str = "is not a number; write it in full, like 1234.56 or -1234.56";
pub const NOT_A_MONTH: &str = "is not a month; write it like 2026-03";
const OTHER_ORDER: &str = "is not in the order that the file's other dates or date_order give; \
    write it like 2026-03-31";
const UNSETTLED_ORDER: &str = "has its day, month and year in an order that the file does not settle; \
    set date_order to \"dmy\", \"mdy\" or \"ymd\" in the settings, or write dates like 2026-03-31";
const UNSETTLED_MARK: &str = "has a decimal mark that the file does not settle; \
    set decimal_mark to \".\" or \",\" in the settings";
const OTHER_MARK: &str = "lacks the decimal mark that the file's other numbers or decimal_mark give; \
    write them all alike";
/// What programs write for no value.
const BLANKS: [&str; 5] = ["null", "n/a", "na", "none", "nan"];
/// The first years that databases can hold, which they write for no date.
const FIRST_YEARS: [&str; 2] = ["0001", "1753"];

/// Why a cell cannot be read.
#[derive(Clone, Copy)]
pub enum Unread {
    Bad(&'static str),
    /// No row of the file can be trusted until a setting says.
    Unsettled(&'static str),
}

/// A number, with any currency sign or code that it was written with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figure {
    pub value: Decimal,
    pub unit: Option<Unit>,
}

pub fn is_blank(text: &str) -> bool {
    text.is_empty() || BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(text))
}

#[inline]
pub fn date(text: &str, order: impl FnOnce() -> Option<DateOrder>) -> Result<Option<Date>, Unread> {
    let parts = match dates::read(text) {
        Some(Spelled::Plain(date)) => return Ok(Some(date)),
        Some(Spelled::Unordered(parts)) => parts,
        None if is_no_date(text) => return Ok(None),
        None => return Err(Unread::Bad(NOT_A_DATE)),
    };
    let order = order();
    let usable = order.filter(|order| *order != DateOrder::Ymd || parts.may_start_with_year);
    if let Some(date) = usable.and_then(|order| parts.date(order)) {
        return Ok(Some(date));
    }
    let [day_first, month_first, year_first] =
        [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd].map(|order| parts.date(order));
    match order {
        _ if day_first.or(month_first).or(year_first).is_none() => Err(Unread::Bad(NOT_A_DATE)),
        Some(_) => Err(Unread::Bad(OTHER_ORDER)),
        None if day_first == month_first && !parts.may_start_with_year => Ok(day_first),
        None => Err(Unread::Unsettled(UNSETTLED_ORDER)),
    }
}

fn is_no_date(text: &str) -> bool {
    is_blank(text)
        || text.chars().all(|it| "0./-".contains(it))
        || (text.len() > 7 && text.split(['.', '/', '-', ' ']).any(|part| FIRST_YEARS.contains(&part)))
}

/// A month, or any day in it.
pub fn month(text: &str, order: impl FnOnce() -> Option<DateOrder>) -> Result<Option<Month>, Unread> {
    match dates::month(text) {
        None if dates::read(text).is_some() => Ok(date(text, order)?.map(Date::month)),
        None if !text.is_empty() => Err(Unread::Bad(NOT_A_MONTH)),
        month => Ok(month),
    }
}

#[inline]
pub fn number(text: &str, mark: impl FnOnce() -> Option<DecimalMark>) -> Result<Option<Figure>, Unread> {
    if let Some(value) = numbers::plain(text) {
        return Ok(Some(Figure { value, unit: None }));
    }
    let Some(written) = numbers::read(text) else {
        return if is_blank(text) { Ok(None) } else { Err(Unread::Bad(NOT_A_NUMBER)) };
    };
    let value = match [DecimalMark::Point, DecimalMark::Comma].map(|mark| written.value(mark)) {
        [None, None] => return Err(Unread::Bad(NOT_A_NUMBER)),
        [point, comma] if point == comma || comma.is_none() => point,
        [point, comma] => match mark().ok_or(Unread::Unsettled(UNSETTLED_MARK))? {
            DecimalMark::Point => point,
            DecimalMark::Comma => comma,
        },
    };
    let value = bounded(value.ok_or(Unread::Bad(OTHER_MARK))?).ok_or(Unread::Bad(TOO_LARGE))?;
    Ok(Some(Figure { value, unit: written.unit }))
}
