//! Turns a holiday file into days. A line holds one rule, and `#` starts a comment:
//!
//! ```text
//! every 07-04 [sunday-to-monday | next-free-weekday]
//! every monday 3 of 01       the third in January; -1 is the last
//! every easter -2            days from Easter Sunday
//! since 1986 every ...
//! add 2022-09-19             a one-off holiday
//! drop 2022-05-30            a usual holiday that was moved
//! ```

use foldhash::HashSet;
use jiff::civil::{self, Weekday};

use super::is_weekend;
use crate::Date;

const FIRST_YEAR: i16 = 1900;
/// Past the last date that can be read, by more than any terms or forecast add to it.
const LAST_YEAR: i16 = 2210;

pub fn holidays(file: &str) -> HashSet<Date> {
    let mut days = HashSet::default();
    for rule in rules(file) {
        // The files are compiled in, and a test holds that every rule applies.
        apply(&rule, FIRST_YEAR, &mut days);
    }
    days
}

pub fn rules(file: &str) -> impl Iterator<Item = Vec<&str>> {
    let words = file.lines().map(|line| line.split_whitespace().take_while(|word| *word != "#").collect());
    words.filter(|words: &Vec<_>| !words.is_empty())
}

/// None if the rule is not understood.
pub fn apply(rule: &[&str], since: i16, days: &mut HashSet<Date>) -> Option<()> {
    match rule {
        ["since", year, rule @ ..] => apply(rule, year.parse().ok()?, days),
        ["add", date] => days.insert(date.parse().ok()?).then_some(()),
        ["drop", date] => days.remove(&date.parse().ok()?).then_some(()),
        ["every", day @ ..] => (since..=LAST_YEAR).try_for_each(|year| {
            days.insert(day_in(year, day, days)?);
            Some(())
        }),
        _ => None,
    }
}

fn day_in(year: i16, rule: &[&str], taken: &HashSet<Date>) -> Option<Date> {
    let fixed = |text: &str| {
        let (month, day) = text.split_once('-')?;
        civil::Date::new(year, month.parse().ok()?, day.parse().ok()?).ok().map(Date::from_civil)
    };
    let nth = |weekday, nth: &str, month: &str| {
        let first = civil::Date::new(year, month.parse().ok()?, 1).ok()?;
        first.nth_weekday_of_month(nth.parse().ok()?, weekday).ok().map(Date::from_civil)
    };
    match rule {
        ["easter", offset] => Some(fixed("03-22")? + days_to_easter(year.into()) + offset.parse().ok()?),
        ["monday", which, "of", month] => nth(Weekday::Monday, which, month),
        ["thursday", which, "of", month] => nth(Weekday::Thursday, which, month),
        [day] => fixed(day),
        [day, "sunday-to-monday"] => fixed(day).map(|day| day + i32::from(day.weekday() == Weekday::Sunday)),
        [day, "next-free-weekday"] => {
            let day = fixed(day)?;
            day.through(day + 7).find(|day| !is_weekend(*day) && !taken.contains(day))
        }
        _ => None,
    }
}

/// Days from 22 March, the earliest Easter, to this year's, by the anonymous Gregorian algorithm.
fn days_to_easter(year: i32) -> i32 {
    let (golden, century, in_century) = (year % 19, year / 100, year % 100);
    let lunar_correction = (century - (century + 8) / 25 + 1) / 3;
    let to_full_moon = (19 * golden + century - century / 4 - lunar_correction + 15) % 30;
    let to_sunday = (32 + 2 * (century % 4) + 2 * (in_century / 4) - to_full_moon - in_century % 4) % 7;
    to_full_moon + to_sunday - 7 * ((golden + 11 * to_full_moon + 22 * to_sunday) / 451)
}
