//! Why a use case could not be done.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Books(#[from] wco_ingest::Error),
    #[error(transparent)]
    Store(#[from] wco_storage::StoreError),
    #[error(transparent)]
    ModelSetup(#[from] wco_llm::SetupError),
    #[error("{variable} is not set. Set it to your API key, or run with `--llm none` for the rules' advice.")]
    NoKey { variable: &'static str },
    #[error("No model is chosen, so nothing would be sent. Add `--llm gemini` or `--llm openai`.")]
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
}
