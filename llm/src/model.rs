//! What every provider has in common: one request in, one reply or error out.

use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;

use crate::{Cause, Schema};

/// The longest request body that is sent, counted as serialised JSON.
pub const MAX_REQUEST_CHARS: usize = 48_000;

/// Thinking counts against this too, so a much lower cap cuts replies off.
pub(crate) const MAX_OUTPUT_TOKENS: u32 = 8_192;

#[async_trait]
pub trait Model: Send + Sync {
    fn provider(&self) -> &str;

    fn id(&self) -> &str;

    /// What [`generate`](Model::generate) would send.
    fn outgoing(&self, request: &Request) -> Outgoing;

    /// The pace to keep once it has said that a limit is reached.
    fn calls_a_minute(&self) -> Option<usize> {
        None
    }

    /// The ids of the models that its server offers. Empty if it will not say.
    async fn offered(&self) -> Vec<String> {
        Vec::new()
    }

    /// Makes one attempt, and does not check the reply against the schema.
    async fn generate(&self, request: &Request) -> Result<Reply, ModelError>;
}

#[derive(Clone, Debug)]
pub struct Request {
    /// Names the call in records and traces, such as `receivables.expand`. It is not sent.
    pub label: String,
    /// Instructions only. Data belongs in `user`.
    pub system: String,
    pub user: String,
    pub schema: Schema,
}

/// Exactly what is posted, and where. It never holds a key.
#[derive(Clone, Debug, PartialEq)]
pub struct Outgoing {
    pub label: String,
    pub url: String,
    pub body: Value,
}

impl Outgoing {
    /// The size that [`MAX_REQUEST_CHARS`] limits.
    pub fn chars(&self) -> usize {
        self.body.to_string().chars().count()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub usage: Usage,
    pub model_version: Option<String>,
}

/// Tokens as the provider counted them. The three parts do not overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    pub thinking: u64,
}

impl Usage {
    pub fn total(&self) -> u64 {
        self.input.saturating_add(self.output).saturating_add(self.thinking)
    }
}

/// Why one attempt gave no complete reply.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause:?}: {detail}")]
pub struct ModelError {
    pub cause: Cause,
    /// The provider's or the network's own words, without the key.
    pub detail: String,
    /// The wait that the provider asked for.
    pub retry_after: Option<Duration>,
    /// What arrived of a cut-off or blocked reply, whose tokens still count.
    pub partial: Option<Box<Reply>>,
}

impl ModelError {
    pub fn new(cause: Cause, detail: impl Into<String>) -> ModelError {
        ModelError { cause, detail: detail.into(), retry_after: None, partial: None }
    }

    pub fn with_partial(self, reply: Reply) -> ModelError {
        ModelError { partial: Some(Box::new(reply)), ..self }
    }
}
