//! How past reorder points would have served.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Date, Money};

/// Reorder points set on past dates from only the usage known then, against the lead times that followed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StockBacktest {
    /// The service level in the settings.
    pub target: f64,
    /// The oldest first.
    pub dates: Vec<Date>,
    /// Those with usage and a lead time; of over 5,000, an even sample.
    #[serde(default)]
    pub items: usize,
    /// One for each item on each date.
    pub lead_times: usize,
    pub ours: Service,
    /// z × standard deviation × √lead time.
    pub textbook: Service,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Service {
    /// The share of lead times whose demand the reorder point covered.
    pub achieved: f64,
    /// The same, weighted by each item's usage at cost.
    pub by_value: f64,
    /// At cost: what was left at the end of a lead time, over those items, on an average date.
    pub stock_left: Money,
}
