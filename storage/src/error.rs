//! What can go wrong with a store, and what to do about it.

use std::fmt::Display;
use std::path::PathBuf;

use wco_report::RunId;

#[derive(Debug, thiserror::Error)]
#[error("The store at {location} {problem}.")]
pub struct StoreError {
    pub location: String,
    pub problem: Problem,
}

/// Each reads on from "The store at …".
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error(
        "is on a kind of server that is not supported; set WCO_DB to a postgres:// URL or the path of an SQLite file"
    )]
    Unsupported,
    #[error(
        "has a URL that cannot be read; write it like postgres://USER:PASSWORD@HOST/DATABASE, with any @, / or # in the password percent-encoded"
    )]
    BadUrl,
    #[error("is given as keywords, which are not read; write it like postgres://USER:PASSWORD@HOST/DATABASE")]
    Keywords,
    #[error("has an sslrootcert, {}, that cannot be used ({why}); name a PEM file of certificates", path.display())]
    BadAuthority { path: PathBuf, why: String },
    #[error("cannot be reached ({0}); check the server and WCO_DB")]
    Unreachable(String),
    #[error("is not an SQLite file; use PostgreSQL's own pg_dump for it")]
    NotAFile,
    #[error("exists already; name a new file")]
    Exists,
    #[error("holds companies or users already; copy into an empty database")]
    NotEmpty,
    #[error(
        "cannot be opened or written ({0}); check that it is a file that you may write to, on a disk \
         with room, or set WCO_DB to another path"
    )]
    Inaccessible(String),
    #[error("is some other kind of file, and was left as it is; set WCO_DB to another path")]
    NotAStore,
    #[error(
        "was written by a newer version of wco (its format is {found}, and this version reads up to \
         {known}); upgrade wco, or set WCO_DB to another path"
    )]
    Newer { found: i64, known: i64 },
    #[error("is locked by another program; try again when that has finished")]
    Busy,
    #[error("is damaged ({0}); restore it from a backup, or set WCO_DB to another path")]
    Damaged(String),
    /// Intact, but not in a shape that this version knows.
    #[error("holds a record that this version of wco cannot read ({0}); upgrade wco")]
    Unreadable(String),
    #[error("already holds a different run with the id {0}, which was kept; run the analysis again")]
    RunConflict(RunId),
    #[error("failed ({0}), and nothing was changed; try again, or set WCO_DB to another path")]
    Failed(String),
}

impl Problem {
    pub(crate) fn damaged(cause: impl Display) -> Problem {
        Problem::Damaged(cause.to_string())
    }

    pub(crate) fn failed(cause: impl Display) -> Problem {
        Problem::Failed(cause.to_string())
    }
}
