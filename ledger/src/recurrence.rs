//! The days on which a scheduled item falls, before any move to a business day.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Date, Repeat, words};

const MONTH_NAMES: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/// As a day of the month.
const LAST: i32 = 31;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Recurrence {
    Once {
        on: Date,
    },
    /// Every so many weeks, before and after `from`.
    Weeks {
        weeks: i32,
        from: Date,
    },
    /// A day past a month's end is its last. Months count from 1.
    Months {
        days: Vec<i32>,
        months: Vec<i32>,
    },
    /// A month's amount, in equal parts on its business days.
    Spread,
}

impl Recurrence {
    pub fn of(first: Date, repeat: Option<Repeat>) -> Recurrence {
        let every = |months| Recurrence::every(months, first, vec![first.day()]);
        match repeat {
            None => Recurrence::Once { on: first },
            Some(Repeat::Weekly) => Recurrence::Weeks { weeks: 1, from: first },
            Some(Repeat::Fortnightly) => Recurrence::Weeks { weeks: 2, from: first },
            Some(Repeat::Semimonthly) => Recurrence::every(1, first, twice_a_month(first).into()),
            Some(Repeat::Monthly) => every(1),
            Some(Repeat::Quarterly) => every(3),
            Some(Repeat::Yearly) => every(12),
        }
    }

    /// Every so many months, that of `one` among them.
    pub fn every(months: i32, one: Date, days: Vec<i32>) -> Recurrence {
        let is_due = |number: &i32| (number - one.month().number()) % months.max(1) == 0;
        Recurrence::Months { days, months: (1..=12).filter(is_due).collect() }
    }

    /// The same rhythm, with its `next` day moved to another.
    pub fn moved(&self, next: Date, to: Date) -> Recurrence {
        match self {
            Recurrence::Once { .. } => Recurrence::Once { on: to },
            Recurrence::Weeks { weeks, .. } => Recurrence::Weeks { weeks: *weeks, from: to },
            Recurrence::Months { days, .. } if days.len() > 1 => {
                Recurrence::of(to, Some(Repeat::Semimonthly))
            }
            Recurrence::Months { months, .. } => {
                let later = to.month() - next.month();
                let mut months: Vec<_> =
                    months.iter().map(|it| (it - 1 + later).rem_euclid(12) + 1).collect();
                months.sort_unstable();
                Recurrence::Months { days: vec![to.day()], months }
            }
            Recurrence::Spread => Recurrence::of(to, Some(Repeat::Monthly)),
        }
    }

    /// In order, with both ends included. A spread amount is on every day.
    pub fn days(&self, from: Date, to: Date) -> Vec<Date> {
        let mut all: Vec<_> = match self {
            Recurrence::Once { on } => vec![*on],
            Recurrence::Weeks { weeks, from: one } => {
                let step = 7 * (*weeks).max(1);
                (from + (*one - from).rem_euclid(step))
                    .through(to)
                    .step_by(step.unsigned_abs() as usize)
                    .collect()
            }
            Recurrence::Months { days, months } => {
                let first = from.month();
                let due = (0..=to.month() - first).map(|later| first + later);
                let due = due.filter(|month| months.contains(&month.number()));
                due.flat_map(|month| days.iter().map(move |&day| month.day(day))).collect()
            }
            Recurrence::Spread => from.through(to).collect(),
        };
        all.retain(|day| (from..=to).contains(day));
        all
    }

    /// How many of its amounts a year holds. None for one that does not repeat.
    pub fn times_a_year(&self) -> Option<f64> {
        match self {
            Recurrence::Once { .. } => None,
            Recurrence::Weeks { weeks, .. } => Some(365.25 / 7.0 / f64::from(*weeks)),
            Recurrence::Months { days, months } => Some((days.len() * months.len()) as f64),
            Recurrence::Spread => Some(12.0),
        }
    }

    /// Such as `Every 2 weeks, on Friday` or `On the 15th of Apr, Jun, Sep and Dec`.
    pub fn words(&self) -> String {
        match self {
            Recurrence::Once { on } => format!("Once, on {}", words::date(*on)),
            Recurrence::Weeks { weeks: 1, from } => format!("Every {:?}", from.weekday()),
            Recurrence::Weeks { weeks, from } => format!("Every {weeks} weeks, on {:?}", from.weekday()),
            Recurrence::Months { days, months } => {
                let days = words::list(&days.iter().map(|&day| ordinal(day)).collect::<Vec<_>>());
                let named = |is_in: bool| {
                    let own =
                        MONTH_NAMES.iter().zip(1..).filter(|(_, number)| months.contains(number) == is_in);
                    words::list(&own.map(|(name, _)| (*name).to_owned()).collect::<Vec<_>>())
                };
                match months.len() {
                    12 => format!("Monthly, on the {days}"),
                    7.. => format!("Monthly, on the {days}, but not in {}", named(false)),
                    _ => format!("On the {days} of {}", named(true)),
                }
            }
            Recurrence::Spread => "Spread over each month".to_owned(),
        }
    }
}

fn ordinal(day: i32) -> String {
    match day {
        LAST => "last day".to_owned(),
        1 | 21 => format!("{day}st"),
        2 | 22 => format!("{day}nd"),
        3 | 23 => format!("{day}rd"),
        _ => format!("{day}th"),
    }
}

/// The two usual pairs are the 1st and 15th, and the 15th and last. Any other day pairs with the
/// one fifteen days away.
fn twice_a_month(first: Date) -> [i32; 2] {
    match first.day() {
        1 => [1, 15],
        day if day == 15 || first == first.month().last_day() => [15, LAST],
        day if day < 15 => [day, day + 15],
        day => [day - 15, day],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moved_day_keeps_its_rhythm() {
        let [next, to] = ["2026-04-15", "2026-05-04"].map(|day| day.parse::<Date>().unwrap());
        for (repeat, words) in [
            (None, "Once, on 4 May 2026"),
            (Some(Repeat::Fortnightly), "Every 2 weeks, on Monday"),
            (Some(Repeat::Semimonthly), "Monthly, on the 4th and 19th"),
            (Some(Repeat::Quarterly), "On the 4th of Feb, May, Aug and Nov"),
        ] {
            assert_eq!(Recurrence::of(next, repeat).moved(next, to).words(), words);
        }
    }
}
