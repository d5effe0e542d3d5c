mod opening;
mod runs;
mod sample;

use std::path::PathBuf;

use rusqlite::Connection;
use tempfile::TempDir;

use crate::{Store, StoreError};

/// A place for a store, and a way to look at it from outside.
struct Site {
    folder: TempDir,
}

impl Site {
    fn new() -> Site {
        Site { folder: TempDir::new().unwrap() }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("wco.db")
    }

    async fn open(&self) -> Result<Store, StoreError> {
        Store::open(self.path().to_str().unwrap()).await
    }

    fn execute(&self, sql: &str) {
        Connection::open(self.path()).unwrap().execute_batch(sql).unwrap();
    }

    fn select<T: rusqlite::types::FromSql>(&self, sql: &str) -> T {
        Connection::open(self.path()).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
    }

    fn row_counts(&self) -> [i64; 9] {
        [
            "companies",
            "parts",
            "blobs",
            "blob_parts",
            "runs",
            "run_files",
            "recommendations",
            "evaluations",
            "model_calls",
        ]
        .map(|table| self.select(&format!("SELECT count(*) FROM {table}")))
    }
}
