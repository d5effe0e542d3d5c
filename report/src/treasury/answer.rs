//! The answer to a question that a person typed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Citation, Decision, Transfer};
use crate::Author;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    ShortfallAnalysis,
    ExplicitTransfer,
    Status,
    PaymentInquiry,
    OffTopic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    pub intent: Intent,
    pub decision: Decision,
    /// Always by code.
    pub verdict: String,
    /// What the lookups found, in the words of `author`.
    pub explanation: String,
    pub author: Author,
    pub citations: Vec<Citation>,
    /// What a request to transfer led to.
    pub proposal: Option<Transfer>,
    pub missing: Vec<String>,
}
