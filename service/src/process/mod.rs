//! Each run, and each reading of a company's files, has a process of its own, so that one which takes too much memory ends alone.
//!
//! The server writes one [`Order`] as a line of JSON, then any posted file, and then an empty line for each wait that
//! may end. The process answers with a [`Message`] a line, and stops as soon as the server closes its input or dies.

mod inside;
mod outside;
mod tasks;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wco_ledger::{BankFile, CompanyId};
use wco_orchestrator::{Fault, ModelChoice};
use wco_report::{Activity, Agent, Job, Member, Reading, Report, RunId, UploadedFile};

use crate::Limits;
pub use inside::take_order;

/// The command of this program that calls [`take_order`].
pub const WORK_COMMAND: &str = "work";

#[derive(Serialize, Deserialize)]
struct Order {
    work: Work,
    model: ModelChoice,
    limits: Limits,
    posted_bytes: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Work {
    Job(Box<Job>, RunId),
    Posted(CompanyId),
    /// The runs that the command line made while the store was away.
    Redo,
    Reading(CompanyId),
    /// Whether one of these workbooks has a sheet of settings.
    FindSettings(CompanyId, Vec<UploadedFile>),
    /// Of the posted file, by its name.
    BankFile(String),
    /// Of the posted file.
    Upload {
        by: Member,
        name: String,
    },
    Layout {
        by: Member,
        name: String,
        table: String,
        columns: BTreeMap<String, String>,
    },
}

/// What the work gives back, beyond what it has stored.
#[derive(Serialize, Deserialize)]
pub(crate) enum Outcome {
    Stored,
    Report(Box<Report>),
    Reading(Box<Reading>),
    Found(bool),
    BankFile(BankFile),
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
    Done(Outcome),
    Failed { fault: Fault, message: String, details: Vec<String> },
    StoreFailed(String),
    OverBudget,
}
