//! Backing an SQLite store up, and moving it to PostgreSQL.

use std::path::Path;

use crate::database::{Database, Statement, Value, sql};
use crate::postgres::{self, Postgres};
use crate::sqlite::{self, Sqlite};
use crate::{Problem, Store, StoreError};

/// Each after those that it refers to.
pub(crate) const TABLES: [&str; 32] = [
    "companies",
    "parts",
    "blobs",
    "blob_parts",
    "runs",
    "run_files",
    "run_books",
    "recommendations",
    "evaluations",
    "model_calls",
    "cases",
    "amendments",
    "prompt_events",
    "experiments",
    "rulings",
    "traces",
    "trace_deliveries",
    "users",
    "members",
    "credentials",
    "invitations",
    "attempts",
    "preferences",
    "uploads",
    "upload_changes",
    "jobs",
    "alerts",
    "assignments",
    "entries",
    "withdrawals",
    "audit_entries",
    "audit_heads",
];
const ROWS_AT_ONCE: usize = 100;

impl Store {
    /// A whole, private copy of the SQLite file at `place`, as of one moment, while others go on writing. It replaces no
    /// file. The store is not migrated, so the version that wrote it can open the copy.
    pub async fn back_up(place: &str, to: &Path) -> Result<(), StoreError> {
        if place.contains("://") {
            return Err(StoreError {
                location: crate::postgres::location(place),
                problem: Problem::NotAFile,
            });
        }
        let at = |problem| StoreError { location: to.display().to_string(), problem };
        if to.exists() {
            return Err(at(Problem::Exists));
        }
        let inaccessible = |error: std::io::Error| at(Problem::Inaccessible(error.to_string()));
        // Half a copy would pass for a backup, so it takes its name only once it is verified.
        let mut partial = to.as_os_str().to_owned();
        partial.push(format!(".{}.partial", std::process::id()));
        let partial = sqlite::create_private(partial.as_ref()).map_err(inaccessible)?;
        let copy = async {
            let copied = sqlite::copy(place.into(), partial.clone()).await;
            copied.map_err(|problem| StoreError { location: place.to_owned(), problem })?;
            sqlite::verify(partial.clone()).await.map_err(at)?;
            std::fs::File::open(&partial).and_then(|it| it.sync_all()).map_err(inaccessible)?;
            std::fs::rename(&partial, to).map_err(inaccessible)
        };
        copy.await.inspect_err(|_| {
            std::fs::remove_file(&partial).ok();
        })
    }

    /// Copies every row, as of one moment and in one transaction, into an empty database. Gives how many.
    pub async fn copy_to(&self, url: &str) -> Result<usize, StoreError> {
        if !self.is_file {
            return self.located(async { Err(Problem::NotAFile) }).await;
        }
        let source = self.located(Sqlite::open(self.location.as_ref().into())).await?;
        let copy = async {
            let target = Postgres::open(url).await?;
            let any = sql!("SELECT company_id FROM companies UNION ALL SELECT user_name FROM users LIMIT 1");
            if !target.query(any).await?.is_empty() {
                return Err(Problem::NotEmpty);
            }
            source.query(sql!("BEGIN")).await?;
            let (mut tables, mut after, mut copied) = (&TABLES[..], 0, 0);
            let next = async || {
                while let [table, rest @ ..] = tables {
                    let batch = inserts(&source, table, &mut after).await?;
                    if !batch.is_empty() {
                        copied += batch.len();
                        return Ok(Some(batch));
                    }
                    (tables, after) = (rest, 0);
                }
                Ok(None)
            };
            target.write_all(next).await?;
            Ok(copied)
        };
        copy.await.map_err(|problem| StoreError { location: postgres::location(url), problem })
    }
}

/// The table's next rows after the one numbered `after`. Both stores have had the same migrations, so their
/// columns are in the same order.
async fn inserts(source: &Sqlite, table: &str, after: &mut u64) -> Result<Vec<Statement>, Problem> {
    let sql =
        format!("SELECT rowid, * FROM {table} WHERE rowid > $1 ORDER BY rowid LIMIT {ROWS_AT_ONCE}").into();
    let mut inserts = Vec::new();
    for mut row in source.query(Statement { sql, values: vec![(*after).into()] }).await? {
        *after = row.take()?;
        let values: Vec<Value> = row.into_rest();
        let places: Vec<_> = (1..=values.len()).map(|place| format!("${place}")).collect();
        inserts.push(Statement {
            sql: format!("INSERT INTO {table} VALUES ({})", places.join(", ")).into(),
            values,
        });
    }
    Ok(inserts)
}
