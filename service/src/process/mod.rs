//! Each run has a process of its own, so that one which takes too much memory ends alone.
//!
//! The server writes one [`Order`] as a line of JSON, then any posted books, and then an empty line for each wait that
//! may end. The process answers with a [`Message`] a line, and stops as soon as the server closes its input or dies.

mod inside;
mod outside;
mod tasks;

use serde::{Deserialize, Serialize};
use wco_ledger::CompanyId;
use wco_orchestrator::{Fault, ModelChoice};
use wco_report::{Activity, Agent, Job, Report, RunId};

pub use inside::take_order;

/// The command of this program that calls [`take_order`].
pub const WORK_COMMAND: &str = "work";

#[derive(Serialize, Deserialize)]
struct Order {
    work: Work,
    model: ModelChoice,
    memory_bytes: u64,
    posted_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Work {
    Job(Box<Job>, RunId),
    Posted(CompanyId),
    /// The runs that the command line made while the store was away.
    Redo,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Stage {
    pub words: String,
    pub activity: Option<(Agent, Activity)>,
}

#[derive(Serialize, Deserialize)]
enum Message {
    Stage(Stage),
    Log(String),
    WaitBegun,
    WaitEnded,
    /// Only posted books are answered with their report.
    Done(Option<Box<Report>>),
    Failed {
        fault: Fault,
        message: String,
        details: Vec<String>,
    },
    StoreFailed(String),
    OverBudget,
}
