//! A bare "Why?", which asks about the last answer.

use std::sync::LazyLock;

use regex::Regex;
use wco_report::{Direction, Query};

use super::Declined;
use crate::{View, pattern};

static WHY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\W*(?:(?:and|but|ok|okay|so)\W+)?(?:why(?: not| so| is that| is this|['’]s that)?|how come|(?:please )?explain(?: that| why)?|what(?: is|['’]s) (?:driving|causing|behind) (?:that|this|it))\W*$",
    )
});

pub fn asks_why(text: &str) -> bool {
    WHY.is_match(text)
}

/// The question that explains the answer to `last`.
pub fn why(view: &View<'_>, last: Option<&Query>) -> Result<Query, Declined> {
    let lowest = |from, to| Ok(Query::WhyLowest { from, to });
    match last.cloned() {
        Some(
            Query::Enough { from, until: to }
            | Query::Shortfall { from, until: to }
            | Query::Lowest { from, to }
            | Query::WhyLowest { from, to },
        ) => lowest(from, to),
        Some(Query::Afford { date, .. }) => lowest(date, None),
        Some(Query::CanPay { name, date, until }) => {
            let from = date.or(view.paydays(&name).into_keys().next().filter(|_| until.is_none()));
            lowest(from, until.or(from))
        }
        Some(Query::Funding) => lowest(None, None),
        Some(Query::Cash { date: Some(day) }) if day > view.books.as_of => {
            Ok(Query::Flows { direction: Direction::Net, from: None, to: Some(day) })
        }
        Some(Query::Ratios { ratio }) => Ok(Query::RatiosMoved { ratio }),
        Some(_) => Err(Declined::because("I have no reasons to add to that answer.")),
        None => Err(Declined::needing("What you ask the reason for, as in “Why is cash so low in June?”")),
    }
}
