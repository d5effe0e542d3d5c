//! Numbers as people write them.

use rust_decimal::Decimal;
use wco_ledger::{Currency, Money};

use super::DecimalMark;

pub const TOO_LARGE: &str =
    "makes a figure over the limit of 1,000,000,000,000,000; check its digits and unit";
/// Later places are a binary fraction's noise.
const MAX_DECIMALS: u32 = 12;
const MAX_EXPONENT: u32 = 30;
/// From here on, a spreadsheet writes an exponent without being asked to.
const WIDE_EXPONENT: usize = 11;
/// Too few to pass the limit on amounts or on decimals.
const PLAIN_CHARACTERS: usize = MAX_DECIMALS as usize + 1;

/// Each currency sign, with the currencies that are written with it.
const SIGNS: &[(&str, &str)] = &[
    ("$", "USD CAD AUD NZD SGD HKD TWD MXN BRL ARS CLP COP UYU"),
    ("US$", "USD"),
    ("C$", "CAD"),
    ("CA$", "CAD"),
    ("A$", "AUD"),
    ("R$", "BRL"),
    ("€", "EUR"),
    ("£", "GBP EGP"),
    ("¥", "JPY CNY"),
    ("￥", "JPY CNY"),
    ("₹", "INR"),
    ("₩", "KRW"),
    ("kr", "SEK NOK DKK ISK"),
    ("zł", "PLN"),
    ("Kč", "CZK"),
    ("R", "ZAR"),
];

/// A number taken apart, before its points and commas are given a meaning.
pub struct Written<'a> {
    digits: &'a str,
    exponent: i32,
    is_negative: bool,
    pub unit: Option<Unit>,
}

/// A currency's sign or code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Sign(&'static str),
    Code(Currency),
}

impl Unit {
    pub fn read(text: &str) -> Option<Unit> {
        let sign = SIGNS.iter().find(|(sign, _)| *sign == text).map(|(sign, _)| Unit::Sign(sign));
        sign.or_else(|| text.parse().ok().map(Unit::Code))
    }

    pub fn text(&self) -> &str {
        match self {
            Unit::Sign(sign) => sign,
            Unit::Code(currency) => currency.code(),
        }
    }

    pub fn may_be(self, currency: Currency) -> bool {
        match self {
            Unit::Sign(own) => {
                SIGNS.iter().any(|(sign, codes)| *sign == own && codes.contains(currency.code()))
            }
            Unit::Code(own) => own == currency,
        }
    }
}

pub fn bounded(number: Decimal) -> Option<Decimal> {
    let is_small = number.mantissa().unsigned_abs() <= Money::LIMIT as u128;
    (is_small || number.abs() <= Decimal::from(Money::LIMIT)).then_some(number)
}

/// The usual cell, such as `-1234.56`, in one pass. None for any other, and where the point could mark thousands.
pub fn plain(text: &str) -> Option<Decimal> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    if !(1..=PLAIN_CHARACTERS).contains(&digits.len()) {
        return None;
    }
    let (mut units, mut decimals) = (0_i64, 0);
    for (at, byte) in digits.bytes().enumerate() {
        match (byte, digits.len() - at - 1) {
            (b'0'..=b'9', _) => units = units * 10 + i64::from(byte - b'0'),
            (b'.', after @ (1 | 2 | 4..)) if decimals == 0 => decimals = after as u32,
            _ => return None,
        }
    }
    Some(Decimal::new(if digits.len() < text.len() { -units } else { units }, decimals))
}

