//! Dates and months as people write them.

use std::ops::RangeInclusive;

use wco_ledger::{Date, Month};

use super::DateOrder;

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// A spreadsheet's count of days, from 1954 to 2119. Other numbers are more likely something else.
const SERIALS: RangeInclusive<i32> = 20_000..=80_000;
/// A year of two digits is in this century if it is under this.
const CENTURY_PIVOT: i32 = 70;

#[derive(Clone, Copy)]
pub enum Spelled {
    Plain(Date),
    Unordered(Parts),
}

/// Three numbers whose meaning depends on the file's order.
#[derive(Clone, Copy)]
pub struct Parts {
    numbers: [i32; 3],
    /// As in `26-03-16`.
    pub may_start_with_year: bool,
}

impl Parts {
    pub fn ends(self) -> [i32; 2] {
        [self.numbers[0], self.numbers[2]]
    }

    pub fn date(self, order: DateOrder) -> Option<Date> {
        let [first, second, third] = self.numbers;
        match order {
            DateOrder::Dmy => date(third, second, first),
            DateOrder::Mdy => date(third, first, second),
            DateOrder::Ymd => date(first, second, third),
        }
    }
}

/// A date that needs no setting to be read.
pub fn plain_date(text: &str) -> Option<Date> {
    match read(text)? {
        Spelled::Plain(date) => Some(date),
        Spelled::Unordered(_) => None,
    }
}

/// The two commonest spellings are tried first, by their shape.
pub fn read(text: &str) -> Option<Spelled> {
    if let [y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1] = *text.as_bytes()
        && let (Some(year), Some(month), Some(day)) =
            (digits(&[y0, y1, y2, y3]), digits(&[m0, m1]), digits(&[d0, d1]))
    {
        return Date::new(year, month as u8, day as u8).map(Spelled::Plain);
    }
    if let [a0, a1, b'.' | b'/', b0, b1, b'.' | b'/', y0, y1, y2, y3] = *text.as_bytes()
        && let (Some(first), Some(second), Some(year @ 100..)) =
            (digits(&[a0, a1]), digits(&[b0, b1]), digits(&[y0, y1, y2, y3]))
    {
        return Some(Spelled::Unordered(Parts {
            numbers: [first, second, year],
            may_start_with_year: false,
        }));
    }
    let mut words = words(without_time(text));
    let date = match [words.next()?, words.next().unwrap_or(""), words.next().unwrap_or("")] {
        _ if words.next().is_some() => None,
        [packed, "", ""] if packed.len() == 8 => {
            number(packed).and_then(|n| Date::new(n / 10_000, (n / 100 % 100) as u8, (n % 100) as u8))
        }
        [serial, "" | "0" | "00", ""] => {
            Some(Date::new(1900, 1, 1)? + (number(serial).filter(|n| SERIALS.contains(n))? - 2))
        }
        [y, m, d] if y.len() == 4 && number(y).is_some() => {
            date(year(y)?, number(m).or(month_name(m))?, day(d)?)
        }
        [d, m, y] | [m, d, y] if month_name(m).is_some() => date(year(y)?, month_name(m)?, day(d)?),
        [first, second, third] => {
            year(third)?;
            let numbers = [number(first)?, number(second)?, number(third)?];
            let may_start_with_year = first.len() == 2 && third.len() == 2 && text.contains('-');
            return Some(Spelled::Unordered(Parts { numbers, may_start_with_year }));
        }
    };
    date.map(Spelled::Plain)
}

/// `2026-03`, `202603`, `03/2026`, `March 2026` or `Mar-26`.
pub fn month(text: &str) -> Option<Month> {
    let mut words = words(text);
    let first_day = match [words.next()?, words.next().unwrap_or("")] {
        _ if words.next().is_some() => None,
        [packed, ""] if packed.len() == 6 => {
            number(packed).and_then(|n| Date::new(n / 100, (n % 100) as u8, 1))
        }
        [m, y] | [y, m] if month_name(m).is_some() => date(year(y)?, month_name(m)?, 1),
        [y, m] | [m, y] if y.len() == 4 => date(year(y)?, number(m)?, 1),
        _ => None,
    };
    first_day.map(Date::month)
}

/// The day is taken as written, whatever the time or its zone.
fn without_time(text: &str) -> &str {
    let Some((before, _)) = text.split_once(':') else { return text };
    before.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(['T', ' ']).unwrap_or(text)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, '/' | '-' | '.' | ',' | '\''));
    words.filter(|word| !word.is_empty() && position(WEEKDAYS, word).is_none())
}

fn date(year: i32, month: i32, day: i32) -> Option<Date> {
    let year = match year {
        ..CENTURY_PIVOT => year + 2000,
        CENTURY_PIVOT..100 => year + 1900,
        _ => year,
    };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?)
}

fn year(word: &str) -> Option<i32> {
    number(word).filter(|year| word.len() == 2 || (word.len() == 4 && *year >= 100))
}

fn day(word: &str) -> Option<i32> {
    number(["st", "nd", "rd", "th"].iter().find_map(|suffix| word.strip_suffix(suffix)).unwrap_or(word))
}

pub fn is_month_name(word: &str) -> bool {
    month_name(word).is_some()
}

fn month_name(word: &str) -> Option<i32> {
    position(MONTHS, word)
}

/// From 1: the place of the name that `word` spells, or shortens to three letters or more.
fn position(names: &str, word: &str) -> Option<i32> {
    if word.len() < 3 || !word.starts_with(char::is_alphabetic) {
        return None;
    }
    let is_start = |name: &str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    names.split(' ').zip(1..).find(|(name, _)| is_start(name)).map(|(_, place)| place)
}

fn number(word: &str) -> Option<i32> {
    (1..=8).contains(&word.len()).then(|| digits(word.as_bytes()))?
}

fn digits(bytes: &[u8]) -> Option<i32> {
    bytes.iter().try_fold(0, |sum, byte| byte.is_ascii_digit().then(|| sum * 10 + i32::from(byte - b'0')))
}
