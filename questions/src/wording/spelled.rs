//! Amounts in words, such as "half a million", as figures.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rust_decimal::{Decimal, dec};

use crate::pattern;

const UNITS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const SCALES: [(&str, u32); 4] =
    [("thousand", 1_000), ("grand", 1_000), ("mil", 1_000_000), ("million", 1_000_000)];
const JOINS: [&str; 3] = ["a", "and", "of"];

/// It takes in words that cannot be read too, so that "a third of a million" never passes for "a million".
static PHRASE: LazyLock<Regex> = LazyLock::new(|| {
    let word = format!(
        r"(?:{}|{}|hundred|thousand|grand|mil|million|billion|a|and|of|half|quarters?|thirds?|fifths?|tenths?|point|few|couple|several|\d(?:[\d.,/]*\d)?%?)",
        UNITS.replace(' ', "|"),
        TENS.replace(' ', "|")
    );
    pattern(&format!(r"(?i)\b{word}\b{{end-half}}(?:[ -]{word}\b{{end-half}})*"))
});

/// From one to nineteen.
pub(super) fn count(word: &str) -> Option<usize> {
    word.parse().ok().or_else(|| Some(UNITS.split(' ').position(|it| it.eq_ignore_ascii_case(word))? + 1))
}

/// What cannot be read whole is left as it is.
pub(super) fn as_figures(text: &str) -> String {
    let figure = |found: &Captures| {
        let lower = found[0].to_lowercase();
        let words: Vec<_> = lower.split([' ', '-']).collect();
        let start = words.iter().position(|it| !["and", "of"].contains(it))?;
        let end = words.iter().rposition(|it| !JOINS.contains(it))? + 1;
        let own = words.get(start..end)?;
        // The reader of amounts takes "2 million" as it stands.
        let is_in_figures = own.len() == 2
            && own[0].starts_with(char::is_numeric)
            && ["thousand", "million"].contains(&own[1]);
        let thousands = amount(own).filter(|_| !is_in_figures)? / dec!(1000);
        Some([&words[..start], &[&format!("{}k", thousands.normalize())], &words[end..]].concat().join(" "))
    };
    PHRASE.replace_all(text, |found: &Captures| figure(found).unwrap_or(found[0].to_owned())).into_owned()
}

fn amount(words: &[&str]) -> Option<Decimal> {
    let scale = |word: &str| SCALES.iter().find(|it| it.0 == word).map(|it| Decimal::from(it.1));
    let (at, scale) = words.iter().enumerate().find_map(|(at, word)| Some((at, scale(word)?)))?;
    let rest = match &words[at + 1..] {
        [] => Decimal::ZERO,
        ["and", "a", "half"] => scale / dec!(2),
        rest => amount(rest).filter(|it| *it < scale)?,
    };
    multiple(&words[..at])?.checked_mul(scale)?.checked_add(rest)
}

/// What comes before a scale.
fn multiple(words: &[&str]) -> Option<Decimal> {
    match words {
        ["a", rest @ ..] if rest.first().is_some_and(|it| ["half", "quarter"].contains(it)) => multiple(rest),
        ["half"] | ["half", "a"] | ["half", "of", "a"] => Some(dec!(0.5)),
        ["quarter"] | ["quarter", "of", "a"] => Some(dec!(0.25)),
        ["three", "quarters", "of", "a"] => Some(dec!(0.75)),
        [whole @ .., "and", "a", "half"] => multiple(whole)?.checked_add(dec!(0.5)),
        [first, "hundred", rest @ ..] => {
            let rest = if rest.is_empty() {
                Decimal::ZERO
            } else {
                multiple(rest.strip_prefix(&["and"]).unwrap_or(rest))?
            };
            multiple(&[first])?.checked_mul(dec!(100))?.checked_add(rest)
        }
        ["a"] => Some(Decimal::ONE),
        [word] => tens(word).or_else(|| count(word)).map(Decimal::from).or_else(|| word.parse().ok()),
        [first, unit] => Some(Decimal::from(tens(first)? + count(unit).filter(|it| *it < 10)?)),
        _ => None,
    }
}

fn tens(word: &str) -> Option<usize> {
    Some(10 * (TENS.split(' ').position(|it| it == word)? + 2))
}
