//! The store as one SQLite file.

use std::error::Error;
use std::fs::{DirBuilder, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use rusqlite::types::{ToSqlOutput, Value as SqliteValue, ValueRef};
use rusqlite::{CachedStatement, Connection, ErrorCode, ToSql, TransactionBehavior, params_from_iter};
use tokio::task::spawn_blocking;

use crate::Problem;
use crate::database::{Database, Row, Statement, Value};
use crate::migrations::{self, HISTORY_TABLE};

/// How long to wait for another process to finish writing.
const BUSY_TIMEOUT: Duration = Duration::from_secs(15);
/// How often to try each step of setting up a file that another process may be setting up too.
const SET_UP_ATTEMPTS: u32 = 4;
const SET_UP_PAUSE: Duration = Duration::from_millis(50);
/// Of a new file. Most of a store is large blobs, and each page costs a call to the system.
const PAGE_BYTES: u32 = 16 << 10;

/// Reading has a connection of its own, so that it need not wait while a run is saved.
pub struct Sqlite {
    writer: Arc<Mutex<Connection>>,
    reader: Arc<Mutex<Connection>>,
}

impl Sqlite {
    pub async fn open(path: PathBuf) -> Result<Sqlite, Problem> {
        let both = move || {
            let (writer, reader) =
                (connect(&path)?, Connection::open(std::path::absolute(&path).map_err(Problem::failed)?)?);
            reader.busy_timeout(BUSY_TIMEOUT)?;
            Ok(Sqlite { writer: Arc::new(Mutex::new(writer)), reader: Arc::new(Mutex::new(reader)) })
        };
        spawn_blocking(both).await.map_err(Problem::failed)?
    }
}

async fn on<T: Send + 'static>(
    connection: &Arc<Mutex<Connection>>,
    work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
) -> Result<T, Problem> {
    let connection = Arc::clone(connection);
    // A panic rolls its transaction back, so the connection is still sound afterwards.
    let task = spawn_blocking(move || work(&mut connection.lock().unwrap_or_else(PoisonError::into_inner)));
    Ok(task.await.map_err(Problem::failed)??)
}

#[async_trait]
impl Database for Sqlite {
    async fn write(&self, statements: Vec<Statement>) -> Result<(), Problem> {
        on(&self.writer, |connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for Statement { sql, values } in statements {
                prepare(&transaction, &sql)?.execute(params_from_iter(values))?;
            }
            transaction.commit()
        })
        .await
    }

    async fn query(&self, statement: Statement) -> Result<Vec<Row>, Problem> {
        on(&self.reader, move |connection| rows(connection, statement)).await
    }

    async fn change(&self, statement: Statement) -> Result<Vec<Row>, Problem> {
        on(&self.writer, move |connection| rows(connection, statement)).await
    }

    async fn exist(&self, queries: Vec<Statement>) -> Result<Vec<bool>, Problem> {
        on(&self.writer, |connection| {
            let snapshot = connection.transaction()?;
            let exists =
                |Statement { sql, values }| prepare(&snapshot, &sql)?.exists(params_from_iter(values));
            queries.into_iter().map(exists).collect()
        })
        .await
    }
}

fn rows(connection: &Connection, Statement { sql, values }: Statement) -> rusqlite::Result<Vec<Row>> {
    let mut statement = prepare(connection, &sql)?;
    let flags: Vec<bool> = statement.columns().map(|column| column.decl_type() == Some("BOOLEAN")).collect();
    statement.query_map(params_from_iter(values), |row| read_row(row, &flags))?.collect()
}

fn prepare<'a>(connection: &'a Connection, sql: &str) -> rusqlite::Result<CachedStatement<'a>> {
    // To SQLite `$2` is a name, numbered by where it first appears. `?2` is always the second value.
    connection.prepare_cached(&sql.replace('$', "?"))
}

/// SQLite keeps a flag as an integer, so `flags` says which columns were declared as one.
fn read_row(row: &rusqlite::Row<'_>, flags: &[bool]) -> rusqlite::Result<Row> {
    let values = flags.iter().enumerate().map(|(at, &is_flag)| {
        Ok(match row.get(at)? {
            SqliteValue::Null => Value::Null,
            SqliteValue::Integer(integer) if is_flag => Value::Flag(integer != 0),
            SqliteValue::Integer(integer) => Value::Integer(integer),
            SqliteValue::Real(real) => Value::Real(real),
            SqliteValue::Text(text) => Value::Text(text),
            SqliteValue::Blob(bytes) => Value::from(bytes),
        })
    });
    values.collect::<Result<_, _>>().map(Row::new)
}

