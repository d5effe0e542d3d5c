//! One trait for language models, with retries and budgets.
//!
//! A [`Model`] makes one attempt at a [`Request`]. A [`Session`] turns attempts into a checked, typed
//! answer: it retries passing faults, repairs a bad reply once, and keeps a run within its [`Budget`].

mod backoff;
mod endpoint;
mod failure;
mod gemini;
mod http;
mod meter;
mod model;
mod openai;
mod pace;
mod review;
mod schema;
mod session;
mod span;
#[cfg(test)]
mod tests;
mod text;
mod waits;

pub use endpoint::{ApiKey, Endpoint, SetupError};
pub use failure::{Cause, Failure};
pub use gemini::Gemini;
pub use meter::{Attempt, Budget, Call, Role};
pub use model::{MAX_REQUEST_CHARS, Model, ModelError, Outgoing, Reply, Request, Usage};
pub use openai::OpenAi;
pub use schema::Schema;
pub use session::{AskError, Session};
pub use waits::{Wait, Waits};
