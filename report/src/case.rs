//! An agent's advice as a model may see it, kept so that it can be judged again and learned from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Date, Money};

use crate::{Agent, Author, Confidence, RecommendationId, RunId, Score, Version, Yardstick};

/// One agent's advice in one run. Its texts hold aliases, not names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Case {
    pub run: RunId,
    pub as_of: Date,
    pub agent: Agent,
    /// The prompt in force, and who advised and judged; none unless a judge scored the advice.
    pub judged: Option<(Version, Yardstick)>,
    /// The prompt in force, if the adviser's reply failed the code checks even after a repair.
    #[serde(default)]
    pub vetoed: Option<Version>,
    pub entries: Vec<CaseEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseEntry {
    pub recommendation: RecommendationId,
    pub key: String,
    /// The key, with any tuning.
    pub lever: String,
    pub author: Author,
    #[serde(rename = "footing")]
    pub extent: Extent,
    pub exhibit: Exhibit,
    pub score: Option<Score>,
}

/// One recommendation in the plain form in which a judge sees it, whoever wrote it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Exhibit {
    pub title: String,
    pub text: String,
    /// Who acts, and when.
    pub commitment: String,
    pub confidence: Option<Confidence>,
    pub assumptions: Vec<String>,
    pub risks: Vec<String>,
}

/// What a lever concerned in one week, so that a later week can tell whether it has changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Extent {
    /// The money that it concerns, which does not depend on its place in the roadmap.
    pub stake: Money,
    /// The part of that which this form of it covers.
    #[serde(default)]
    pub covered: Option<Money>,
    /// The code of the party or item that it touches most.
    pub lead: Option<String>,
    /// The forecast falls under the minimum.
    pub is_cash_short: bool,
}
