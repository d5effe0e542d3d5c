//! The day or the days that a question is about.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use wco_ledger::{Date, Month};

use super::figures::{MONTHS, dates, only};
use crate::pattern;

const COUNTS: [&str; 13] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen",
];

static PERIOD: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
    pattern(&format!(
        r"(?ix)\b(?:(?<end>end|close|(?:last|final)\ day)\ of\ (?:the\ )?
          | (?<within>start|beginning|first\ day|middle|(?:first|second|third|fourth|last|final)\ week|(?:first|second)\ half|(?:first|last)\ two\ weeks)\ (?:of|in)\ (?:the\ )?)?(?:
            (?<past>yesterday|(?:last|previous|past)\ (?:\w+\ )?(?:day|week|month|quarter|year)s?|\w+\ (?:day|week|month|year)s?\ ago)
          | (?<way>in|next|coming|within|for|over)\ (?:the\ )?(?<again>next\ |coming\ )?(?<count>\d{{1,3}}|a|{counts})[\ -](?<unit>day|week|month|year)s?
          | (?<whole>(?:13|thirteen)[\ -]weeks?|forecast\ (?:period|horizon)|horizon)
          | week\ (?<week>\d\d?)
          | (?<which>this|next|coming|the)\ (?<span>week|month|quarter|year)
          | (?<closing>month|quarter|year)[\ -]end | (?<christmas>christmas)
          | (?:(?<in>in|during|for|through|until|till|by|before|to|mid|early|late)[\ -])?(?<month>{month})(?:\ (?<year>20\d\d))?
          | (?<lone_year>20\d\d) | q(?<quarter>[1-4]) )\b(?<day_follows>\ (?:the\ )?\d\d?(?:st|nd|rd|th)?\b|-\d)?",
        counts = COUNTS.join("|")
    ))
});
static DAY_BEFORE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b\d\d?(?:st|nd|rd|th)? (?:of )?$"));
static YEAR_BEFORE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:in|during|by|through|until|for) $"));
static UP_TO: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:by|until|till|through|before|up to|to)(?: the)? +_"));

static ONWARDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:(?<after>after|beyond|past)|from|starting)(?: the)? +_|_ +onwards?\b")
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum When {
    Any,
    Past,
    Day(Date),
    Days(Date, Date),
}

/// `weeks` are the forecast's first and last days. It gives the text that is left too.
pub(super) fn read(text: &str, today: Date, weeks: &[[Date; 2]]) -> (Result<When, String>, String) {
    let mut found = Vec::new();
    let take = |it: &Captures| {
        let before = &text[..it.get(0).map_or(0, |it| it.start())];
        let is_named = ["in", "end", "within", "year"].iter().any(|name| it.name(name).is_some());
        let is_part_of_a_date =
            it.name("day_follows").is_some() && (it.name("month").or(it.name("lone_year"))).is_some();
        let is_no_period = (it.name("month").is_some()
            && (DAY_BEFORE.is_match(before) || (!is_named && it["month"].len() < 4)))
            || (it.name("lone_year").is_some() && it.name("end").is_none() && !YEAR_BEFORE.is_match(before));
        match period(it, today, weeks).filter(|_| !is_part_of_a_date && !is_no_period) {
            Some(when) => {
                found.push(Ok(when));
                " _ ".to_owned()
            }
            None => it[0].to_owned(),
        }
    };
    let rest = PERIOD.replace_all(text, take).into_owned();
    let (days, rest) = dates(&rest, today - 1);
    // The day before lets today's own date be read, and shifts only the words that count from today.
    let from_today = dates(text, today).0;
    let is_relative = ["today", "tomorrow"].iter().any(|word| text.to_lowercase().contains(word));
    let days = if is_relative && !days.is_empty() { from_today } else { days };
    found.extend(days.into_iter().map(|day| day.map(When::Day)));
    let whole = weeks.first().zip(weeks.last()).map(|(first, last)| When::Days(first[0], last[1]));
    if found.len() > 1 {
        found.retain(|it| it.as_ref().ok() != whole.as_ref());
    }
    let onwards = |from: Date, to: Date| {
        let first = if ONWARDS.captures(&rest)?.name("after").is_some() { to + 1 } else { from };
        Some(When::Days(first, weeks.last()?[1]))
    };
    let when = match (found.as_slice(), weeks.first()) {
        (&[Ok(When::Day(day))], _) if ONWARDS.is_match(&rest) => Ok(onwards(day, day).unwrap_or(When::Any)),
        (&[Ok(When::Days(from, to))], _) if ONWARDS.is_match(&rest) => {
            Ok(onwards(from, to).unwrap_or(When::Any))
        }
        ([Ok(When::Day(from)), Ok(When::Day(to))], _) if from < to => Ok(When::Days(*from, *to)),
        ([Ok(When::Day(day))], Some([first, _])) if UP_TO.is_match(&rest) && day >= first => {
            Ok(When::Days(*first, *day))
        }
        _ => only(&found, "The one day or period that you ask about.").map(|it| it.unwrap_or(When::Any)),
    };
    (when, rest)
}

