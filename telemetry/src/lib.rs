//! Traces of runs, and sending them to Phoenix.
//!
//! [`record`] keeps each `tracing` span whose `kind` field is an OpenInference kind, such as `"AGENT"`.
//! Its other fields are read like this:
//!
//! | Field | Becomes |
//! |---|---|
//! | `title` | The span's name |
//! | `fault` | What went wrong, unless it is empty |
//! | `input`, `output` | `input.value`, `output.value` |
//! | `agent` | `agent.name` |
//! | `documents`, as JSON `[{id, content, score}]` | `retrieval.documents.*` |
//! | `scores`, as JSON `[{key, score}]` | `metadata.scores`, and annotations when the trace is sent |
//! | `llm.*` | The same name |
//! | Any other | `metadata.<field>` |

mod annotations;
mod benchmark;
mod collector;
mod error;
mod experiment;
mod fields;
mod link;
mod otlp;
mod privacy;
mod recording;
#[cfg(test)]
mod tests;
mod variables;

pub use collector::Collector;
pub use error::CollectorError;
pub use privacy::hide_text;
pub use recording::{label, record};
