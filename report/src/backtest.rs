//! How the forecast and the reorder points would have done on the company's own past.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Date, Finding, Money};

use crate::{Band, HistoryLevel, StockBacktest};

/// A part is none if the books hold too little history for it, and a finding then says what to supply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Backtest {
    pub company: String,
    pub as_of: Date,
    pub currency: Currency,
    #[serde(default)]
    pub closing_cash: Option<ClosingBacktest>,
    pub receipts: Option<LedgerBacktest>,
    pub payments: Option<LedgerBacktest>,
    pub stock: Option<StockBacktest>,
    pub findings: Vec<Finding>,
}

/// Past forecasts of each week's closing cash, against the bank's balances less later financing and one-offs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClosingBacktest {
    pub forecasts: usize,
    /// Over all 13 weeks, and then for each of [`Horizon::PARTS`].
    pub horizons: Vec<ClosingErrors>,
}

/// A miss is a share of what the company pays out in 13 weeks. Each is none without a finished week.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClosingErrors {
    #[serde(flatten)]
    pub horizon: Horizon,
    pub error: Option<f64>,
    /// Forecast less actual.
    pub bias: Option<f64>,
    /// Of carrying on the last 13 weeks' mean net flow.
    pub recent_mean_error: Option<f64>,
    /// The share of closes inside the P10 to P90 band.
    pub coverage: Option<f64>,
}

/// Past forecasts of one ledger's cash, each made from only what was known that day, and scored on the
/// weeks that have since finished. Amounts are not signed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LedgerBacktest {
    pub level: HistoryLevel,
    /// The oldest first.
    pub forecasts: Vec<PastForecast>,
    /// Cash from the documents that were open. The forecast is first, then the simple methods.
    pub open: Vec<MethodErrors>,
    /// All cash, with that from documents issued later. Empty if settlements are inferred, since those
    /// miss a document that came and went between two dates.
    pub all: Vec<MethodErrors>,
    /// The share of outcomes inside the P10 to P90 band, which should be 0.8.
    pub coverage: Vec<Coverage>,
}

/// The first week of one past forecast, for the documents that were open.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PastForecast {
    pub made_on: Date,
    pub expected: Money,
    pub band: Band,
    pub actual: Money,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MethodErrors {
    pub method: Method,
    /// Over all 13 weeks, and then for each of [`Horizon::PARTS`].
    pub horizons: Vec<Errors>,
}

/// Both are shares of what really moved, and none if nothing did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Errors {
    #[serde(flatten)]
    pub horizon: Horizon,
    /// The sum of each week's miss, whichever way.
    pub error: Option<f64>,
    /// Forecast less actual, so above zero is too much.
    pub bias: Option<f64>,
}

/// Weeks ahead, from 1, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Horizon {
    pub first_week: usize,
    pub last_week: usize,
}

impl Horizon {
    pub const WHOLE: Horizon = Horizon::of(1, 13);
    pub const PARTS: [Horizon; 5] =
        [Horizon::of(1, 1), Horizon::of(2, 2), Horizon::of(3, 4), Horizon::of(5, 8), Horizon::of(9, 13)];

    const fn of(first_week: usize, last_week: usize) -> Horizon {
        Horizon { first_week, last_week }
    }

    /// Such as `Week 1` or `Weeks 3–4`.
    pub fn label(self) -> String {
        match self {
            Horizon { first_week, last_week } if first_week == last_week => format!("Week {first_week}"),
            Horizon { first_week, last_week } => format!("Weeks {first_week}–{last_week}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub of: Measure,
    pub weeks: usize,
    /// None without such weeks.
    pub share: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// In weeks that expect at least a hundredth of the balance.
    Open,
    All,
    /// What the closing cash's band rests on.
    AllToDate,
}

impl Measure {
    pub fn label(self) -> &'static str {
        match self {
            Measure::Open => "A week’s cash from open documents",
            Measure::All => "All of a week’s cash",
            Measure::AllToDate => "All cash up to a week’s end",
        }
    }
}

/// A way to say when cash moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Whatever the forecast would have chosen that day.
    Forecast,
    Learned,
    DueDate,
    DueDatePlusDelay,
    AgingBuckets,
    /// The settings' collection odds, with a party's usual lateness where a few payments show it.
    Terms,
    /// Lateness fitted to the open documents' ages and the bank's totals.
    AgingAndBank,
    RecentMean,
}

impl Method {
    pub fn label(self) -> &'static str {
        match self {
            Method::Forecast => "This forecast",
            Method::Learned => "Learned payment times",
            Method::DueDate => "Paid on the due date",
            Method::DueDatePlusDelay => "Due date plus mean delay",
            Method::AgingBuckets => "Aging buckets",
            Method::Terms => "Terms and collection odds",
            Method::AgingAndBank => "Each party’s lateness",
            Method::RecentMean => "The last 13 weeks’ mean",
        }
    }
}
