//! Which models advise and judge, and how much a run may ask of them.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    pub provider: Provider,
    /// Model ids. Gemini has pinned defaults.
    pub adviser: Option<String>,
    pub judge: Option<String>,
    /// Lets the model see the names behind the aliases.
    pub share_names: bool,
    pub timeout_seconds: u32,
    /// For one run. Retries and repairs are counted apart from first attempts.
    pub max_calls: u32,
    pub max_retries: u32,
    pub max_tokens: u64,
    /// For one reply. None takes the provider's usual one.
    #[serde(default)]
    pub reply_tokens: Option<u32>,
}

impl Default for ModelSettings {
    fn default() -> Self {
        ModelSettings {
            provider: Provider::None,
            adviser: None,
            judge: None,
            share_names: false,
            timeout_seconds: 120,
            max_calls: 16,
            max_retries: 24,
            max_tokens: 400_000,
            reply_tokens: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    None,
    Gemini,
    OpenAi,
}

impl FromStr for Provider {
    type Err = &'static str;
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let mut all = [Provider::None, Provider::Gemini, Provider::OpenAi].into_iter();
        all.find(|provider| provider.to_string().eq_ignore_ascii_case(name))
            .ok_or("use none, gemini or openai")
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Provider::None => "none",
            Provider::Gemini => "gemini",
            Provider::OpenAi => "openai",
        })
    }
}
