//! What people enter between runs, besides overrides: submissions and comments.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{BankRule, Date, EntryId};

use crate::{RecommendationId, Review, RunId, VarianceLine};

/// A forecast that was sent, against which later books are compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Submission {
    pub run: RunId,
    pub as_of: Date,
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

/// What a workbook holds besides the run itself. A submission freezes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pack {
    pub submission: Option<Submission>,
    /// None with no earlier forecast.
    pub review: Option<Review>,
    /// The roadmap's steps that a person has accepted, and those rejected.
    pub accepted: Vec<RecommendationId>,
    pub rejected: Vec<RecommendationId>,
    #[serde(default)]
    pub assignments: Vec<crate::Assignment>,
}

/// What a workbook is made from.
pub struct Sendable {
    pub report: std::sync::Arc<crate::Report>,
    pub flows: Vec<crate::ExpectedFlows>,
    pub pack: Pack,
}

/// The latest one counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StandingTarget {
    /// None clears it.
    pub goal: Option<crate::Goal>,
}

/// Each run prices it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SavedScenario {
    pub id: EntryId,
    pub name: String,
    /// As a scenario file.
    pub text: String,
    pub by: String,
}

/// What a person wants remembered of a customer, a supplier or an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PartyNote {
    pub id: EntryId,
    pub about: wco_ledger::About,
    pub name: String,
    pub text: String,
    pub by: String,
    pub on: Date,
}

/// A rule, with how many of a review's bank lines it fits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RuleUse {
    #[serde(flatten)]
    pub rule: BankRule,
    pub matches: usize,
}

/// On one line of the variance to one day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comment {
    pub id: EntryId,
    pub as_of: Date,
    pub line: VarianceLine,
    pub text: String,
    /// The lender's workbook shows it.
    pub shared: bool,
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

impl Comment {
    /// It stays with its forecast as the books move on.
    pub fn is_on(&self, variance: &crate::Variance) -> bool {
        variance.from < self.as_of && self.as_of <= variance.to
    }
}
