//! End-to-end tests, through the `wco` binary alone.
#![expect(clippy::unwrap_used, clippy::panic, reason = "a test's helpers may fail it too")]

mod analyze;
mod asking;
mod assistant;
mod demo;
mod history;
mod inspect;
mod judging;
mod learning;
mod letters;
mod limits;
mod memory;
mod mock;
mod models;
mod moving;
mod outage;
mod plan;
mod rates;
mod recalculation;
mod refusals;
mod released;
mod roadmap;
mod scenarios;
mod scheduled;
mod second_look;
mod server;
mod sync;
mod timing;
mod tracing;
mod user;
mod weekly;
mod xls;
