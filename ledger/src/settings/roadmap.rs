//! How the roadmap is chosen and tested.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Share;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoadmapSettings {
    pub path: CashPath,
    /// A step that moves more cash than this needs the other agents' agreement.
    pub agreement_above: Decimal,
    /// What it costs to act on one customer, supplier or item.
    pub effort_cost: Decimal,
    /// The chance that the largest customer leaves over harder terms.
    pub customer_loss_chance: Share,
    /// The chance that the largest supplier answers being paid later by dropping `supplier_discount`.
    pub supplier_reaction_chance: Share,
    /// What a supplier's prices are taken to hold in return for being paid as now.
    pub supplier_discount: Share,
    /// How far demand may jump.
    pub demand_jump: Share,
    /// What stock costs on top when it is bought in a hurry.
    pub rush_premium: Share,
}

impl Default for RoadmapSettings {
    fn default() -> Self {
        RoadmapSettings {
            path: CashPath::Expected,
            agreement_above: 100_000.into(),
            effort_cost: Decimal::ZERO,
            customer_loss_chance: Share::percent(1),
            supplier_reaction_chance: Share::percent(5),
            supplier_discount: Share::percent(1),
            demand_jump: Share::percent(25),
            rush_premium: Share::percent(10),
        }
    }
}

/// The path of cash that must stay above the minimum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CashPath {
    #[default]
    Expected,
    #[serde(alias = "P10")]
    P10,
}
