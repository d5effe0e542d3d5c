//! The look back from one day's books: how the last forecast did, why the cycle moved, and what the roadmap gave.

use std::collections::BTreeMap;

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

/// A step against the books of the run in which it was first accepted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StepResult {
    pub recommendation: RecommendationId,
    pub key: String,
    pub title: String,
    pub baseline: Date,
    pub planned: Money,
    pub planned_to_date: Money,
    /// None while ordinary noise could explain the change, and for a step whose cash no ledger shows.
    pub outcome: Option<Realised>,
    /// What has happened to the thing that the step changes, in a sentence.
    #[serde(default)]
    pub evidence: String,
    /// Cash on the documents that were open at the baseline, less what its forecast expected of them. None within noise.
    #[serde(default)]
    pub against_forecast: Option<Money>,
    /// The books cannot show its cash, however long it runs.
    #[serde(default)]
    pub is_unmeasurable: bool,
    /// If it stands rejected now.
    #[serde(default)]
    pub rejected_on: Option<Date>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Realised {
    pub realised: Money,
    /// A submitted forecast keeps every figure that it was sent with.
    #[serde(flatten)]
    pub parts: BTreeMap<String, Money>,
}

impl StepResult {
    /// What stands in the place of a figure.
    pub fn why_no_figure(&self) -> &'static str {
        if self.is_unmeasurable { "Not in the ledgers" } else { "Too early to tell" }
    }
}
