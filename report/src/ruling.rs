//! A person's decision on a recommendation.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wco_ledger::Date;

use crate::{Agent, Extent, Move, RecommendationId};

/// The latest on each lever's key is the one that counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ruling {
    pub id: Uuid,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub recommendation: RecommendationId,
    pub key: String,
    pub agent: Agent,
    pub outcome: Outcome,
    pub by: String,
    /// In the person's own words; may be empty for an acceptance.
    pub reason: String,
    /// The reason with aliases for the names known at the time, since a party may later leave the books.
    #[serde(default)]
    pub masked_reason: String,
    /// The recommendation's title, with aliases for names.
    pub title: String,
    #[serde(rename = "footing")]
    pub extent: Extent,
    /// The moves that it made; none if the recommendation was in that state already.
    #[serde(default)]
    pub moves: Vec<Move>,
}

impl Ruling {
    /// In UTC.
    pub fn day(&self) -> Date {
        Date::from_civil(TimeZone::UTC.to_datetime(self.at).date())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Accepted,
    Rejected,
    /// A rejection is taken back.
    Reopened,
}

impl Outcome {
    pub fn label(self) -> &'static str {
        match self {
            Outcome::Accepted => "Accepted",
            Outcome::Rejected => "Rejected",
            Outcome::Reopened => "Reopened",
        }
    }
}
