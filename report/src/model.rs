//! What was asked of the models.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Agent, Version};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModelUse {
    pub provider: String,
    pub adviser: String,
    pub judge: String,
    /// In a run, the version of each agent's prompt.
    #[serde(default)]
    pub prompts: BTreeMap<Agent, Version>,
    /// Every attempt, retries and repairs included.
    pub calls: usize,
    pub tokens: Tokens,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub thinking: u64,
    pub total: u64,
}

/// One attempt, as it was sent and answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ModelCall {
    /// Such as `receivables.expand`.
    pub label: String,
    pub attempt: Attempt,
    pub provider: String,
    pub model: String,
    pub model_version: Option<String>,
    pub system: String,
    pub user: String,
    /// The reply's JSON schema, as text.
    pub schema: String,
    pub reply: Option<String>,
    /// Why the reply was not used; none if it was.
    pub fault: Option<String>,
    pub tokens: Tokens,
    pub milliseconds: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Attempt {
    First,
    Retry,
    Repair,
}
