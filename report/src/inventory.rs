//! The inventory section.

use serde::{Deserialize, Serialize};
use wco_ledger::Money;

/// Amounts are at cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    pub value: Option<Money>,
    /// For a year.
    pub carrying_cost: Option<Money>,
    /// Above the reorder point plus one order, on items that still move. None, like `slow` and `short`,
    /// if every item's status is unknown.
    pub excess: Option<Money>,
    /// The whole value of the items in excess with more than six months' cover. Overlaps `excess`.
    pub slow: Option<Money>,
    /// The value of the items with no demand. None if no item's demand is known.
    pub dead: Option<Money>,
    /// What it would cost to bring every short item up to its reorder point.
    pub short: Option<Money>,
    pub classes: Vec<ClassTotal>,
    /// In file order.
    pub items: Vec<StockItem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassTotal {
    pub class: AbcClass,
    pub items: usize,
    pub value: Money,
}

/// Quantities are in the item's own unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StockItem {
    pub sku: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// None if neither revenue nor demand is known to rank it by.
    pub class: Option<AbcClass>,
    pub status: StockStatus,
    pub on_hand: f64,
    pub value: Money,
    pub monthly_demand: Option<f64>,
    pub safety_stock: Option<u64>,
    pub reorder_point: Option<u64>,
    pub excess: Option<Money>,
    /// What it would cost to come up to the reorder point.
    #[serde(default)]
    pub shortage: Option<Money>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AbcClass {
    A,
    B,
    C,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StockStatus {
    Healthy,
    /// Under its reorder point.
    Short,
    Excess,
    /// In excess, and with more than six months' cover.
    Slow,
    /// In stock with no demand.
    Dead,
    /// Its demand or its lead time is not known.
    Unknown,
}
