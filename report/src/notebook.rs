//! What people enter between runs, besides overrides: submissions, rules for bank lines, and comments.

use std::str::FromStr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Date, EntryId};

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
}

/// Sorts the bank lines whose text holds `contains`, in either case. Of two that fit, the later wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BankRule {
    pub id: EntryId,
    pub text: String,
    pub to: Sort,
    /// For `scheduled`, the item's name. One that is not in the schedule becomes an item that was not forecast.
    pub item: Option<String>,
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

impl BankRule {
    pub fn target(&self) -> &str {
        let sort = match self.to {
            Sort::Customers => "Customers",
            Sort::Suppliers => "Suppliers",
            Sort::Scheduled => "Scheduled",
            Sort::Facility => "Facility",
            Sort::Transfer => "Own transfer",
        };
        self.item.as_deref().unwrap_or(sort)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    Customers,
    Suppliers,
    Scheduled,
    Facility,
    /// Between the company's own accounts.
    Transfer,
}

impl FromStr for Sort {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let names = ["customers", "suppliers", "scheduled", "facility", "transfer"];
        let sorts = [Sort::Customers, Sort::Suppliers, Sort::Scheduled, Sort::Facility, Sort::Transfer];
        let found = names.into_iter().position(|it| it.eq_ignore_ascii_case(name));
        found.map(|at| sorts[at]).ok_or("use customers, suppliers, scheduled, facility or transfer")
    }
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
