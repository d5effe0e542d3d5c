//! A figure traced to its formula and its rows.

use schemars::JsonSchema;
use serde::Serialize;
use wco_ledger::{Currency, Fact, Money};

use crate::RunId;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Explanation {
    pub run: RunId,
    pub currency: Currency,
    pub fact: Fact,
    /// The facts that it was computed from.
    pub inputs: Vec<Fact>,
    /// The rows behind it and behind those facts.
    pub rows: Vec<RowSet>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RowSet {
    pub title: String,
    pub columns: Vec<String>,
    /// The first rows, as many as were asked for.
    pub rows: Vec<Vec<String>>,
    /// Of all rows, shown or not.
    pub count: usize,
    /// The sum of the last column over all rows, where that is money.
    pub total: Option<Money>,
}
