//! Why a use case could not be done.

use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wco_ledger::Date;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Books(#[from] wco_ingest::Error),
    #[error(transparent)]
    Store(#[from] wco_storage::StoreError),
    /// A store's error, of which only the words are left.
    #[error("{0}")]
    StoreFailed(String),
    #[error(transparent)]
    ModelSetup(#[from] wco_llm::SetupError),
    #[error(transparent)]
    Collector(#[from] wco_telemetry::CollectorError),
    #[error("{0}")]
    CollectorSetup(String),
    #[error("No collector is set. Set PHOENIX_COLLECTOR_ENDPOINT, such as http://localhost:6006.")]
    NoCollector,
    #[error(transparent)]
    Prompt(#[from] wco_evaluator::prompts::Refusal),
    #[error("The {0} agent has only its base prompt, so there is nothing to compare it with.")]
    NothingToCompare(&'static str),
    #[error("The experiment could compare nothing, because its model calls failed. {0}")]
    NothingReplayed(String),
    #[error("{0}")]
    Judge(String),
    #[error("{what} must have from 1 to {most} characters.")]
    Length { what: &'static str, most: usize },
    #[error("At most {0} scenarios can be compared at once. Give fewer files.")]
    TooManyScenarios(usize),
    #[error("A target's day must be within a year after the books' date. Give one from {first} to {last}.")]
    TargetDate { first: Date, last: Date },
    #[error(
        "These books give no cycle to aim at. That needs receivables, payables, inventory and a month's revenue and \
         cost of goods sold. Add them, or set a target in cash."
    )]
    NoCycle,
    #[error("The store holds no runs yet. Run `wco analyze` first.")]
    NoRuns,
    #[error("The store holds {0}. Choose one with `--company`.")]
    SeveralCompanies(String),
    #[error("Run {run} has no recommendation `{name}`. It has: {keys}.")]
    NoSuchRecommendation { run: String, name: String, keys: String },
    #[error("Run {0} was saved without its trace.")]
    NoTrace(String),
    #[error("{variable} is not set. Set it to your API key, or run with `--llm none` for the rules' advice.")]
    NoKey { variable: &'static str },
    #[error("This needs a model, and none is chosen. Add `--llm gemini` or `--llm openai`.")]
    NoModel,
    #[error("There is no data folder for this user. Set WCO_DB to the path of a file in which to keep runs.")]
    NoDataFolder,
    #[error("No company is known as `{name}`. {known}")]
    NoSuchCompany { name: String, known: String },
    #[error("No run matches `{0}`. `wco runs list` shows the stored runs.")]
    NoSuchRun(String),
    #[error("Several runs match `{0}`. Give more of the id.")]
    SeveralRuns(String),
    #[error("Run {run} has no figure `{id}`. {hint}`wco explain {run}` lists its figures.")]
    NoSuchFact { run: String, id: String, hint: String },
    #[error("{} already exists, and differs. Choose an empty folder.", .0.display())]
    WouldOverwrite(PathBuf),
    #[error("Could not write {}: {source}. Check the path and its permissions.", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("The run stopped at a fault in wco itself, in {0}. Nothing was stored. Please report it.")]
    Internal(String),
    /// Its message says what to do.
    #[error("{1}")]
    Refused(Fault, String),
    /// Another process's error, as a remote caller is told it.
    #[error("{message}")]
    Relayed { fault: Fault, message: String, details: Vec<String> },
}

/// What kind of thing went wrong, for a caller that must answer each differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    Invalid,
    Unproven,
    Forbidden,
    Missing,
    Conflict,
    TooLarge,
    Throttled,
    /// A model, a collector or another service failed.
    Upstream,
    Unavailable,
    Internal,
}

impl Fault {
    pub fn saying(self, message: impl Into<String>) -> Error {
        Error::Refused(self, message.into())
    }
}

impl Error {
    /// Such an error may pass, and its message may name the server's own places.
    pub fn is_of_the_store(&self) -> bool {
        matches!(self, Error::Store(_) | Error::StoreFailed(_))
    }

    pub fn fault(&self) -> Fault {
        use Error::*;
        match self {
            Refused(fault, _) | Relayed { fault, .. } => *fault,
            Books(_)
            | Length { .. }
            | TooManyScenarios(_)
            | TargetDate { .. }
            | NoCycle
            | SeveralRuns(_)
            | SeveralCompanies(_) => Fault::Invalid,
            NoRuns
            | NoTrace(_)
            | NoSuchRun(_)
            | NoSuchCompany { .. }
            | NoSuchFact { .. }
            | NoSuchRecommendation { .. } => Fault::Missing,
            Prompt(_) | NothingToCompare(_) | NoModel | NoCollector | WouldOverwrite(_) => Fault::Conflict,
            Judge(_) | NothingReplayed(_) | Collector(_) => Fault::Upstream,
            Store(_) | StoreFailed(_) | ModelSetup(_) | CollectorSetup(_) | NoKey { .. } | NoDataFolder => {
                Fault::Unavailable
            }
            Write { .. } | Internal(_) => Fault::Internal,
        }
    }

    /// For a caller who is not at the terminal, and so cannot follow advice to run a command.
    pub fn remote_message(&self) -> String {
        match self {
            Error::NoSuchRun(_) => {
                "This company has no such run. The list of runs gives each one's id.".to_owned()
            }
            Error::NoSuchFact { id, hint, .. } => {
                format!("This run has no figure `{id}`. {hint}").trim_end().to_owned()
            }
            Error::Books(wco_ingest::Error::Unusable { problems, questions, .. })
                if !questions.is_empty() =>
            {
                let asked = questions.iter().map(|it| format!("{}: {}", it.file, it.text));
                let advice =
                    "See the Data page, or `questions` at GET /api/books, for the choices and how to answer.";
                problems
                    .iter()
                    .cloned()
                    .chain(asked)
                    .chain([advice.to_owned()])
                    .collect::<Vec<_>>()
                    .join("\n")
            }
            _ => self.to_string(),
        }
    }

    /// The first faults in the books, each with its place.
    pub fn details(&self) -> Vec<String> {
        const MOST: usize = 100;
        match self {
            Error::Books(wco_ingest::Error::Unusable { problems, questions, bad_rows }) => problems
                .iter()
                .cloned()
                .chain(questions.iter().map(wco_ingest::asked))
                .chain(bad_rows.iter().map(ToString::to_string))
                .take(MOST)
                .collect(),
            Error::Relayed { details, .. } => details.clone(),
            _ => Vec::new(),
        }
    }
}

impl From<wco_treasury::Error> for Error {
    fn from(error: wco_treasury::Error) -> Error {
        use wco_treasury::Error::*;
        let fault = match error {
            Invalid(_) => Fault::Invalid,
            Forbidden(_) => Fault::Forbidden,
            Missing(_) => Fault::Missing,
            Conflict(_) | Caged(_) | Damaged { .. } => Fault::Conflict,
            Model(_) => Fault::Upstream,
            Internal(_) => Fault::Internal,
        };
        fault.saying(error.to_string())
    }
}

impl From<wco_connectors::Error> for Error {
    fn from(error: wco_connectors::Error) -> Error {
        let is_upstream =
            matches!(error, wco_connectors::Error::Service { .. } | wco_connectors::Error::Outage { .. });
        if is_upstream { Fault::Upstream } else { Fault::Unavailable }.saying(error.to_string())
    }
}
