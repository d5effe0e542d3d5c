//! Reads terms from their standard words.

use rust_decimal::{Decimal, dec};

use super::TermsProblem::{Ambiguous, NeedsMapping, Unknown};
use super::{Terms, TermsProblem, When};
use crate::{Date, Share};

const MAX_DAYS: i32 = 999;
const MAX_MONTHS: i32 = 36;
/// A larger figure in a discount's place is more likely days or a deposit.
const MAX_DISCOUNT: Decimal = dec!(0.2);

pub fn terms(words: &[&str]) -> Result<Terms, TermsProblem> {
    if let Some(reason) = missing_knowledge(words) {
        return Err(NeedsMapping(reason));
    }
    let terms = match equal_instalments(words).or_else(|| stated_instalments(words)) {
        Some(terms) => terms,
        None => discounts_then_net(words)?,
    };
    is_in_order(&terms).then_some(terms).ok_or(Unknown)
}

fn missing_knowledge(words: &[&str]) -> Option<&'static str> {
    // A bare number is days only if it is a usual length of credit.
    let is_code = |word: &str| {
        word.parse::<u32>()
            .is_ok_and(|n| (word.starts_with('0') && word != "0") || (n % 5 != 0 && n % 7 != 0))
    };
    Some(match words {
        [.., "rog"] => "counts from the receipt of goods, a day that the ledger does not give",
        [_, "month", days] if number(days).is_ok() => "gives a discount's deadline but not its rate",
        [_, "eom", "le", _] => "is worked out differently from one system to the next",
        ["contra" | "consignment"] | ["letter", "of", "credit"] => "names no date",
        ["zb", _] => "is a code from the accounting system",
        [code] if is_code(code) => "is a code from the accounting system",
        _ => return None,
    })
}

/// `30/60/90`. One that starts like a discount, as `2/10/30` does, is not taken for instalments.
fn equal_instalments(words: &[&str]) -> Option<Terms> {
    let parts = words.split(|word| *word == "/").map(|part| match part {
        [days] => number(days).ok(),
        _ => None,
    });
    let days: Vec<i32> = parts.collect::<Option<_>>()?;
    let (last, early) = days.split_last()?;
    early.first().filter(|first| !(1..=10).contains(*first))?;
    let share = Share::try_from(Decimal::ONE / Decimal::from(days.len())).ok()?;
    let early_instalments = early.iter().map(|days| (share, When::Days(*days))).collect();
    Some(Terms { early_instalments, ..Terms::net(*last) })
}

/// `30% now, balance 60 days`, or shares that add up to the whole.
fn stated_instalments(mut words: &[&str]) -> Option<Terms> {
    let mut early_instalments = Vec::new();
    let mut left = Decimal::ONE;
    loop {
        let last = match words {
            ["balance", days] | ["balance", "net", days] if !early_instalments.is_empty() => days,
            [share, "%", days] if percent(share)?.decimal() == left => days,
            [share, "%", days, rest @ ..] => {
                let share = percent(share).filter(|share| share.decimal() < left)?;
                early_instalments.push((share, When::Days(number(days).ok()?)));
                left -= share.decimal();
                words = rest;
                continue;
            }
            _ => return None,
        };
        return Some(Terms { early_instalments, ..Terms::net(number(last).ok()?) });
    }
}

fn discounts_then_net(all: &[&str]) -> Result<Terms, TermsProblem> {
    if let [rate, "/" | "%", days, "eom"] = all {
        return Err(Ambiguous(format!("{rate}/{days} net EOM"), format!("{rate}% {days} prox net EOM")));
    }
    let mut discounts = Vec::new();
    let mut words = all;
    loop {
        let (rate, deadline, rest) = match words {
            [days, "/", rate, "%", rest @ ..] | [days, rate, "%", rest @ ..] => {
                (rate, When::Days(number(days)?), rest)
            }
            [rate, "%" | "/", day, "prox", rest @ ..] => (rate, next_month(0, day)?, rest),
            [rate, "%" | "/", days, rest @ ..] => (rate, When::Days(number(days)?), rest),
            _ => break,
        };
        let rate = percent(rate).filter(|rate| rate.decimal() <= MAX_DISCOUNT).ok_or(Unknown)?;
        discounts.push((rate, deadline));
        words = rest;
    }
    let net = match (discounts.last(), net(words)) {
        (Some(_), _) if words.is_empty() => Err(NeedsMapping("gives a discount but no due date")),
        (Some(_), Err(Ambiguous(..))) => Err(NeedsMapping("does not say which days count from month end")),
        // The invoice's own month ends before such a discount does, so the next is meant.
        (Some((_, When::NextMonth { .. })), Ok(When::END_OF_MONTH)) => Ok(When::END_OF_NEXT_MONTH),
        (_, net) => net,
    }?;
    Ok(Terms { discounts, early_instalments: Vec::new(), net })
}

fn net(words: &[&str]) -> Result<When, TermsProblem> {
    // By trade custom `Net 10 EOM` is the 10th of next month. Longer counts have no such custom.
    if let ["net", day, "eom"] = words
        && number(day)? <= 28
    {
        return next_month(0, day);
    }
    let words = words.strip_prefix(&["net"]).or(words.strip_suffix(&["net"])).unwrap_or(words);
    Ok(match words {
        ["eom"] => When::END_OF_MONTH,
        ["eofm"] => When::END_OF_NEXT_MONTH,
        [days] => When::Days(number(days)?),
        [months, "month"] if number(months)? <= MAX_MONTHS => When::Months(number(months)?),
        [day, "prox"] => next_month(0, day)?,
        [days, "on", day, "th"] => next_month(number(days)?, day)?,
        [days, "then", "eom"] => When::MonthEnd { before: number(days)?, after: 0 },
        ["eom", "+", days] | [days, "after", "eom"] => When::MonthEnd { before: 0, after: number(days)? },
        [days, "eom"] | ["eom", days] => {
            let days = number(days)?;
            return Err(Ambiguous(
                format!("{days} days then end of month"),
                format!("end of month plus {days} days"),
            ));
        }
        _ => return Err(Unknown),
    })
}

/// Whether the discounts, the instalments and the due date follow one another.
fn is_in_order(terms: &Terms) -> bool {
    let steps = terms.discounts.iter().chain(&terms.early_instalments).map(|(_, when)| *when);
    Date::new(2001, 1, 1)
        .is_some_and(|issued| steps.chain([terms.net]).is_sorted_by_key(|when| when.date(issued)))
}

fn next_month(before: i32, day: &str) -> Result<When, TermsProblem> {
    let day = number(day)?;
    (1..=31).contains(&day).then_some(When::NextMonth { before, day }).ok_or(Unknown)
}

fn number(word: &str) -> Result<i32, TermsProblem> {
    word.parse().ok().filter(|number| (0..=MAX_DAYS).contains(number)).ok_or(Unknown)
}

fn percent(word: &str) -> Option<Share> {
    let fraction = word.parse::<Decimal>().ok()? / Decimal::ONE_HUNDRED;
    Share::try_from(fraction.normalize()).ok().filter(|share| *share > Share::NONE)
}