impl ToSql for Value {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(ToSqlOutput::Borrowed(match self {
            Value::Null => ValueRef::Null,
            Value::Flag(flag) => ValueRef::Integer(i64::from(*flag)),
            Value::Integer(integer) => ValueRef::Integer(*integer),
            Value::Real(real) => ValueRef::Real(*real),
            Value::Text(text) => ValueRef::Text(text.as_bytes()),
            Value::Bytes(bytes) => ValueRef::Blob(bytes),
        }))
    }
}

fn connect(path: &Path) -> Result<Connection, Problem> {
    let path = create_private(path).map_err(|error| Problem::Inaccessible(error.to_string()))?;
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    migrations::refuse_newer(stored_format(&connection)?)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    connection.pragma_update(None, "page_size", PAGE_BYTES)?;
    // SQLite does not wait for the lock that this needs.
    retry(|| Ok(connection.pragma_update(None, "journal_mode", "WAL")?))?;
    // Of two processes that take a step at once, one fails, and then finds the step taken.
    let runner = migrations::runner()?;
    retry(|| runner.run(&mut connection).map(drop).map_err(|error| migration_problem(&error)))?;
    Ok(connection)
}

/// Makes the file if it is missing. Gives its absolute path, which SQLite cannot take for one of its
/// special names, such as `:memory:`.
pub fn create_private(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let (mut folders, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folders.mode(0o700);
        file.mode(0o600);
    }
    if let Some(parent) = path.parent() {
        folders.recursive(true).create(parent)?;
    }
    match file.write(true).create_new(true).open(&path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(path),
    }
}

pub async fn copy(from: PathBuf, to: PathBuf) -> Result<(), Problem> {
    let copy = move || {
        let from = std::path::absolute(from).map_err(Problem::failed)?;
        let source = Connection::open_with_flags(from, rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        source.busy_timeout(BUSY_TIMEOUT)?;
        if stored_format(&source)? == 0 {
            return Err(Problem::NotAStore);
        }
        source.execute("VACUUM INTO ?1", [to.to_string_lossy()])?;
        Ok(())
    };
    spawn_blocking(copy).await.map_err(Problem::failed)?
}

/// Reads every page of a copy.
pub async fn verify(path: PathBuf) -> Result<(), Problem> {
    let check =
        move || Connection::open(path)?.query_row("PRAGMA quick_check", [], |row| row.get::<_, String>(0));
    match spawn_blocking(check).await.map_err(Problem::failed)?? {
        verdict if verdict == "ok" => Ok(()),
        fault => Err(Problem::Inaccessible(format!("the copy is damaged: {fault}"))),
    }
}

/// The number of the last migration, or zero for an empty file. Writes nothing.
fn stored_format(connection: &Connection) -> Result<i64, Problem> {
    let mut listing = connection.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")?;
    let tables = listing.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
    if tables.is_empty() {
        Ok(0)
    } else if tables.iter().any(|table| table == HISTORY_TABLE) {
        let latest = format!("SELECT coalesce(max(version), 0) FROM {HISTORY_TABLE}");
        Ok(connection.query_row(&latest, [], |row| row.get(0))?)
    } else {
        Err(Problem::NotAStore)
    }
}

fn retry(mut step: impl FnMut() -> Result<(), Problem>) -> Result<(), Problem> {
    for attempt in 1..SET_UP_ATTEMPTS {
        if step().is_ok() {
            return Ok(());
        }
        std::thread::sleep(SET_UP_PAUSE * attempt);
    }
    step()
}

fn migration_problem(error: &refinery::Error) -> Problem {
    let cause = error.source().and_then(|cause| cause.downcast_ref());
    cause.map_or_else(|| Problem::damaged(error), classify)
}

fn classify(error: &rusqlite::Error) -> Problem {
    use ErrorCode::*;
    match error.sqlite_error_code() {
        Some(NotADatabase) => Problem::NotAStore,
        Some(DatabaseBusy | DatabaseLocked) => Problem::Busy,
        Some(DatabaseCorrupt) => Problem::damaged(error),
        Some(CannotOpen | ReadOnly | PermissionDenied | DiskFull | SystemIoFailure) => {
            Problem::Inaccessible(error.to_string())
        }
        _ => Problem::failed(error),
    }
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Problem {
        classify(&error)
    }
}