pub fn read(text: &str) -> Option<Written<'_>> {
    let is_dash = |c| matches!(c, '-' | '−' | '–' | '—');
    let Some(first) = text.bytes().position(|byte| byte.is_ascii_digit()) else {
        // A spreadsheet's accounting format writes zero as a dash.
        let unit = text.strip_suffix(is_dash).or(text.strip_prefix(is_dash))?.trim();
        return is_unit(unit).then_some(Written {
            digits: "0",
            exponent: 0,
            is_negative: false,
            unit: Unit::read(unit),
        });
    };
    let start = first - usize::from(text[..first].ends_with(['.', ',']));
    let end = text.bytes().rposition(|byte| byte.is_ascii_digit())? + 1;
    let (digits, exponent) = match text[start..end].split_once(['e', 'E']) {
        Some((digits, exponent)) if text.contains("E+") && has_lost_digits(digits, exponent) => return None,
        Some((digits, exponent)) => (digits, exponent.parse::<i8>().ok()?.into()),
        None => (&text[start..end], 0),
    };
    let (before, after) = (&text[..start], &text[end..]);
    if before.is_empty() && after.is_empty() {
        return Some(Written { digits, exponent, is_negative: false, unit: None });
    }
    let count = |wanted: fn(char) -> bool| before.matches(wanted).count() + after.matches(wanted).count();
    let is_negative = match (count(is_dash), count(|c| c == '(' || c == ')')) {
        (0, 0) => false,
        (1, 0) => true,
        (0, 2) if before.contains('(') && after.contains(')') => true,
        _ => return None,
    };
    let is_trimming = |c: char| c.is_whitespace() || is_dash(c) || matches!(c, '(' | ')' | '+' | '\'');
    match (before.trim_matches(is_trimming), after.trim_matches(is_trimming)) {
        (unit, "") | ("", unit) if is_unit(unit) => {
            Some(Written { digits, exponent, is_negative, unit: Unit::read(unit) })
        }
        _ => None,
    }
}

/// A spreadsheet writes `1.23E+11` for a number too wide to show, and drops its other digits.
fn has_lost_digits(digits: &str, exponent: &str) -> bool {
    exponent.parse().is_ok_and(|exponent: usize| exponent >= WIDE_EXPONENT && digits.len() < exponent + 2)
}

pub fn is_unit(unit: &str) -> bool {
    unit.is_empty() || Unit::read(unit).is_some()
}

impl Written<'_> {
    /// None if it cannot be read with this mark. One too large to hold is the largest decimal.
    pub fn value(&self, mark: DecimalMark) -> Option<Decimal> {
        let mark = if mark == DecimalMark::Point { b'.' } else { b',' };
        let (whole, fraction) = match self.digits.bytes().position(|byte| byte == mark) {
            Some(at) => (&self.digits[..at], &self.digits[at + 1..]),
            None => (self.digits, ""),
        };
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        if !is_digits(fraction) || !(is_digits(whole) || (self.exponent == 0 && is_grouped(whole))) {
            return None;
        }
        let fraction = fraction.get(..MAX_DECIMALS as usize).unwrap_or(fraction);
        let mut digits = whole.bytes().filter(u8::is_ascii_digit).chain(fraction.bytes());
        let units = digits.try_fold(0_i128, |sum, digit| {
            (sum < i128::MAX / 100).then(|| sum * 10 + i128::from(digit - b'0'))
        });
        let signed = units.map(|units| if self.is_negative { -units } else { units });
        let value =
            signed.and_then(|units| Decimal::try_from_i128_with_scale(units, fraction.len() as u32).ok());
        Some(value.and_then(|value| self.scaled(value)).unwrap_or(Decimal::MAX))
    }

    fn scaled(&self, value: Decimal) -> Option<Decimal> {
        if self.exponent == 0 {
            return Some(value);
        }
        let step = if self.exponent > 0 { Decimal::TEN } else { Decimal::new(1, 1) };
        let mut steps = 0..self.exponent.unsigned_abs().min(MAX_EXPONENT);
        steps
            .try_fold(value, |value, _| value.checked_mul(step))
            .map(|value| value.round_dp(MAX_DECIMALS).normalize())
    }
}

/// Thousands in threes, or lakhs and crores in twos, with one kind of mark between.
fn is_grouped(whole: &str) -> bool {
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else { return false };
    let Some((first, rest)) = whole.split_once(mark) else { return false };
    let is_group = |group: &str, size| group.len() == size && group.bytes().all(|byte| byte.is_ascii_digit());
    let middle = || rest.rsplit(mark).skip(1);
    (mark.is_whitespace() || matches!(mark, '.' | ',' | '\'' | '’'))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.rsplit(mark).next().is_some_and(|last| is_group(last, 3))
        && (middle().all(|group| is_group(group, 3))
            || (mark == ',' && middle().all(|group| is_group(group, 2))))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_plain_number_has_no_other_reading(text in "-?[0-9]{0,9}[.]?[0-9]{0,5}[.]?[0-9]?") {
            if let Some(value) = plain(&text) {
                let figure = read(&text).unwrap();
                prop_assert_eq!(figure.value(DecimalMark::Point).map(|it| it.serialize()), Some(value.serialize()));
                prop_assert!(figure.value(DecimalMark::Comma).is_none_or(|other| other == value));
            }
        }
    }
}
