//! The look back from one day's books: how the last forecast did, why the cycle moved, and what the roadmap gave.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Date, Money};

use crate::{Accuracy, Comment, RecommendationId, RuleUse, Variance};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub company: String,
    pub currency: Currency,
    #[serde(flatten)]
    pub variance: Variance,
    /// Against the forecast of about four weeks ago. None if that is the same one.
    pub rolling: Option<Variance>,
    /// None without balances at both dates.
    pub bridge: Option<Bridge>,
    pub comments: Vec<Comment>,
    pub rules: Vec<RuleUse>,
    /// The latest first.
    pub accuracy: Vec<Accuracy>,
    /// None without a part of the cycle at both dates.
    pub cycle: Option<CycleChange>,
    /// Over the rolling period, from 0 to 1.
    pub collection_effectiveness: Option<f64>,
    pub results: Vec<StepResult>,
}

/// From the earlier forecast's closing cash to the new one's on the same day, which is the last that both cover.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Bridge {
    pub shared_until: Date,
    pub old_closing: Money,
    /// They add up to the difference.
    pub steps: Vec<BridgeStep>,
    pub new_closing: Money,
    /// The new forecast's net flow after the shared days, and its own closing cash.
    pub added_days: Money,
    pub final_closing: Money,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BridgeStep {
    pub label: String,
    pub amount: Money,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CycleChange {
    /// Of the parts that are known at both dates.
    pub before: f64,
    pub after: f64,
    /// They add up to the change, but for rounding. Positive lengthens the cycle.
    pub causes: Vec<CycleCause>,
    /// The customers, items and suppliers whose balances moved it most.
    pub parties: Vec<CycleCause>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CycleCause {
    /// `DSO`, `DIO` or `DPO`.
    pub part: String,
    pub name: String,
    /// The change in the balance, or in a month's revenue or cost.
    pub amount: Money,
    pub days: f64,
}

/// An accepted step against the books of the run in which it was accepted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StepResult {
    pub recommendation: RecommendationId,
    pub key: String,
    pub title: String,
    pub baseline: Date,
    pub planned: Money,
    pub planned_to_date: Money,
    /// None if the books no longer hold the table that it is measured on.
    pub outcome: Option<Realised>,
}

/// Each is cash: `realised` = `movement` − `volume` − `rates` − `write_offs`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Realised {
    /// What the balances of the step's parties or items have released.
    pub movement: Money,
    pub volume: Money,
    /// Exchange rates or, for stock, unit costs.
    pub rates: Money,
    /// With credits.
    pub write_offs: Money,
    pub realised: Money,
}
