//! The 13-week forecast.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Bucket, Currency, Date, Line, Money, words};

use crate::{PaymentTiming, Reconciliation, ScheduleItem};

/// The base case: no discount taken and no roadmap step. Without accounts every balance is none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    pub opening_cash: Option<Money>,
    pub minimum_cash: Money,
    /// 13 of seven days. If the settings end weeks on another weekday, the first is short and a fourteenth has the rest.
    pub weeks: Vec<Week>,
    /// Up to four weeks before the books' date, the oldest first.
    #[serde(default)]
    pub past_weeks: Vec<crate::PastWeek>,
    /// By the company's own categories.
    #[serde(default)]
    pub rows: Vec<crate::GridRow>,
    /// The closing cash of each of the 91 days after the books' date; empty without accounts.
    pub daily_cash: Vec<Money>,
    pub lowest: Option<DayBalance>,
    pub risk_weeks: Vec<RiskWeek>,
    /// What showed that it holds all of the company's usual payments. With none, it gives no all-clear.
    #[serde(default)]
    pub checked_against: Option<CheckedAgainst>,
    /// Why cash may fall under the minimum although the figures do not show it. With any, it gives no all-clear.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
    /// The store failed, so it lacks what people have entered, and gives no all-clear.
    #[serde(default)]
    pub overrides_unread: bool,
    /// That cash is under the minimum at any time in the 13 weeks, from 0 to 1. None while costs are unchecked.
    pub chance_under_minimum: Option<f64>,
    /// One for each ledger that was supplied.
    pub timing: Vec<PaymentTiming>,
    pub collection_odds: Vec<CollectionOdds>,
    /// How each part was made, a sentence each.
    pub method: Vec<String>,
    /// What is outside the ledgers: first the items in the forecast, the largest first.
    #[serde(default)]
    pub schedule: Vec<ScheduleItem>,
    #[serde(default)]
    pub reconciliation: Reconciliation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CheckedAgainst {
    Bank,
    ProfitAndLoss,
    User,
}

impl CheckedAgainst {
    /// What every surface says where there is none.
    pub const NOTHING: &str = "The costs are unchecked, so the forecast may leave out payroll, rent or tax. Supply \
        two months or more of statements for every bank account, or a profit and loss with its expenses, or vouch \
        that the schedule is complete.";

    pub fn words(self) -> &'static str {
        match self {
            CheckedAgainst::Bank => "the bank’s statements",
            CheckedAgainst::ProfitAndLoss => "the profit and loss",
            CheckedAgainst::User => "the company’s word that the schedule is complete",
        }
    }
}

impl Forecast {
    /// Why it must not be taken as an all-clear, if there is a reason.
    pub fn caveat(&self, currency: Currency) -> Option<String> {
        if self.overrides_unread {
            return Some(
                "The store failed, so the forecast lacks your overrides and your changes to the schedule."
                    .to_owned(),
            );
        }
        if self.checked_against.is_none() {
            return Some(CheckedAgainst::NOTHING.to_owned());
        }
        if !self.doubts.is_empty() {
            return Some(self.doubts.join(" "));
        }
        let gap = self.reconciliation.unexplained?;
        Some(format!(
            "The forecast has {} {} cash than the files explain.",
            words::money(gap.abs(), currency),
            if gap.is_positive() { "more" } else { "less" }
        ))
    }

    /// Its costs are checked, it holds all that people have entered, and it has no doubts.
    pub fn is_whole(&self) -> bool {
        self.checked_against.is_some() && !self.overrides_unread && self.doubts.is_empty()
    }

    /// Whether cash may be well under it: it is not whole, or it has more than the files explain.
    pub fn may_flatter(&self) -> bool {
        !self.is_whole() || self.reconciliation.unexplained.is_some_and(Money::is_positive)
    }

    /// A run that was stored before costs were checked holds a chance all the same.
    pub fn chance(&self) -> Option<f64> {
        self.checked_against.and(self.chance_under_minimum)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Week {
    pub start: Date,
    pub end: Date,
    pub lines: Lines,
    pub net: Money,
    pub closing_cash: Option<Money>,
    /// The lowest day's close.
    pub lowest_cash: Option<Money>,
    pub at_risk: bool,
    /// That the week's lowest close is under the minimum, from 0 to 1.
    pub chance_under_minimum: Option<f64>,
    pub bands: Bands,
    pub receipts: CashBySource,
    /// To suppliers.
    pub payments: CashBySource,
}

impl Week {
    pub fn days(&self) -> i32 {
        self.end - self.start + 1
    }

    /// The facility's interest is paid then.
    pub fn has_first_of_month(&self) -> bool {
        (self.start - 1).month() != self.end.month()
    }
}

/// How much of a week's cash rests on what. Signed, as the lines are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CashBySource {
    pub invoices: Money,
    pub orders: Money,
    pub estimate: Money,
}

/// Every line is present.
pub type Lines = BTreeMap<Line, Money>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Bands {
    pub open_receivables: Band,
    /// From open invoices and future sales together.
    pub receipts: Band,
    pub closing_cash: Band,
}

/// The outcome should be under `p10` one time in ten, and over `p90` one time in ten.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Band {
    pub p10: Option<Money>,
    pub p90: Option<Money>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DayBalance {
    pub date: Date,
    pub cash: Money,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RiskWeek {
    /// From 1.
    pub week: usize,
    pub lowest: DayBalance,
    /// How far that is under the minimum.
    pub shortfall: Money,
    /// The week began under the minimum.
    pub carried_over: bool,
    /// The largest payments in the seven days up to the low point.
    pub causes: Vec<Cause>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    pub what: String,
    pub line: Line,
    pub amount: Money,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CollectionOdds {
    pub bucket: Bucket,
    /// The share collected within 1, 4, 8 and 13 weeks of the due date or, if overdue, of the books' date.
    pub within_weeks: BTreeMap<usize, f64>,
}
