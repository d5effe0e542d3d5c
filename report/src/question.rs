//! What a person must answer before a file is read, because the answer changes a total.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::Money;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    /// Its key in `answers.toml`. It holds no file name or date, so that next week's export is not asked again.
    pub id: String,
    pub file: String,
    /// Names the column or the value.
    pub text: String,
    /// What is at stake, as the file has it.
    pub amount: Option<Money>,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    /// Its value in `answers.toml`.
    pub answer: String,
    pub label: String,
}

impl Choice {
    pub fn new(answer: impl Into<String>, label: impl Into<String>) -> Choice {
        Choice { answer: answer.into(), label: label.into() }
    }
}
