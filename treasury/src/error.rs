//! Why the desk did not do something. Each message says what to do.

use wco_report::treasury::Refusal;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    Missing(String),
    /// It cannot be done as things stand.
    #[error("{0}")]
    Conflict(String),
    #[error("Refused. {0}")]
    Caged(Refusal),
    #[error(
        "The audit log is broken at entry {number}: {why}. The desk is closed until the store is restored from a backup."
    )]
    Damaged { number: u64, why: String },
    #[error("{0}")]
    Model(String),
    #[error("The plan could not be worked out ({0}). Please report it.")]
    Internal(String),
}

/// Trimmed, and on one line.
pub(crate) fn one_line(what: &str, text: &str, most: usize) -> Result<String, Error> {
    let line = wco_agents::Draft::new(text).to_string();
    match (1..=most).contains(&line.chars().count()) {
        true => Ok(line),
        false => Err(Error::Invalid(format!("{what} must have from 1 to {most} characters."))),
    }
}
