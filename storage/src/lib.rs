//! Runs and their books, kept in a database.
//!
//! Each query is written once, over a thin layer that a database implements. The tables are described
//! in `migrations/`.

mod blob;
mod database;
mod error;
mod judging;
mod learning;
mod migrations;
mod part;
mod read;
mod save;
mod sqlite;
#[cfg(test)]
mod tests;
mod traces;

use std::sync::Arc;

use tokio::runtime::{Handle, RuntimeFlavor};

use database::{Database, Statement, sql};
pub use error::{Problem, StoreError};
pub use learning::{Cases, Learned};
pub use read::StoredBooks;
pub use save::NewRun;
use sqlite::Sqlite;

/// Every company's history. Clones share one connection.
#[derive(Clone)]
pub struct Store {
    database: Arc<dyn Database>,
    /// For messages, so it never holds a password.
    location: Arc<str>,
}

impl Store {
    /// Opens the SQLite file at this path, making it and its folders if need be, and brings its tables
    /// up to date.
    pub async fn open(location: &str) -> Result<Store, StoreError> {
        if let Some((scheme, _)) = location.split_once("://") {
            // A password may be anywhere in the rest of a URL.
            return Err(StoreError { location: format!("{scheme}://…"), problem: Problem::Unsupported });
        }
        match Sqlite::open(location.into()).await {
            Ok(sqlite) => Ok(Store { database: Arc::new(sqlite), location: location.into() }),
            Err(problem) => Err(StoreError { location: location.to_owned(), problem }),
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

    /// In one transaction.
    async fn write(&self, statements: Result<Vec<Statement>, Problem>) -> Result<(), StoreError> {
        self.located(async { self.database.write(statements?).await }).await
    }

    /// Says in any failure of `work` which store it was.
    async fn located<T>(&self, work: impl Future<Output = Result<T, Problem>>) -> Result<T, StoreError> {
        work.await.map_err(|problem| StoreError { location: self.location.to_string(), problem })
    }
}

/// Runs long work on borrowed data, which `spawn_blocking` would need a copy of, while the runtime's
/// other tasks move to another thread, if it has any.
fn compute<T>(work: impl FnOnce() -> T) -> T {
    match Handle::current().runtime_flavor() {
        RuntimeFlavor::MultiThread => tokio::task::block_in_place(work),
        _ => work(),
    }
}
