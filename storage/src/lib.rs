//! Runs and their books, kept in a database.
//!
//! Each query is written once, over a thin layer that a database implements. The tables are described
//! in `migrations/`.

mod blob;
mod books;
mod company;
mod database;
mod desk;
mod error;
mod files;
mod flows;
mod judging;
mod learning;
mod migrations;
mod moving;
mod notebook;
mod part;
mod people;
mod postgres;
mod queue;
mod read;
mod room;
mod save;
mod sqlite;
#[cfg(test)]
mod tests;
mod tls;
mod traces;
mod uploads;

use std::sync::Arc;

use tokio::runtime::{Handle, RuntimeFlavor};

pub use books::{PackedBooks, PastLedgers};
use database::{Database, Statement, sql};
pub use error::{Problem, StoreError};
pub use files::PackedFiles;
pub use learning::{Cases, Learned};
pub use notebook::Entry;
pub use people::{Credential, SecretHash, User};
pub use read::RunFiles;
pub use save::NewRun;
use sqlite::Sqlite;
pub use uploads::NewChange;

/// Every company's history. Clones share their connections.
#[derive(Clone)]
pub struct Store {
    database: Arc<dyn Database>,
    /// For messages, so it never holds a password.
    location: Arc<str>,
    is_file: bool,
}

impl Store {
    /// Opens the database at a `postgres://` URL, or the SQLite file at a path, making it and its folders if
    /// need be, and brings its tables up to date.
    pub async fn open(place: &str) -> Result<Store, StoreError> {
        fn shared(database: impl Database + 'static) -> Arc<dyn Database> {
            Arc::new(database)
        }
        let (location, database) = match place.split_once("://") {
            Some(("postgres" | "postgresql", _)) => {
                (postgres::location(place), postgres::Postgres::open(place).await.map(shared))
            }
            _ if has_keywords(place) => ("host=…".to_owned(), Err(Problem::Keywords)),
            None => (place.to_owned(), Sqlite::open(place.into()).await.map(shared)),
            // A password may be anywhere in the rest of a URL.
            Some((scheme, _)) => (format!("{scheme}://…"), Err(Problem::Unsupported)),
        };
        match database {
            Ok(database) => {
                Ok(Store { database, is_file: !place.contains("://"), location: location.into() })
            }
            Err(problem) => Err(StoreError { location, problem }),
        }
    }

    /// Where it is, with no password.
    pub fn location(&self) -> &str {
        &self.location
    }

    /// Fails as saving would, and changes nothing.
    pub async fn check_writable(&self) -> Result<(), StoreError> {
        self.write(Ok(vec![sql!("DELETE FROM companies WHERE company_id IS NULL")])).await
    }

    /// Fails as reading would.
    pub async fn ping(&self) -> Result<(), StoreError> {
        self.located(self.database.query(sql!("SELECT 1 FROM companies LIMIT 1"))).await.map(drop)
    }

    /// Whether a statement with `RETURNING` changed any row.
    async fn changed(&self, statement: Statement) -> Result<bool, StoreError> {
        Ok(!self.located(self.database.change(statement)).await?.is_empty())
    }

    /// In one transaction.
    async fn write(&self, statements: Result<Vec<Statement>, Problem>) -> Result<(), StoreError> {
        self.located(async { self.database.write(statements?).await }).await
    }

    /// Says in any failure of `work` which store it was.
    async fn located<T>(&self, work: impl Future<Output = Result<T, Problem>>) -> Result<T, StoreError> {
        work.await.map_err(|problem| StoreError { location: self.location.to_string(), problem })
    }
}

/// Whether it is a connection string such as `host=db password=…` or `Server=db;Pwd=…`, and so no path.
fn has_keywords(place: &str) -> bool {
    const KEYWORDS: [&str; 10] =
        ["host", "hostaddr", "server", "port", "dbname", "database", "user", "password", "pwd", "service"];
    place.match_indices('=').any(|(at, _)| {
        let key = place[..at].trim_end().rsplit(|it: char| it.is_whitespace() || ";\"'".contains(it)).next();
        KEYWORDS.iter().any(|known| key.is_some_and(|key| key.eq_ignore_ascii_case(known)))
    })
}

/// Runs long work on borrowed data, which `spawn_blocking` would need a copy of, while the runtime's
/// other tasks move to another thread, if it has any.
fn compute<T>(work: impl FnOnce() -> T) -> T {
    match Handle::current().runtime_flavor() {
        RuntimeFlavor::MultiThread => tokio::task::block_in_place(work),
        _ => work(),
    }
}
