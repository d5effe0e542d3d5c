//! The dated flows behind a forecast, kept so that any week can be traced to its documents.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Category, Currency, Date, Line, Money};

/// What one document, order, scheduled item or estimate is expected to move, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExpectedFlows {
    pub line: Line,
    /// The party, or the name of the scheduled item or estimate.
    pub name: String,
    /// None for an estimate, which has no row.
    pub origin: Option<FlowOrigin>,
    /// Why these dates, such as `promised`.
    pub basis: String,
    /// For an open document, the day by which it is as likely as not to be paid, if that is within the 13 weeks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_on: Option<Date>,
    /// Of a scheduled item, in lower case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// Within the 13 weeks. In is positive.
    pub flows: Vec<(Date, Money)>,
}

impl ExpectedFlows {
    pub fn category(&self) -> Category {
        Category::of(self.category.as_deref())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FlowOrigin {
    pub file: String,
    pub line: u32,
    /// The currency that it will be settled in. Amounts are in the company's.
    pub currency: Currency,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open: Option<Money>,
}
