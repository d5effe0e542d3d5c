//! The forecast beside what really moved, and beside the profit and loss.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::Money;

use crate::BridgeStep;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reconciliation {
    /// Each column adds up to the change in cash.
    pub categories: Vec<CategoryCash>,
    /// EBITDA for the 13 weeks, then each step to their net cash flow. Empty without a profit and loss.
    pub bridge: Vec<BridgeStep>,
    /// A material gap that the files do not explain. Above zero, the forecast has more cash than they support.
    pub unexplained: Option<Money>,
}

/// In is positive. An actual is none unless statements cover those weeks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CategoryCash {
    pub name: String,
    pub forecast: Money,
    pub last_13_weeks: Option<Money>,
    /// In the forecast's own weeks, a year ago.
    pub last_year: Option<Money>,
}
