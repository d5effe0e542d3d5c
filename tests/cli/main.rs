//! End-to-end tests, through the `wco` binary alone.
#![expect(clippy::unwrap_used, clippy::panic, reason = "a test's helpers may fail it too")]

mod analyze;
mod demo;
mod history;
mod inspect;
mod judging;
mod learning;
mod memory;
mod mock;
mod models;
mod refusals;
mod roadmap;
mod scenarios;
mod server;
mod timing;
mod tracing;
mod user;
mod weekly;
