//! Stock items and their usage.

use compact_str::CompactString;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::names::id;
use crate::{Date, Id, Money, Names, Origin, SupplierId};

id!(
    /// An item's place in the stock list.
    ItemId
);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stock {
    /// Each SKU once, in file order.
    pub items: Vec<Item>,
    pub suppliers: Names<SupplierId>,
    pub entities: Names<crate::EntityId>,
    /// Up to the books' date, in file order. Empty if there is no history.
    pub usage: Vec<Usage>,
}

impl Stock {
    pub fn item(&self, id: ItemId) -> &Item {
        &self.items[id.index()]
    }
}

/// Quantities are in the item's own unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    pub sku: CompactString,
    /// May be empty, as may `category`.
    pub description: CompactString,
    pub category: CompactString,
    #[serde(default)]
    pub kind: Option<crate::InventoryKind>,
    pub supplier: Option<SupplierId>,
    pub entity: Option<crate::EntityId>,
    pub on_hand: Decimal,
    /// Not money: the cost of one unit may be a fraction of a cent.
    pub unit_cost: Decimal,
    pub lead_time_days: Option<u16>,
    pub min_order: Option<f64>,
    /// As the company has it set now.
    pub reorder_point: Option<f64>,
    pub monthly_demand: Option<f64>,
    pub monthly_demand_sd: Option<f64>,
    pub annual_revenue: Option<Money>,
    pub origin: Origin,
}

impl Item {
    pub fn is_work_in_progress(&self) -> bool {
        self.kind == Some(crate::InventoryKind::WorkInProgress)
    }
}

/// A quantity used or sold on one day. A return is negative.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "crate::rows::UsageRow", into = "crate::rows::UsageRow")]
pub struct Usage {
    pub item: ItemId,
    pub date: Date,
    pub quantity: f64,
    pub origin: Origin,
}
