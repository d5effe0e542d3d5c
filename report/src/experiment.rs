//! Two versions of a prompt, compared on the same cases.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wco_ledger::{CompanyId, Date};

use crate::{Agent, Gain, Means, ModelUse, RunId, Version};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Experiment {
    pub id: Uuid,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    pub company_id: CompanyId,
    pub agent: Agent,
    pub baseline: Version,
    pub candidate: Version,
    /// The cases on which both versions were scored.
    pub cases: Vec<PairedCase>,
    /// Each stored case that is not among them, and why.
    pub left_out: Vec<LeftOut>,
    /// The candidate less the baseline, by dimension and then overall; empty without cases.
    pub gains: Vec<Gain>,
    pub conclusion: Conclusion,
    /// None if there was no case to ask about.
    pub model: Option<ModelUse>,
}

/// One stored run's books, replayed under both versions. Its texts hold aliases, not names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PairedCase {
    pub run: RunId,
    pub as_of: Date,
    /// The objective and the facts that both versions were judged against.
    pub brief: String,
    pub baseline: Replay,
    pub candidate: Replay,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Replay {
    #[schemars(with = "String")]
    pub start: Timestamp,
    #[schemars(with = "String")]
    pub end: Timestamp,
    /// The text of each recommendation that the model wrote. With none, the code checks failed it, and
    /// it has the lowest scores.
    pub advice: Vec<String>,
    pub scores: Means,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LeftOut {
    pub run: RunId,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Better,
    Worse,
    NotEnoughEvidence,
}
