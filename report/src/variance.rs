//! An earlier forecast against what happened. Cash in is positive, so a positive variance is more cash.

use std::str::FromStr;

use enum_map::Enum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Date, Line, Money, Side};

use crate::RunId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Variance {
    /// The forecast's run.
    pub baseline: RunId,
    pub submitted: bool,
    /// The days after `from`, up to and including `to`.
    pub from: Date,
    pub to: Date,
    /// Every line, in order. With balances at both dates, the actuals add up to the change in cash.
    pub lines: Vec<LineVariance>,
    pub weeks: Vec<WeekVariance>,
    pub opening_cash: Option<Money>,
    pub closing_cash: Option<Money>,
    /// Receipts, then payments.
    pub tolerance: Vec<ToleranceTest>,
    /// Moved between the company's own accounts, and so in no line.
    pub transfers: Money,
    /// Where the actuals come from, and what is assumed.
    pub notes: Vec<String>,
}

impl Variance {
    pub fn total(&self) -> Split {
        self.lines.iter().map(|it| it.split).sum()
    }

    pub fn is_within_tolerance(&self) -> bool {
        self.tolerance.iter().all(|it| it.passes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Enum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum VarianceLine {
    OpenReceivables,
    FutureSales,
    OpenPayables,
    FuturePurchases,
    Scheduled,
    Facility,
    /// What the bank shows for customers and suppliers, less what the ledgers do.
    BankLessLedgers,
    Unclassified,
}

impl VarianceLine {
    pub const ALL: [VarianceLine; 8] = [
        VarianceLine::OpenReceivables,
        VarianceLine::FutureSales,
        VarianceLine::OpenPayables,
        VarianceLine::FuturePurchases,
        VarianceLine::Scheduled,
        VarianceLine::Facility,
        VarianceLine::BankLessLedgers,
        VarianceLine::Unclassified,
    ];

    pub fn of(line: Line) -> VarianceLine {
        match line {
            Line::OpenReceivables => VarianceLine::OpenReceivables,
            Line::FutureSales => VarianceLine::FutureSales,
            Line::OpenPayables => VarianceLine::OpenPayables,
            Line::FuturePurchases => VarianceLine::FuturePurchases,
            Line::Scheduled => VarianceLine::Scheduled,
        }
    }

    pub fn key(self) -> &'static str {
        match self {
            VarianceLine::OpenReceivables => Line::OpenReceivables.key(),
            VarianceLine::FutureSales => Line::FutureSales.key(),
            VarianceLine::OpenPayables => Line::OpenPayables.key(),
            VarianceLine::FuturePurchases => Line::FuturePurchases.key(),
            VarianceLine::Scheduled => Line::Scheduled.key(),
            VarianceLine::Facility => "facility",
            VarianceLine::BankLessLedgers => "bank_less_ledgers",
            VarianceLine::Unclassified => "unclassified",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            VarianceLine::OpenReceivables => Line::OpenReceivables.label(),
            VarianceLine::FutureSales => Line::FutureSales.label(),
            VarianceLine::OpenPayables => Line::OpenPayables.label(),
            VarianceLine::FuturePurchases => Line::FuturePurchases.label(),
            VarianceLine::Scheduled => Line::Scheduled.label(),
            VarianceLine::Facility => "Facility draws",
            VarianceLine::BankLessLedgers => "Bank less ledgers",
            VarianceLine::Unclassified => "Unclassified",
        }
    }
}

impl FromStr for VarianceLine {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = VarianceLine::ALL
            .into_iter()
            .find(|it| it.key().eq_ignore_ascii_case(&name.replace([' ', '-'], "_")));
        found.ok_or_else(|| format!("use one of {}", VarianceLine::ALL.map(VarianceLine::key).join(", ")))
    }
}

/// Timing + permanent = actual − forecast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Split {
    pub forecast: Money,
    pub actual: Money,
    pub timing: Money,
    pub permanent: Money,
}

impl Split {
    pub fn new(forecast: Money, actual: Money, permanent: Money) -> Split {
        Split { forecast, actual, timing: actual - forecast - permanent, permanent }
    }

    pub fn variance(self) -> Money {
        self.actual - self.forecast
    }
}

impl std::iter::Sum for Split {
    fn sum<I: Iterator<Item = Split>>(parts: I) -> Split {
        parts.fold(Split::default(), |sum, it| {
            Split::new(sum.forecast + it.forecast, sum.actual + it.actual, sum.permanent + it.permanent)
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LineVariance {
    pub line: VarianceLine,
    #[serde(flatten)]
    pub split: Split,
    /// They add up to the line. The largest miss first; past [`LineVariance::LISTED`], the rest are one item.
    pub items: Vec<VarianceItem>,
}

impl LineVariance {
    pub const LISTED: usize = 5_000;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VarianceItem {
    /// A party, a scheduled item or a bank line's text.
    pub name: String,
    /// A document's number, or a bank line's account and day.
    pub document: String,
    #[serde(flatten)]
    pub split: Split,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WeekVariance {
    pub end: Date,
    /// In the order of the lines.
    pub forecast: Vec<Money>,
    pub actual: Vec<Money>,
}

impl WeekVariance {
    /// Actual less forecast. None if a stored week lacks the line.
    pub fn miss(&self, line: VarianceLine) -> Option<Money> {
        let mut lines = VarianceLine::ALL.into_iter().zip(self.actual.iter().zip(&self.forecast));
        lines.find(|(own, _)| *own == line).map(|(_, (&actual, &forecast))| actual - forecast)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ToleranceTest {
    /// `receivable` for all receipts, and `payable` for all payments.
    pub side: Side,
    pub forecast: Money,
    pub actual: Money,
    /// As a share of the forecast. Negative is less cash. None if nothing was forecast.
    pub miss: Option<f64>,
    pub allowed: f64,
    pub passes: bool,
}

impl ToleranceTest {
    pub fn label(&self) -> &'static str {
        match self.side {
            Side::Receivable => "Receipts",
            Side::Payable => "Payments",
        }
    }
}

/// One period in the record of how forecasts have done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Accuracy {
    pub baseline: RunId,
    pub submitted: bool,
    pub from: Date,
    pub to: Date,
    pub tolerance: Vec<ToleranceTest>,
    #[serde(flatten)]
    pub net: Split,
}

impl Accuracy {
    pub fn of(variance: &Variance) -> Accuracy {
        let Variance { baseline, submitted, from, to, .. } = *variance;
        Accuracy {
            baseline,
            submitted,
            from,
            to,
            tolerance: variance.tolerance.clone(),
            net: variance.total(),
        }
    }
}
