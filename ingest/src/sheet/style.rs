//! How a file writes dates and numbers, where one cell alone cannot say.

use std::cmp::Ordering;

use serde::Deserialize;

use super::dates::{self, Spelled};
use super::numbers;

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum DecimalMark {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

impl Style {
    /// The one rule: what a file shows outranks the company's settings, which are for files that do not show.
    /// Cells cannot show that the year comes first, so that setting stands.
    pub fn or(self, settings: Style) -> Style {
        let year_first = settings.date_order.filter(|order| *order == DateOrder::Ymd);
        Style {
            date_order: year_first.or(self.date_order).or(settings.date_order),
            decimal_mark: self.decimal_mark.or(settings.decimal_mark),
        }
    }
}

/// Cells that can be read only one way vote. Those that lose are then bad rows.
#[derive(Default)]
pub struct Votes {
    day_first: i64,
    point: i64,
    /// Of dates like `26-03-16`, the least and the most at each end.
    ends: Option<[(i32, i32); 2]>,
    is_year_last: bool,
}

impl Votes {
    pub fn date(&mut self, text: &str) {
        let Some(Spelled::Unordered(parts)) = dates::read(text) else { return };
        let is_valid = |order| parts.date(order).is_some();
        self.day_first += i64::from(is_valid(DateOrder::Dmy)) - i64::from(is_valid(DateOrder::Mdy));
        self.is_year_last |= !(parts.may_start_with_year && is_valid(DateOrder::Ymd));
        let ends = parts.ends();
        let ranges = self.ends.get_or_insert(ends.map(|it| (it, it)));
        for (range, end) in ranges.iter_mut().zip(ends) {
            *range = (range.0.min(end), range.1.max(end));
        }
    }

    pub fn number(&mut self, text: &str) {
        let Some(written) = numbers::read(text) else { return };
        let is_valid = |mark| i64::from(written.value(mark).is_some());
        self.point += is_valid(DecimalMark::Point) - is_valid(DecimalMark::Comma);
    }

    pub fn style(&self) -> Style {
        // The year is the end of a date that varies least.
        let is_year_last =
            self.is_year_last || self.ends.is_some_and(|[first, last]| first.1 - first.0 > last.1 - last.0);
        Style {
            date_order: winner(self.day_first, DateOrder::Dmy, DateOrder::Mdy).filter(|_| is_year_last),
            decimal_mark: winner(self.point, DecimalMark::Point, DecimalMark::Comma),
        }
    }
}

pub fn winner<T>(lead: i64, ahead: T, behind: T) -> Option<T> {
    match lead.cmp(&0) {
        Ordering::Greater => Some(ahead),
        Ordering::Less => Some(behind),
        Ordering::Equal => None,
    }
}
