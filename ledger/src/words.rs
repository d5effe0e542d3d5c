//! How figures are written for people, the same in the terminal, the page and the advice.

use rust_decimal::RoundingStrategy;

use crate::{Currency, Date, Money};

/// To the whole unit, as in `$1,250,000`; amounts under 1,000 keep any cents.
pub fn money(amount: Money, currency: Currency) -> String {
    let exact = amount.decimal();
    if exact.abs() < 1000.into() && !exact.is_integer() {
        return exact_money(amount, currency);
    }
    with_symbol(&whole(amount), currency)
}

/// To the cent, as in `$1,250,000.00`.
pub fn exact_money(amount: Money, currency: Currency) -> String {
    with_symbol(&cents(amount, currency), currency)
}

/// To the whole unit with no symbol, for tables.
pub fn whole(amount: Money) -> String {
    let rounded = amount.decimal().round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero);
    grouped(&rounded.to_string())
}

/// To the cent with no symbol, for tables.
pub fn cents(amount: Money, currency: Currency) -> String {
    grouped(&format!("{:.*}", currency.decimals() as usize, amount.decimal()))
}

/// With at most `decimals` places, and no trailing zeros.
pub fn number(value: f64, decimals: i32) -> String {
    match round(value, decimals) {
        // Worklists write a small whole number or two for each of their rows.
        small @ 0.0..1000.0 if small.fract() == 0.0 => (small as u16).to_string(),
        rounded => grouped(&rounded.to_string()),
    }
}

/// With exactly one decimal place, for columns of days.
pub fn tenths(value: f64) -> String {
    grouped(&format!("{:.1}", round(value, 1)))
}

pub fn days(days: f64) -> String {
    let unit = if round(days, 1).abs() == 1.0 { "day" } else { "days" };
    format!("{} {unit}", number(days, 1))
}

/// 0.372 is `37.2%`.
pub fn percent(ratio: f64) -> String {
    format!("{}%", number(ratio * 100.0, 1))
}

/// To the whole percent, and never certain either way.
pub fn chance(chance: f64) -> String {
    match round(chance, 2) {
        ..0.01 => "under 1%".to_owned(),
        1.0.. => "over 99%".to_owned(),
        chance => percent(chance),
    }
}

/// Such as `31 Mar 2026`.
pub fn date(date: Date) -> String {
    date.civil().strftime("%-d %b %Y").to_string()
}

/// Such as `31 Mar`.
pub fn day_and_month(date: Date) -> String {
    date.civil().strftime("%-d %b").to_string()
}

/// Such as `1 invoice` or `1,200 invoices`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(&count.to_string()), if count == 1 { "" } else { "s" })
}

/// Such as `A, B and C`.
pub fn list(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// Such as `week 3` or `weeks 3, 7 to 10 and 13`, from numbers in rising order.
pub fn weeks(numbers: &[usize]) -> String {
    let spans = numbers.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        short => short.iter().map(usize::to_string).collect(),
    });
    format!("week{} {}", if numbers.len() == 1 { "" } else { "s" }, list(&spans.collect::<Vec<_>>()))
}

/// Halves away from zero, and never to a negative zero.
pub fn round(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale + 0.0
}

/// A spreadsheet would run a cell that starts like a formula, so that gets a leading apostrophe.
pub fn cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether `text` holds one of the `phrases` as whole words. They are in lower case, with ", " between them.
pub fn holds_one_of(text: &str, phrases: &str) -> bool {
    let lower = text.to_lowercase();
    let words: Vec<_> = lower.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    let starts = |phrase: &str, at: usize| {
        phrase.split(' ').enumerate().all(|(later, word)| words.get(at + later) == Some(&word))
    };
    !words.is_empty() && phrases.split(", ").any(|phrase| (0..words.len()).any(|at| starts(phrase, at)))
}

fn with_symbol(figure: &str, currency: Currency) -> String {
    let (sign, digits) = figure.strip_prefix('−').map_or(("", figure), |digits| ("−", digits));
    match currency.code() {
        "USD" => format!("{sign}${digits}"),
        "EUR" => format!("{sign}€{digits}"),
        "GBP" => format!("{sign}£{digits}"),
        code => format!("{sign}{code} {digits}"),
    }
}

fn grouped(plain: &str) -> String {
    let digits = plain.trim_start_matches('-');
    let is_negative = digits != plain && digits.contains(|c| ('1'..='9').contains(&c));
    let point = digits.find('.').unwrap_or(digits.len());
    let mut text = String::from(if is_negative { "−" } else { "" });
    for (at, digit) in digits.char_indices() {
        if at > 0 && at < point && (point - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

#[cfg(test)]
mod tests {
    use rust_decimal::dec;

    use super::*;

    #[test]
    fn figures_read_as_people_write_them() {
        let usd = |amount| Currency::USD.round(amount);
        let franc: Currency = "CHF".parse().unwrap();
        for (written, expected) in [
            (money(usd(dec!(1250000.5)), Currency::USD), "$1,250,001"),
            (money(usd(dec!(-12.3)), Currency::USD), "−$12.30"),
            (money(usd(dec!(800)), franc), "CHF 800"),
            (exact_money(Money::ZERO, Currency::USD), "$0.00"),
            (whole(usd(dec!(-0.4))), "0"),
            (days(1.0), "1 day"),
            (days(5943.26), "5,943.3 days"),
            (tenths(-0.04), "0.0"),
            (percent(0.37245), "37.2%"),
            ([0.0, 0.372, 1.0].map(chance).join(", "), "under 1%, 37%, over 99%"),
            (date("2026-03-01".parse().unwrap()), "1 Mar 2026"),
            (count(1200, "invoice"), "1,200 invoices"),
            (list(&["A".into(), "B".into(), "C".into()]), "A, B and C"),
            (weeks(&[3]), "week 3"),
            (weeks(&[1, 2, 7, 8, 9, 13]), "weeks 1, 2, 7 to 9 and 13"),
        ] {
            assert_eq!(written, expected);
        }
    }
}
