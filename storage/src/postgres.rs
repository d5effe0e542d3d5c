//! The store on PostgreSQL, or on a database that speaks its protocol.

use std::error::Error;
use std::time::Duration;

use async_trait::async_trait;
use deadpool_postgres::{Manager, Object, Pool, PoolError, Runtime, Transaction};
use tokio::time::{sleep, timeout};
use tokio_postgres::config::{Config, Host, SslMode};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::private::BytesMut;
use tokio_postgres::types::{IsNull, ToSql, Type, to_sql_checked};
use url::Url;

use crate::Problem;
use crate::database::{Database, Row, Statement, Value};
use crate::migrations::{self, HISTORY_TABLE};
use crate::tls::{self, Authority};

const CONNECTIONS: usize = 8;
const CONNECT_LIMIT: Duration = Duration::from_secs(5);
/// A server that stops answering must not hold a run for ever.
const SILENCE_LIMIT: Duration = Duration::from_secs(30);
/// For each statement, and not for a transaction, so that a large save takes as long as it needs.
const ANSWER_LIMIT: Duration = Duration::from_secs(120);
const ATTEMPTS: u32 = 6;
const PAUSE: Duration = Duration::from_millis(40);
/// PostgreSQL's text cannot hold a zero byte, so this noncharacter escapes it, and itself.
const ESCAPE: char = '\u{FDD0}';

pub struct Postgres {
    pool: Pool,
    pub(crate) answer_limit: Duration,
}

/// With no password, wherever in the URL that is.
pub fn location(url: &str) -> String {
    match Url::parse(url) {
        Ok(url) if !url.path().contains('@') && url.fragment().is_none() => {
            let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
            format!("{}://{}{port}{}", url.scheme(), url.host_str().unwrap_or_default(), url.path())
        }
        _ => "postgres://…".to_owned(),
    }
}

impl Postgres {
    pub async fn open(url: &str) -> Result<Postgres, Problem> {
        let (url, authority) = tls::take_authority(url);
        // `require` is all that the client knows, and here it always verifies the certificate and the name.
        let url = url
            .replace("sslmode=verify-full", "sslmode=require")
            .replace("sslmode=verify-ca", "sslmode=require");
        let mut config: Config = url.parse().map_err(|_| Problem::BadUrl)?;
        let is_local = |host: &Host| match host {
            Host::Tcp(name) => {
                name == "localhost" || name.parse().is_ok_and(|it: std::net::IpAddr| it.is_loopback())
            }
            #[cfg(unix)]
            Host::Unix(_) => true,
        };
        if config.get_ssl_mode() == SslMode::Prefer {
            config.ssl_mode(if authority.is_none() && config.get_hosts().iter().all(is_local) {
                SslMode::Disable
            } else {
                SslMode::Require
            });
        }
        config.connect_timeout(CONNECT_LIMIT).tcp_user_timeout(SILENCE_LIMIT).keepalives_idle(SILENCE_LIMIT);
        let manager = match config.get_ssl_mode() {
            SslMode::Disable => Manager::new(config, tokio_postgres::NoTls),
            _ => Manager::new(config, authority.unwrap_or(Authority::System).connector()?),
        };
        let pool = Pool::builder(manager)
            .max_size(CONNECTIONS)
            .runtime(Runtime::Tokio1)
            .wait_timeout(Some(SILENCE_LIMIT));
        let pool = pool.create_timeout(Some(CONNECT_LIMIT)).build().map_err(Problem::failed)?;
        let postgres = Postgres { pool, answer_limit: ANSWER_LIMIT };
        timeout(ANSWER_LIMIT, postgres.migrate()).await.map_err(|_| silence())??;
        Ok(postgres)
    }

    /// Of two servers that take a step at once, one fails, and then finds the step taken.
    async fn migrate(&self) -> Result<(), Problem> {
        let (mut client, runner) = (self.client().await?, migrations::runner()?);
        let latest = format!("SELECT coalesce(max(version), 0)::BIGINT FROM {HISTORY_TABLE}");
        let mut fault = String::new();
        for attempt in 0..ATTEMPTS {
            let found = client.query_one(&latest, &[]).await.and_then(|row| row.try_get(0)).unwrap_or(0);
            migrations::refuse_newer(found)?;
            if found == migrations::LATEST {
                return Ok(());
            }
            sleep(PAUSE * attempt * attempt).await;
            match runner.run_async(&mut **client).await {
                Ok(_) => return Ok(()),
                Err(error) => fault = causes(&error),
            }
        }
        Err(Problem::Failed(fault))
    }

    async fn client(&self) -> Result<Object, Problem> {
        self.pool.get().await.map_err(|error| match error {
            PoolError::Backend(error) => Problem::Unreachable(causes(&error)),
            other => Problem::Unreachable(other.to_string()),
        })
    }

    /// One transaction for as many batches as `next` gives.
    pub async fn write_all(
        &self,
        mut next: impl AsyncFnMut() -> Result<Option<Vec<Statement>>, Problem>,
    ) -> Result<(), Problem> {
        let mut client = self.client().await?;
        let transaction = self.answer(client.transaction()).await?;
        while let Some(batch) = next().await? {
            self.execute(&transaction, &batch).await?;
        }
        self.answer(transaction.commit()).await
    }

    async fn try_write(&self, statements: &[Statement]) -> Result<(), Problem> {
        let mut client = self.client().await?;
        let write = async {
            let transaction = self.answer(client.transaction()).await?;
            self.execute(&transaction, statements).await?;
            self.answer(transaction.commit()).await
        };
        let written = write.await;
        close_if_lost(client, written)
    }

