//! The agent graph and every use case, once. Only this crate reads the clock, the environment or the store.

mod clock;
mod environment;
mod error;
mod explain;
mod files;
mod graph;
mod history;
mod models;
mod pipeline;
mod progress;
mod run;

pub use environment::Environment;
pub use error::Error;
pub use files::{export_demo, init};
pub use history::History;
pub use models::ModelChoice;
pub use pipeline::Task;
pub use progress::{Event, Progress};
pub use run::{BooksSource, RunRequest, analyze, rehearse};
pub use wco_llm::Outgoing;
