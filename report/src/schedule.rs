//! Runs that are wanted, when they are wanted, and who hears of them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{CompanyId, Currency, Date};

use crate::{Agent, Cycle, Goal, RecommendationId, RunId, Score, UserName};

/// One company's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Preferences {
    /// An IANA name, such as `Europe/London`.
    pub time_zone: String,
    /// Cron expressions of five fields. An empty one is off.
    pub forecast: String,
    pub analysis: String,
    /// On the server. With it, uploads are not used.
    pub folder: Option<PathBuf>,
    /// Before each run, the folder is synced from its accounting system, and then given the day's rates.
    pub sync: bool,
    pub rates: bool,
    /// Books that are older than this are flagged.
    pub stale_after_days: u16,
    /// An alert goes out when the cycle passes this many days.
    pub ccc_threshold: Option<f64>,
    pub webhook: Option<String>,
    pub emails: Vec<String>,
    /// For books that are uploaded with no company.toml.
    pub currency: Currency,
    /// No time before this is due. None until there are books to run.
    #[schemars(with = "Option<String>")]
    pub since: Option<Timestamp>,
    /// When books were last posted to the API. Uploads from before then are not run.
    #[schemars(with = "Option<String>")]
    pub posted_at: Option<Timestamp>,
}

impl Default for Preferences {
    fn default() -> Self {
        Preferences {
            time_zone: "UTC".to_owned(),
            forecast: "0 6 * * *".to_owned(),
            analysis: "0 7 * * MON".to_owned(),
            folder: None,
            sync: false,
            rates: false,
            stale_after_days: 8,
            ccc_threshold: None,
            webhook: None,
            emails: Vec::new(),
            currency: Currency::USD,
            since: None,
            posted_at: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Job {
    pub id: JobId,
    pub company: CompanyId,
    #[schemars(with = "String")]
    pub due_at: Timestamp,
    pub kind: JobKind,
    /// None if the schedule asked.
    pub asked_by: Option<UserName>,
    pub goal: Option<Goal>,
    pub skip_bad_rows: bool,
    pub state: JobState,
    /// How many times a server has taken it.
    pub attempts: u32,
    /// Fixed when it is first taken, so that it is recorded once whoever ends it. The run exists once it is done.
    pub run: Option<RunId>,
    /// What it is doing, in words.
    pub stage: String,
    pub agents: BTreeMap<Agent, Activity>,
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct JobId(pub String);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    /// With no model.
    Forecast,
    #[default]
    Analysis,
}

impl JobKind {
    pub const BOTH: [JobKind; 2] = [JobKind::Forecast, JobKind::Analysis];

    pub fn key(self) -> &'static str {
        match self {
            JobKind::Forecast => "forecast",
            JobKind::Analysis => "analysis",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            JobKind::Forecast => "Forecast",
            JobKind::Analysis => "Full analysis",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Waiting,
    Running,
    Done,
    Failed,
}

impl JobState {
    pub fn has_ended(self) -> bool {
        matches!(self, JobState::Done | JobState::Failed)
    }

    pub fn label(self) -> &'static str {
        match self {
            JobState::Waiting => "Waiting",
            JobState::Running => "Running",
            JobState::Done => "Done",
            JobState::Failed => "Failed",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Analysing,
    Waiting,
    Advising,
    Judging,
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Alert {
    /// Says what it is about and on which channel.
    pub id: String,
    pub company: CompanyId,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    pub channel: Channel,
    pub subject: String,
    pub text: String,
    pub attempts: u32,
    #[schemars(with = "Option<String>")]
    pub sent_at: Option<Timestamp>,
    /// Why the last attempt failed.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Webhook,
    Email,
}

/// Who is to carry out a lever. It lasts from run to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Assignment {
    pub key: String,
    /// Empty if it is nobody's again.
    pub to: String,
    pub due: Option<Date>,
    pub by: UserName,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

/// The newest run on one date's books.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CyclePoint {
    pub run: RunId,
    pub as_of: Date,
    pub cycle: Cycle,
}

/// A judge's score, from a run or from later.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StoredScore {
    pub id: String,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    pub recommendation: Option<RecommendationId>,
    /// If it was judged outside a run.
    pub text: Option<String>,
    pub agent: Option<Agent>,
    pub score: Score,
}
