//! Dates and amounts in a person's text. What could mean two things is asked about, never guessed.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rust_decimal::Decimal;
use wco_ledger::{Currency, Date};

use crate::pattern;

pub(super) const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
    pattern(&format!(
        r"(?ix)\b(?: (?<iso>\d{{4}}-\d\d-\d\d) | (?<unclear>\d\d?/\d\d?(?:/\d+)? | next\ (?:{days}|week|month))
          | (?: (?<day>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?(?<month>{month}) | (?<month_first>{month})\ (?:the\ )?(?<day_second>\d\d?)(?:st|nd|rd|th)? )(?:,?\ (?<year>20\d\d))?
          | (?<ordinal>\d\d?)(?:st|nd|rd|th) | (?<word>today|tomorrow|{days}|month[\ -]end|end\ of\ (?:the\ )?month) )\b",
        days = WEEKDAYS.join("|")
    ))
});
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\b(?<before>[A-Z]{3}) ?)?(?<minus>[-−])?(?<symbol>[$€£])? ?(?<digits>[.,]?[0-9](?:[0-9.,']*[0-9])?)(?:(?<scale>[a-zA-Z%]+)| (?<scale_word>(?i:k|mm?|bn|hundred|thousand|million|billion|percent))\b)?(?: (?<after>[A-Za-z]+)\b)?",
    )
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?$"));

/// A word before a bare number that makes it an amount.
static SPENDING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:afford|pay|spend|invest|repay|buy|costs?|costing|for|of|worth|lose|receive|spare|cover|out|a|an|another|extra)\s*$",
    )
});
static COUNTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:days?|weeks?|months?|years?|people|staff|units?|items?|customers?|suppliers?|invoices?|bills?|more|new)$",
    )
});

pub struct Amount {
    /// An error says what to write instead.
    pub value: Result<(Decimal, Option<Currency>), String>,
    /// It is written as money, or used as money. A count of weeks and an invoice's number are neither.
    pub is_money: bool,
}

/// With the text that is left. An error says what to write instead.
pub fn dates(text: &str, today: Date) -> (Vec<Result<Date, String>>, String) {
    let mut all = Vec::new();
    let take = |found: &Captures| {
        all.push(
            date(found, today)
                .ok_or_else(|| format!("The day that “{}” means. Write it like 15 Oct.", &found[0])),
        );
        " _ "
    };
    let rest = DATE.replace_all(text, take).into_owned();
    (all, rest)
}

/// Every number in a text that has had its dates taken out.
pub fn amounts(text: &str) -> Vec<Amount> {
    let read = |found: Captures| {
        let (value, start) = (amount(&found), found.name("digits").map_or(0, |it| it.start()));
        let scale = found.name("scale").or(found.name("scale_word")).map(|it| it.as_str().to_lowercase());
        let is_counted = found.name("after").is_some_and(|it| COUNTED.is_match(it.as_str()))
            || scale.as_deref().is_some_and(|it| ["%", "percent"].contains(&it))
            || text[..start].ends_with(|it: char| it.is_alphabetic() || it == '-' || it == '#')
                && found.name("before").is_none();
        let is_written = found.name("symbol").is_some()
            || scale.is_some()
            || found["digits"].contains(',')
            || matches!(value, Ok((_, Some(_))));
        let is_used = SPENDING.is_match(&text[..start]) && found["digits"].len() > 2;
        Amount { value, is_money: !is_counted && (is_written || is_used) }
    };
    AMOUNT.captures_iter(text).map(read).collect()
}

pub fn only<T: Clone>(found: &[Result<T, String>], several: &str) -> Result<Option<T>, String> {
    match found {
        [] => Ok(None),
        [one] => one.clone().map(Some),
        _ => Err(several.to_owned()),
    }
}

/// With no month or year, the next such day.
fn date(found: &Captures, today: Date) -> Option<Date> {
    let part =
        |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|it| it.as_str().to_lowercase());
    let mut coming = today.through(today + 366);
    if let Some(day) = part(&["day", "day_second", "ordinal"]) {
        let month = part(&["month", "month_first"])
            .and_then(|name| MONTHS.iter().position(|it| name.starts_with(it)));
        if let Some(year) = part(&["year"]) {
            return Date::new(year.parse().ok()?, month? as u8 + 1, day.parse().ok()?);
        }
        return coming.find(|it| {
            Ok(it.day()) == day.parse() && month.is_none_or(|month| it.month().number() == month as i32 + 1)
        });
    }
    match part(&["word"]).as_deref() {
        None => part(&["iso"])?.parse().ok(),
        Some("today") => Some(today),
        Some("tomorrow") => Some(today + 1),
        Some(word) if word.contains("month") => Some(today.month().last_day()),
        Some(word) => {
            let (offset, _) = (0..).zip(WEEKDAYS).find(|(_, name)| *name == word)?;
            coming.skip(1).find(|it| it.weekday().to_monday_zero_offset() == offset)
        }
    }
}

fn amount(found: &Captures) -> Result<(Decimal, Option<Currency>), String> {
    let part = |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|it| it.as_str());
    let (digits, scale) = (&found["digits"], part(&["scale", "scale_word"]).map(str::to_lowercase));
    let factor = match scale.as_deref() {
        // In much of the world, 1.500 is fifteen hundred.
        None => (digits.rsplit_once('.').is_none_or(|(_, decimals)| decimals.len() != 3)).then_some(1),
        Some("k" | "thousand") => Some(1_000),
        Some("m" | "mm" | "million") => Some(1_000_000),
        Some(_) => None,
    };
    let number = digits
        .replace(',', "")
        .parse::<Decimal>()
        .ok()
        .filter(|_| NUMBER.is_match(digits) && found.name("minus").is_none());
    let value = number.zip(factor).and_then(|(number, factor)| number.checked_mul(factor.into()));
    let named = |word: &str| match word.to_lowercase().trim_end_matches('s') {
        "€" | "euro" | "eur" => "EUR".parse().ok(),
        "£" | "pound" | "gbp" => "GBP".parse().ok(),
        "$" | "dollar" | "usd" => Some(Currency::USD),
        _ => word.parse().ok().filter(|_| word == word.to_uppercase()),
    };
    let currency = ["before", "after", "symbol"].iter().find_map(|name| named(part(&[name])?));
    value.map(|it| (it, currency)).ok_or_else(|| {
        format!("The amount that “{}” means. Write it like 1,500.00 or 1.5k.", found[0].trim())
    })
}
