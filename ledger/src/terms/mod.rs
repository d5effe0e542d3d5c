//! Payment terms: when an invoice falls due, and what paying it early saves.

mod grammar;
mod spelling;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::names::id;
use crate::{Date, Share};

id!(
    /// A place in a ledger's list of terms.
    TermsId
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The earliest deadline first.
    discounts: Vec<(Share, When)>,
    /// Shares that fall due before `net`, the earliest first.
    early_instalments: Vec<(Share, When)>,
    /// When all that remains falls due.
    net: When,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Discount {
    /// Above zero and under one.
    pub rate: Share,
    pub deadline: Date,
}

/// Why a text gives no terms. It reads on from the text: "`Contra` names no date".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TermsProblem {
    #[error("is not a known way to write payment terms")]
    Unknown,
    /// Both readings, each in a spelling that has only one.
    #[error("can mean `{0}` or `{1}`")]
    Ambiguous(String, String),
    /// Recognised, but the text leaves out something that only the company knows.
    #[error("{0}")]
    NeedsMapping(&'static str),
}

impl Terms {
    /// All due so many days after the invoice date.
    pub fn net(days: i32) -> Terms {
        Terms { discounts: Vec::new(), early_instalments: Vec::new(), net: When::Days(days) }
    }

    /// With instalments, the day of the last.
    pub fn due(&self, issued: Date) -> Date {
        self.net.date(issued)
    }

    /// The earliest deadline first.
    pub fn discounts(&self, issued: Date) -> impl Iterator<Item = Discount> {
        self.discounts.iter().map(move |&(rate, when)| Discount { rate, deadline: when.date(issued) })
    }

    /// Every instalment but the last, which takes what remains on [`Terms::due`].
    pub fn early_instalments(&self, issued: Date) -> impl ExactSizeIterator<Item = (Share, Date)> {
        self.early_instalments.iter().map(move |&(share, when)| (share, when.date(issued)))
    }
}

impl FromStr for Terms {
    type Err = TermsProblem;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        grammar::terms(&spelling::standard(text).split_whitespace().collect::<Vec<_>>())
    }
}

/// A day, counted from the invoice date.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum When {
    Days(i32),
    Months(i32),
    /// Add `before` days, go to that month's end, then add `after` days.
    MonthEnd {
        before: i32,
        after: i32,
    },
    /// Add `before` days, then go to this day of the month that follows.
    NextMonth {
        before: i32,
        day: i32,
    },
}

impl When {
    const END_OF_MONTH: When = When::MonthEnd { before: 0, after: 0 };
    const END_OF_NEXT_MONTH: When = When::NextMonth { before: 0, day: 31 };

    fn date(self, issued: Date) -> Date {
        match self {
            When::Days(days) => issued + days,
            When::Months(months) => (issued.month() + months).day(issued.day()),
            When::MonthEnd { before, after } => (issued + before).month().last_day() + after,
            When::NextMonth { before, day } => ((issued + before).month() + 1).day(day),
        }
    }
}
