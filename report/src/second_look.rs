//! What a model adds to a run besides advice. None of it changes a figure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Date, ScheduleId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SecondLook {
    /// Of the books that it was taken on. A daily forecast keeps the last full analysis's.
    pub as_of: Date,
    /// Those that the facts bear out.
    pub concerns: Vec<Concern>,
    /// How many others were raised, and refuted by the facts.
    pub refuted: usize,
    pub lender_note: Option<String>,
    pub board_paragraph: Option<String>,
    pub categories: Vec<SuggestedCategory>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Concern {
    pub kind: ConcernKind,
    /// A category, a party, a payment or a step's key.
    pub about: String,
    /// For the CFO, and always by code.
    pub question: String,
    /// In the model's words. Empty if they were not grounded.
    pub why: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ConcernKind {
    MissingCost,
    AtOddsWithHistory,
    SlidingCustomer,
    PaymentClash,
    SeasonalExcess,
    RestsOnOneParty,
}

/// For a person to confirm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SuggestedCategory {
    pub item: ScheduleId,
    pub name: String,
    pub category: String,
}
