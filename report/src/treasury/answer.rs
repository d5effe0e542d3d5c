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
    /// Any other question on the menu.
    Analysis,
    OffTopic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// False where it declines, or needs more to go on.
    pub answered: bool,
    /// The question as it was taken, in words.
    pub understood: String,
    /// Those on the menu that it rests on. The first gives the verdict.
    pub queries: Vec<crate::Query>,
    pub links: Vec<crate::Link>,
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
