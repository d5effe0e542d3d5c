//! The agent graph and every use case, once. Only this crate reads the clock, the environment or the store.

mod asking;
mod assembly;
mod backtest;
mod benchmark;
mod clock;
mod compare;
mod doctor;
mod earlier;
mod environment;
mod error;
mod evaluate;
mod expected;
mod experiment;
mod explain;
mod files;
mod graph;
mod history;
mod inspect;
mod learning;
mod models;
mod open_run;
mod party;
mod pipeline;
mod plan;
mod progress;
mod prompts;
mod rulings;
mod run;
mod run_cache;
mod scenarios;
mod service;
mod spool;
mod stored_books;
mod sync;
mod traces;
mod treasury;
mod weekly;
mod workers;

pub use backtest::backtest;
pub use benchmark::benchmark;
pub use compare::compare;
pub use doctor::{Diagnosis, Health, diagnose};
pub use environment::Environment;
pub use error::{Error, Fault};
pub use evaluate::{Subject, calibrate};
pub use experiment::ExperimentPlan;
pub use files::{export_demo, init};
pub use history::History;
pub use inspect::{SuggestedColumns, inspect, suggest_columns, write_starter_layout};
pub use models::ModelChoice;
pub use open_run::OpenRun;
pub use party::{CellDocument, CellRow, PartyHistory};
pub use pipeline::Task;
pub use progress::{Event, Progress};
pub use run::{BooksSource, HeldBooks, RunRequest, analyze, analyze_with_flows, rehearse};
pub use service::{
    Change, Changes, Limits, Log, NewJob, NewPreferences, Secret, Service, ServiceHealth, Session, Upcoming,
    Welcome, Workspace,
};
pub use sync::{ConnectRequest, Fetched, Synced, connect, fetch_rates, sync};
pub use traces::Pushed;
pub use treasury::{PlanRequest, Treasury, plan_books, read_file, read_text};
pub use wco_agents::{Adjustable, adjustable};
pub use wco_connectors::{System, Url};
pub use wco_ingest::answer_line;
pub use wco_ingest::starter::{Pickable, pickable};
pub use wco_ingest::upload::{BasicSettings, settings_form, table_outlines};
pub use wco_letters::{draft, plain_text};
pub use wco_llm::Outgoing;
pub use wco_treasury::{DEFAULT_DAYS, EXAMPLE_POLICY, policy_form, policy_with};
pub use weekly::{
    ItemChange, NewAdjustment, NewComment, NewItem, NewNote, NewOverride, NewRule, OverrideKind, variance,
};
