//! Why nothing was fetched. No message holds a secret, or an address that could.

use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user can mend it.
    #[error("{0}")]
    Setup(String),
    /// `why` reads on from the service's name.
    #[error("{service} {why}. The books are as they were.")]
    Service { service: &'static str, why: String },
    /// The same, where trying later may work.
    #[error("{service} {why}. The books are as they were.")]
    Outage { service: &'static str, why: String },
    #[error("Could not use {}: {source}. Check the path and its permissions.", path.display())]
    File { path: PathBuf, source: std::io::Error },
}

impl Error {
    pub(crate) fn passing(self) -> Error {
        match self {
            Error::Service { service, why } => Error::Outage { service, why },
            other => other,
        }
    }

    pub(crate) fn file(path: &Path) -> impl Fn(std::io::Error) -> Error {
        move |source| Error::File { path: path.to_owned(), source }
    }
}
