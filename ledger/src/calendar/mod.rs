//! The days on which banks move money.

mod rules;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use enum_map::{Enum, EnumMap};
use foldhash::HashSet;
use jiff::civil::Weekday;
use serde::{Deserialize, Serialize};

use crate::{Currency, Date};

/// Open on every weekday that is not a holiday.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calendar {
    built_in: Vec<Holidays>,
    extra: BTreeSet<Date>,
}

/// A built-in list of bank holidays.
#[derive(Clone, Copy, Debug, PartialEq, Enum, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holidays {
    /// The Federal Reserve's.
    Us,
    /// England and Wales.
    Uk,
    /// The euro area's settlement system.
    Target,
}

/// Longer than all the years that holidays can be listed for, so a search always meets an open day.
const LONGEST_CLOSURE_DAYS: i32 = 200_000;

impl Calendar {
    pub fn new(built_in: Vec<Holidays>, extra: impl IntoIterator<Item = Date>) -> Calendar {
        Calendar { built_in, extra: extra.into_iter().collect() }
    }

    pub fn for_currency(currency: Currency) -> Calendar {
        Calendar::new(Holidays::for_currency(currency).into_iter().collect(), [])
    }

    pub fn is_open(&self, date: Date) -> bool {
        !is_weekend(date)
            && !self.extra.contains(&date)
            && !self.built_in.iter().any(|holidays| holidays.days().contains(&date))
    }

    pub fn on_or_after(&self, date: Date) -> Date {
        date.through(date + LONGEST_CLOSURE_DAYS).find(|day| self.is_open(*day)).unwrap_or(date)
    }

    pub fn on_or_before(&self, date: Date) -> Date {
        (date - LONGEST_CLOSURE_DAYS).through(date).rfind(|day| self.is_open(*day)).unwrap_or(date)
    }
}

impl Holidays {
    pub fn for_currency(currency: Currency) -> Option<Holidays> {
        match currency.code() {
            "USD" => Some(Holidays::Us),
            "GBP" => Some(Holidays::Uk),
            "EUR" => Some(Holidays::Target),
            _ => None,
        }
    }

    fn rules(self) -> &'static str {
        match self {
            Holidays::Us => include_str!("us.txt"),
            Holidays::Uk => include_str!("uk.txt"),
            Holidays::Target => include_str!("target.txt"),
        }
    }

    fn days(self) -> &'static HashSet<Date> {
        static DAYS: LazyLock<EnumMap<Holidays, HashSet<Date>>> =
            LazyLock::new(|| EnumMap::from_fn(|it: Holidays| rules::holidays(it.rules())));
        &DAYS[self]
    }
}

fn is_weekend(date: Date) -> bool {
    matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday)
}
