//! Calendar days and months.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::{Add, Sub};
use std::str::FromStr;

use jiff::civil::{self, Weekday};
use serde::{Deserialize, Serialize, Serializer};

/// A calendar day, held as a count of days so that the forecast's arithmetic is integer arithmetic.
/// The count is never zero, so that a missing date takes no more room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Date(NonZeroU32);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a date between 1900 and 2199 written as YYYY-MM-DD")]
pub struct DateError(String);

const EPOCH: civil::Date = civil::date(1970, 1, 1);
const SECONDS_A_DAY: i64 = 86_400;

impl Date {
    pub(crate) const EPOCH: Date = Date::at(0);

    /// `days` are counted from 1 January 1970.
    #[inline]
    const fn at(days: i32) -> Date {
        match NonZeroU32::new((days ^ i32::MIN).cast_unsigned()) {
            Some(count) => Date(count),
            None => Date(NonZeroU32::MIN),
        }
    }

    #[inline]
    fn days(self) -> i32 {
        self.0.get().cast_signed() ^ i32::MIN
    }

    /// None for a day that does not exist, or one outside the years 1900 to 2199.
    #[inline]
    pub fn new(year: i32, month: u8, day: u8) -> Option<Date> {
        let year = i16::try_from(year).ok().filter(|year| (1900..2200).contains(year))?;
        civil::Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok().map(Date::from_civil)
    }

    #[inline]
    pub fn from_civil(date: civil::Date) -> Date {
        // jiff's whole range is under four million days.
        Date::at((date.duration_since(EPOCH).as_secs() / SECONDS_A_DAY) as i32)
    }

    pub fn civil(self) -> civil::Date {
        EPOCH.saturating_add(jiff::SignedDuration::from_secs(i64::from(self.days()) * SECONDS_A_DAY))
    }

    pub fn weekday(self) -> Weekday {
        Weekday::Thursday.wrapping_add(self.days())
    }

    pub fn month(self) -> Month {
        let date = self.civil();
        Month(i32::from(date.year()) * 12 + i32::from(date.month()) - 1)
    }

    /// The day of the month, from 1.
    pub fn day(self) -> i32 {
        self.civil().day().into()
    }

    /// Every day from this one to `last`, both included.
    pub fn through(self, last: Date) -> impl DoubleEndedIterator<Item = Date> + Clone {
        (self.days()..=last.days()).map(Date::at)
    }
}

impl Add<i32> for Date {
    type Output = Date;
    #[inline]
    fn add(self, days: i32) -> Date {
        Date::at(self.days().saturating_add(days))
    }
}

impl Sub<i32> for Date {
    type Output = Date;
    #[inline]
    fn sub(self, days: i32) -> Date {
        Date::at(self.days().saturating_sub(days))
    }
}

impl Sub for Date {
    type Output = i32;
    #[inline]
    fn sub(self, earlier: Date) -> i32 {
        self.days().saturating_sub(earlier.days())
    }
}

impl FromStr for Date {
    type Err = DateError;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let date = text.parse::<civil::Date>().ok().filter(|date| (1900..2200).contains(&date.year()));
        date.map(Date::from_civil).ok_or_else(|| DateError(text.to_owned()))
    }
}

impl TryFrom<String> for Date {
    type Error = String;
    /// Reads what was stored, which may lie past the range that is accepted as input.
    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Date::from_civil).map_err(|error: jiff::Error| error.to_string())
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.civil().fmt(f)
    }
}

impl fmt::Debug for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A calendar month, written `2026-03`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Month(i32);

impl Month {
    pub fn year(self) -> i32 {
        self.0.div_euclid(12)
    }

    /// 1 for January.
    pub fn number(self) -> i32 {
        self.0.rem_euclid(12) + 1
    }

    pub fn first_day(self) -> Date {
        let year = self.year().clamp(1, 9999) as i16;
        Date::from_civil(civil::date(year, self.number() as i8, 1))
    }

    pub fn last_day(self) -> Date {
        (self + 1).first_day() - 1
    }

    pub fn days(self) -> i32 {
        (self + 1).first_day() - self.first_day()
    }

    /// That day of this month, or its last if the month is shorter.
    pub fn day(self, day: i32) -> Date {
        self.first_day() + (day.min(self.days()).max(1) - 1)
    }
}

impl Add<i32> for Month {
    type Output = Month;
    fn add(self, months: i32) -> Month {
        Month(self.0.saturating_add(months))
    }
}

impl Sub for Month {
    type Output = i32;
    fn sub(self, earlier: Month) -> i32 {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}", self.year(), self.number())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn date(text: &str) -> Date {
        text.parse().unwrap()
    }

    #[test]
    fn counts_days_across_leap_years_and_the_epoch() {
        assert_eq!(date("2024-03-01") - date("2024-02-28"), 2);
        assert_eq!(date("1969-12-31") + 1, date("1970-01-01"));
        assert_eq!(date("1900-01-01").to_string(), "1900-01-01");
        assert_eq!(date("2026-03-31").weekday(), Weekday::Tuesday);
        assert_eq!(date("1969-12-28").weekday(), Weekday::Sunday);
    }

    #[test]
    fn is_stored_as_it_is_shown() {
        for day in
            date("1999-12-01").through(date("2001-01-31")).chain([Date::at(i32::MIN), Date::at(i32::MAX)])
        {
            assert_eq!(serde_json::to_value(day).unwrap(), day.to_string());
        }
    }

    #[test]
    fn a_day_past_the_months_end_is_its_last() {
        let january = date("2026-01-31").month();
        assert_eq!((january + 1).day(31), date("2026-02-28"));
        assert_eq!((january + -1).last_day(), date("2025-12-31"));
        assert_eq!((january + 11).to_string(), "2026-12");
    }

    #[test]
    fn refuses_days_that_do_not_exist_or_are_out_of_range() {
        assert_eq!(Date::new(2026, 2, 29), None);
        assert_eq!(Date::new(9999, 12, 31), None);
        assert!("0001-01-01".parse::<Date>().is_err());
    }
}
