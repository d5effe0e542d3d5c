//! How a file writes dates and numbers, where one cell alone cannot say.

use std::cmp::Ordering;

use serde::Deserialize;

use super::dates::{self, Spelled};
use super::{Sheet, numbers};
use crate::text::trimmed;

const DATE_COLUMNS: &str = "issued due paid_on promised_on date until month";
pub(super) const NUMBER_COLUMNS: &str = "amount open_amount on_hand unit_cost lead_time_days min_order monthly_demand \
    monthly_demand_sd annual_revenue quantity revenue cogs purchases balance minimum rate";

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

impl Sheet<'_> {
    pub(super) fn date_order(&self) -> Option<DateOrder> {
        self.style.date_order.or_else(|| self.evidence().date_order)
    }

    pub(super) fn decimal_mark(&self) -> Option<DecimalMark> {
        self.style.decimal_mark.or_else(|| self.evidence().decimal_mark)
    }

    /// Cells that can be read only one way vote. Those that lose are then bad rows.
    fn evidence(&self) -> &Style {
        self.evidence.get_or_init(|| {
            let places = |names: &str| names.split(' ').filter_map(|name| self.column(name).place).collect();
            let (date_places, number_places): (Vec<_>, Vec<_>) =
                (places(DATE_COLUMNS), places(NUMBER_COLUMNS));
            let (mut day_first, mut point) = (0_i64, 0_i64);
            self.records(|_, record, _| {
                let cell = |place: &usize| record.get(*place).map(trimmed);
                day_first += date_places
                    .iter()
                    .filter_map(cell)
                    .filter_map(dates::read)
                    .map(day_first_vote)
                    .sum::<i64>();
                for figure in number_places.iter().filter_map(cell).filter_map(numbers::read) {
                    point += i64::from(figure.value(DecimalMark::Point).is_some());
                    point -= i64::from(figure.value(DecimalMark::Comma).is_some());
                }
            });
            Style {
                date_order: winner(day_first, DateOrder::Dmy, DateOrder::Mdy),
                decimal_mark: winner(point, DecimalMark::Point, DecimalMark::Comma),
            }
        })
    }
}

/// One for a date that can only have its day first, and minus one for one that can only have its month.
pub fn day_first_vote(spelled: Spelled) -> i64 {
    let Spelled::Unordered(parts) = spelled else { return 0 };
    i64::from(parts.date(DateOrder::Dmy).is_some()) - i64::from(parts.date(DateOrder::Mdy).is_some())
}

pub fn winner<T>(lead: i64, ahead: T, behind: T) -> Option<T> {
    match lead.cmp(&0) {
        Ordering::Greater => Some(ahead),
        Ordering::Less => Some(behind),
        Ordering::Equal => None,
    }
}
