//! The steps of a run, as a tree of timed spans.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Trace {
    pub id: TraceId,
    /// In the order in which they started, so the root is first.
    pub spans: Vec<Span>,
}

/// 32 hex digits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct TraceId(pub String);

/// 16 hex digits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct SpanId(pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    pub id: SpanId,
    pub parent: Option<SpanId>,
    pub name: String,
    pub kind: SpanKind,
    #[schemars(with = "String")]
    pub start: Timestamp,
    #[schemars(with = "String")]
    pub end: Timestamp,
    /// What went wrong, if anything did.
    pub fault: Option<String>,
    /// Under their OpenInference names, such as `llm.token_count.total`.
    pub attributes: BTreeMap<String, Attribute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum SpanKind {
    Chain,
    Agent,
    Llm,
    Tool,
    Retriever,
    Guardrail,
    Evaluator,
}

impl SpanKind {
    pub const ALL: [SpanKind; 7] = [
        SpanKind::Chain,
        SpanKind::Agent,
        SpanKind::Llm,
        SpanKind::Tool,
        SpanKind::Retriever,
        SpanKind::Guardrail,
        SpanKind::Evaluator,
    ];

    /// Its name in OpenInference.
    pub fn key(self) -> &'static str {
        match self {
            SpanKind::Chain => "CHAIN",
            SpanKind::Agent => "AGENT",
            SpanKind::Llm => "LLM",
            SpanKind::Tool => "TOOL",
            SpanKind::Retriever => "RETRIEVER",
            SpanKind::Guardrail => "GUARDRAIL",
            SpanKind::Evaluator => "EVALUATOR",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Attribute {
    Flag(bool),
    Integer(i64),
    Real(f64),
    Text(String),
}

impl Span {
    pub fn milliseconds(&self) -> f64 {
        (self.end.as_nanosecond() - self.start.as_nanosecond()) as f64 / 1e6
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        match self.attributes.get(name)? {
            Attribute::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Input, output and thinking together; none unless it is a model call that was answered.
    pub fn tokens(&self) -> Option<i64> {
        match self.attributes.get("llm.token_count.total")? {
            Attribute::Integer(tokens) => Some(*tokens),
            _ => None,
        }
    }
}