    async fn execute(&self, transaction: &Transaction<'_>, statements: &[Statement]) -> Result<(), Problem> {
        for Statement { sql, values } in statements {
            let prepared = self.answer(transaction.prepare_cached(sql)).await?;
            self.answer(transaction.execute_raw(&prepared, values)).await?;
        }
        Ok(())
    }

    async fn try_query(&self, Statement { sql, values }: &Statement) -> Result<Vec<Row>, Problem> {
        let client = self.client().await?;
        let values: Vec<_> = values.iter().map(|value| value as &(dyn ToSql + Sync)).collect();
        let rows =
            self.answer(async { client.query(&client.prepare_cached(sql).await?, &values).await }).await;
        Ok(close_if_lost(client, rows)?.iter().map(read_row).collect::<Result<_, _>>()?)
    }

    async fn answer<T>(
        &self,
        request: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T, Problem> {
        Ok(timeout(self.answer_limit, request).await.map_err(|_| silence())??)
    }
}

fn silence() -> Problem {
    Problem::Unreachable("it did not answer".to_owned())
}

/// Back in the pool, a stalled connection would stall its next user too.
fn close_if_lost<T>(client: Object, outcome: Result<T, Problem>) -> Result<T, Problem> {
    if let Err(Problem::Unreachable(_)) = outcome {
        drop(Object::take(client));
    }
    outcome
}

#[async_trait]
impl Database for Postgres {
    async fn write(&self, statements: Vec<Statement>) -> Result<(), Problem> {
        retry(|| self.try_write(&statements)).await
    }

    async fn query(&self, statement: Statement) -> Result<Vec<Row>, Problem> {
        retry(|| self.try_query(&statement)).await
    }

    async fn change(&self, statement: Statement) -> Result<Vec<Row>, Problem> {
        self.query(statement).await
    }

    async fn exist(&self, queries: Vec<Statement>) -> Result<Vec<bool>, Problem> {
        let mut found = Vec::new();
        for query in queries {
            found.push(!self.query(query).await?.is_empty());
        }
        Ok(found)
    }
}

/// A transaction that lost to another (40001, or a deadlock) changed nothing, and is made again.
async fn retry<T, F: Future<Output = Result<T, Problem>>>(attempt: impl Fn() -> F) -> Result<T, Problem> {
    for lost in 1..ATTEMPTS {
        match attempt().await {
            Err(Problem::Busy) => sleep(PAUSE * lost).await,
            other => return other,
        }
    }
    attempt().await
}

fn read_row(row: &tokio_postgres::Row) -> Result<Row, tokio_postgres::Error> {
    let value = |(at, column): (usize, &tokio_postgres::Column)| {
        let value = match *column.type_() {
            Type::BOOL => row.try_get::<_, Option<_>>(at)?.map(Value::Flag),
            Type::INT4 => row.try_get::<_, Option<i32>>(at)?.map(|it| Value::Integer(it.into())),
            Type::INT8 => row.try_get::<_, Option<_>>(at)?.map(Value::Integer),
            Type::FLOAT8 => row.try_get::<_, Option<_>>(at)?.map(Value::Real),
            Type::BYTEA => row.try_get::<_, Option<Vec<u8>>>(at)?.map(Value::from),
            _ => row.try_get::<_, Option<&str>>(at)?.map(|text| Value::Text(unescaped(text))),
        };
        Ok(value.unwrap_or(Value::Null))
    };
    row.columns().iter().enumerate().map(value).collect::<Result<_, _>>().map(Row::new)
}

fn unescaped(text: &str) -> String {
    let mut parts = text.split(ESCAPE);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |mut whole, part| {
        whole.push(if part.starts_with('0') { '\0' } else { ESCAPE });
        whole + part.get(1..).unwrap_or_default()
    })
}

impl ToSql for Value {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        match self {
            Value::Null => Ok(IsNull::Yes),
            Value::Flag(flag) => flag.to_sql_checked(kind, out),
            Value::Integer(integer) => integer.to_sql_checked(kind, out),
            Value::Real(real) => real.to_sql_checked(kind, out),
            Value::Bytes(bytes) => bytes.to_sql_checked(kind, out),
            Value::Text(text) => text
                .replace(ESCAPE, &format!("{ESCAPE}1"))
                .replace('\0', &format!("{ESCAPE}0"))
                .to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl From<tokio_postgres::Error> for Problem {
    fn from(error: tokio_postgres::Error) -> Problem {
        let is_cut_off =
            error.is_closed() || error.source().is_some_and(|cause| cause.is::<std::io::Error>());
        match error.code() {
            Some(&SqlState::T_R_SERIALIZATION_FAILURE | &SqlState::T_R_DEADLOCK_DETECTED) => Problem::Busy,
            // A lost connection, a shutdown, or a standby that has taken over and cannot yet write.
            Some(code) if ["08", "57P", "25006"].iter().any(|it| code.code().starts_with(it)) => {
                Problem::Unreachable(causes(&error))
            }
            None if is_cut_off => Problem::Unreachable(causes(&error)),
            _ => Problem::Failed(causes(&error)),
        }
    }
}

/// The innermost, which is the one that says what happened. A server's detail may quote a row, so it is left out.
fn causes(error: &(dyn Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |&it| it.source()).last().unwrap_or(error);
    innermost.to_string().lines().next().unwrap_or_default().to_owned()
}
