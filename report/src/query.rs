//! The one menu of read-only questions about a run, and the record of asking one.

use jiff::Timestamp;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Date, EntryId};

use crate::treasury::Answer;
use crate::{RunId, Trace};

/// Amounts are in the company's currency, and days are within the forecast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Query {
    /// Whether cash stays above the minimum, by default to the end of the forecast.
    Enough {
        from: Option<Date>,
        until: Option<Date>,
    },
    /// Whether it falls under the minimum or under zero, and when.
    Shortfall {
        from: Option<Date>,
        until: Option<Date>,
    },
    /// By default at the books' date.
    Cash {
        date: Option<Date>,
    },
    Lowest {
        from: Option<Date>,
        to: Option<Date>,
    },
    WhyLowest {
        from: Option<Date>,
        to: Option<Date>,
    },
    /// Whether a further payment can be made, by default on the first day.
    Afford {
        #[schemars(with = "String")]
        amount: Decimal,
        date: Option<Date>,
    },
    /// Whether a scheduled payment such as `payroll` can be made. With `date` alone, on that day; by default the next.
    CanPay {
        name: String,
        date: Option<Date>,
        until: Option<Date>,
    },
    /// The payments of one scheduled item or category.
    Scheduled {
        name: String,
        from: Option<Date>,
        to: Option<Date>,
    },
    Flows {
        direction: Direction,
        from: Option<Date>,
        to: Option<Date>,
    },
    /// A customer, a supplier or an item, by its whole name or its SKU.
    Position {
        name: String,
    },
    /// An invoice or a bill.
    Document {
        number: String,
        party: Option<String>,
    },
    Ranking {
        list: Ranking,
    },
    Total {
        figure: Total,
    },
    Ratios {
        ratio: Option<Ratio>,
    },
    RatiosMoved {
        ratio: Option<Ratio>,
    },
    Covenants,
    Facility,
    Funding,
    Variance,
    Reconciliation,
    Plan,
    /// One change, with the keys of a scenario file.
    WhatIf {
        change: serde_json::Map<String, serde_json::Value>,
    },
    /// One bank account's balance.
    Account {
        name: String,
        date: Option<Date>,
    },
    /// How transfers at the treasury desk stand. `text` may name some by their ids.
    Transfers {
        text: String,
    },
    /// What the treasury policy says on `text`.
    Policy {
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    In,
    Out,
    Net,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    MostOverdue,
    LargestCustomers,
    SlowestPayers,
    LargestSuppliers,
    LargestItems,
    ExcessItems,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Total {
    Receivables,
    OverdueReceivables,
    Payables,
    OverduePayables,
    Inventory,
    MinimumCash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ratio {
    Dso,
    Dio,
    Dpo,
    Ccc,
}

/// Where a figure of an answer opens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    pub label: String,
    /// A page of the dashboard, such as `/explain`, and its query.
    pub page: String,
    pub query: Vec<(String, String)>,
}

/// One question and its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub id: EntryId,
    pub by: String,
    pub at: Timestamp,
    pub run: RunId,
    pub question: String,
    pub answer: Answer,
    /// If a model took part.
    pub trace: Option<Trace>,
}
