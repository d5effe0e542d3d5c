mod desk;
mod opening;
mod quarter;
mod runs;
mod sample;
mod serving;
mod stalling;
mod uploads;

use std::fmt::Debug;
use std::path::PathBuf;
use std::str::FromStr;

use rusqlite::Connection;
use tempfile::TempDir;
use tokio_postgres::{NoTls, SimpleQueryMessage};

use crate::{Store, StoreError};

/// Makes each function of a [`Site`] two tests, on SQLite and on PostgreSQL.
macro_rules! on_both {
    ($($name:ident),* $(,)?) => {
        mod on_sqlite {
            $(#[tokio::test(flavor = "multi_thread")]
            async fn $name() {
                super::$name(&super::Site::new()).await;
            })*
        }
        mod on_postgres {
            $(#[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs WCO_TEST_POSTGRES, which scripts/with-postgres sets"]
            async fn $name() {
                super::$name(&super::Site::on_postgres()).await;
            })*
        }
    };
}
use on_both;

/// A place for a store, and a way to look at it from outside.
struct Site {
    folder: TempDir,
    /// Of a schema of its own.
    url: Option<String>,
}

impl Site {
    fn new() -> Site {
        Site { folder: TempDir::new().unwrap(), url: None }
    }

    fn on_postgres() -> Site {
        let (server, site) = (std::env::var("WCO_TEST_POSTGRES").expect("WCO_TEST_POSTGRES"), Site::new());
        let schema = format!("t{:.20}", crate::SecretHash::of(site.path().to_str().unwrap()).as_str());
        let joint = if server.contains('?') { '&' } else { '?' };
        let site = Site { url: Some(format!("{server}{joint}options=-csearch_path%3D{schema}")), ..site };
        site.execute(&format!("CREATE SCHEMA {schema}"));
        site
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("wco.db")
    }

    fn place(&self) -> String {
        self.url.clone().unwrap_or(self.path().to_str().unwrap().to_owned())
    }

    async fn open(&self) -> Result<Store, StoreError> {
        Store::open(&self.place()).await
    }

    fn execute(&self, sql: &str) {
        match &self.url {
            Some(url) => drop(ask(url, sql)),
            None => Connection::open(self.path()).unwrap().execute_batch(sql).unwrap(),
        }
    }

    /// Runs `action` before each row that is inserted into `table`, in either dialect.
    fn trigger(&self, table: &str, when: &str, [sqlite, postgres]: [&str; 2]) {
        self.execute(&match self.url {
            None => format!("CREATE TRIGGER t BEFORE INSERT ON {table} WHEN {when} BEGIN {sqlite}; END"),
            Some(_) => format!(
                "CREATE FUNCTION t() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {postgres}; RETURN new; END $$;
                 CREATE TRIGGER t BEFORE INSERT ON {table} FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION t()"
            ),
        });
    }

    fn select<T: FromStr<Err: Debug>>(&self, sql: &str) -> T {
        let sql = format!("SELECT CAST(({sql}) AS TEXT)");
        let text: String = match &self.url {
            Some(url) => ask(url, &sql).unwrap(),
            None => Connection::open(self.path()).unwrap().query_row(&sql, [], |row| row.get(0)).unwrap(),
        };
        text.parse().unwrap()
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

/// The first value of the first row.
fn ask(url: &str, sql: &str) -> Option<String> {
    let answer = async {
        let (client, connection) = tokio_postgres::connect(url, NoTls).await.unwrap();
        tokio::spawn(connection);
        client.simple_query(sql).await.unwrap()
    };
    let messages = tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(answer));
    messages.iter().find_map(|it| {
        if let SimpleQueryMessage::Row(row) = it { row.get(0).map(str::to_owned) } else { None }
    })
}
