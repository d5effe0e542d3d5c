//! The inventory section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{InventoryKind, Money};

/// Amounts are at cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// What it would cost to bring every short item up to its reorder point, after what is on order.
    pub short: Option<Money>,
    /// Each kind that has an item.
    #[serde(default)]
    pub kinds: Vec<KindTotal>,
    pub classes: Vec<ClassTotal>,
    /// Of the items in use whose spread of demand is known.
    #[serde(default)]
    pub demand_classes: Vec<DemandClassTotal>,
    /// How the reorder points were set, in a sentence. None if no item in use has one.
    #[serde(default)]
    pub method: Option<String>,
    /// The lowest service level first. Empty if no item in use has a reorder point.
    #[serde(default)]
    pub service_curve: Vec<ServicePoint>,
    /// In file order.
    pub items: std::sync::Arc<Vec<StockItem>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KindTotal {
    /// None for the items whose kind nothing gives.
    pub kind: Option<InventoryKind>,
    pub items: usize,
    pub value: Money,
    pub dead: Money,
    /// Its part of DIO.
    pub dio: Option<f64>,
}

/// The stock that one service level takes, over the items in use that have a reorder point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ServicePoint {
    pub service_level: f64,
    /// This is the level in the settings.
    pub is_setting: bool,
    pub safety_stock: Money,
    /// Safety stock plus half an order of each item.
    pub average_stock: Money,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClassTotal {
    pub class: AbcClass,
    pub items: usize,
    pub value: Money,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DemandClassTotal {
    pub class: XyzClass,
    pub items: usize,
    /// How many of them. None without usage history.
    pub intermittent: Option<usize>,
    pub value: Money,
}

/// Quantities are in the item's own unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StockItem {
    pub sku: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(default)]
    pub kind: Option<InventoryKind>,
    /// None if neither revenue nor demand is known to rank it by.
    pub class: Option<AbcClass>,
    pub status: StockStatus,
    pub on_hand: f64,
    /// With its share of its supplier's orders that name no item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_order: Option<f64>,
    pub value: Money,
    pub monthly_demand: Option<f64>,
    pub safety_stock: Option<u64>,
    pub reorder_point: Option<u64>,
    /// At least the minimum order. None, like `xyz` and `intermittent`, without demand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order_quantity: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub xyz: Option<XyzClass>,
    /// Unused in over a quarter of the last year's months. None for a new item, or without usage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intermittent: Option<bool>,
    pub excess: Option<Money>,
    /// What it would cost to come up to the reorder point.
    #[serde(default)]
    pub shortage: Option<Money>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum AbcClass {
    A,
    B,
    C,
}

impl AbcClass {
    pub fn label(self) -> &'static str {
        match self {
            AbcClass::A => "A",
            AbcClass::B => "B",
            AbcClass::C => "C",
        }
    }
}

/// By a month's standard deviation of demand ÷ its mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum XyzClass {
    /// Up to a half.
    X,
    /// Up to one.
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StockStatus {
    Healthy,
    /// Under its reorder point, even with what is on order.
    Short,
    Excess,
    /// In excess, and with more than six months' cover.
    Slow,
    /// In stock with no demand.
    Dead,
    /// Its demand or its lead time is not known.
    Unknown,
}

impl StockStatus {
    pub fn label(self) -> &'static str {
        match self {
            StockStatus::Healthy => "Healthy",
            StockStatus::Short => "Short",
            StockStatus::Excess => "Excess",
            StockStatus::Slow => "Slow",
            StockStatus::Dead => "Dead",
            StockStatus::Unknown => "Unknown",
        }
    }
}