fn period(found: &Captures, today: Date, weeks: &[[Date; 2]]) -> Option<When> {
    let part = |name: &str| found.name(name).map(|it| it.as_str().to_lowercase());
    let (first, last) = (weeks.first()?[0], weeks.last()?[1]);
    let next = (today + 1).month();
    let months =
        |from: Month, count: i32| [from.last_day() - from.days() + 1, (from + (count - 1)).last_day()];
    let [from, to] = if part("past").is_some() {
        return Some(When::Past);
    } else if let Some(count) = part("count") {
        let count =
            count.parse().unwrap_or(COUNTS.iter().position(|it| *it == count).map_or(1, |at| at as i32 + 1));
        let days = count
            * [("day", 1), ("week", 7), ("month", 30), ("year", 365)]
                .iter()
                .find(|it| Some(it.0) == part("unit").as_deref())?
                .1;
        if part("way")? == "in" && part("again").is_none() {
            return Some(When::Day(if (90..=91).contains(&days) { last } else { today + days }));
        }
        [first, if (90..=91).contains(&days) { last } else { today + days }]
    } else if part("whole").is_some() {
        [first, last]
    } else if let Some(week) = part("week") {
        weeks.get(week.parse::<usize>().ok()?.checked_sub(1)?).copied().unwrap_or([last + 1; 2])
    } else if let Some(span) = part("span").or(part("closing")) {
        let later = i32::from(part("which").as_deref() == Some("next"));
        match span.as_str() {
            "week" => *weeks.iter().filter(|it| it[1] > today).nth(later as usize)?,
            // On a month's last day, the month that starts tomorrow is the next one.
            "month" => months(if later == 1 { today.month() + 1 } else { next }, 1),
            "quarter" if later == 1 || part("which").as_deref() == Some("coming") => [first, last],
            "quarter" => months(next + -((next.number() - 1) % 3), 3),
            _ => months(next + (12 * later + 1 - next.number()), 12),
        }
    } else if let Some(name) = part("month") {
        let number = MONTHS.iter().position(|it| name.starts_with(it))? as i32 + 1;
        let month = match part("year") {
            Some(year) => Date::new(year.parse().ok()?, number as u8, 1)?.month(),
            None => today.month() + (number - today.month().number()).rem_euclid(12),
        };
        let [from, to] = months(month, 1);
        match part("in").as_deref() {
            Some("through" | "until" | "till" | "by" | "to") => [first, to],
            Some("before") => [first, from - 1],
            Some("mid") => [from + 14; 2],
            Some("early") => [from, from + 9],
            Some("late") => [from + 20, to],
            _ => [from, to],
        }
    } else if let Some(year) = part("lone_year") {
        months(Date::new(year.parse().ok()?, 1, 1)?.month(), 12)
    } else if let Some(quarter) = part("quarter") {
        let end = next + (3 * quarter.parse::<i32>().ok()? - next.number()).rem_euclid(12);
        months(end + -2, 3)
    } else {
        [(next + (12 - next.number())).last_day() - 6; 2]
    };
    let [from, to] = part("within").map_or([from, to], |it| narrowed(&it, [from, to]));
    Some(match () {
        () if to < first - 1 => When::Past,
        () if part("end").or(part("closing")).is_some() || from == to => When::Day(to),
        () => When::Days(from.max(first), to),
    })
}

/// A month's weeks count from its first day, and its last week is its last seven days.
fn narrowed(part: &str, [from, to]: [Date; 2]) -> [Date; 2] {
    let middle = from + (to - from - 1).max(0) / 2;
    let week = |before: i32| [from + 7 * before, from + 7 * before + 6];
    let days = match part {
        "middle" => [middle; 2],
        "first half" => [from, middle],
        "second half" => [middle + 1, to],
        "first two weeks" => [from, from + 13],
        "last two weeks" => [to - 13, to],
        "first week" => week(0),
        "second week" => week(1),
        "third week" => week(2),
        "fourth week" => week(3),
        "last week" | "final week" => [to - 6, to],
        _ => [from; 2],
    };
    days.map(|day| day.max(from).min(to))
}
