//! Several servers on one PostgreSQL.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use serde_json::json;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio_postgres::{Client, NoTls};
use url::Url;

use super::{Caller, Server, eventually};
use crate::mock::{Call, GEMINI, Mock};
use crate::user::{User, column};

/// Makes each function of a new [`User`] two tests, on SQLite and on PostgreSQL.
macro_rules! on_both {
    ($($name:ident),* $(,)?) => {
        mod on_sqlite {
            $(#[test]
            fn $name() {
                super::$name(crate::user::User::with_books(&[]));
            })*
        }
        mod on_postgres {
            $(#[test]
            #[ignore = "needs WCO_TEST_POSTGRES, which scripts/with-postgres sets"]
            fn $name() {
                super::$name(crate::server::postgres::user().0);
            })*
        }
    };
}
pub(crate) use on_both;

pub struct Database {
    pub url: Url,
    client: Client,
    runtime: Runtime,
}

/// One whose store is a schema of their own.
pub fn user() -> (User, Database) {
    let server = std::env::var("WCO_TEST_POSTGRES").unwrap_or_else(|why| panic!("WCO_TEST_POSTGRES: {why}"));
    let (mut url, mut user) = (Url::parse(&server).unwrap(), User::with_books(&[]));
    let schema: String =
        user.path("").to_str().unwrap().chars().rev().filter(char::is_ascii_alphanumeric).take(20).collect();
    url.query_pairs_mut().append_pair("options", &format!("-csearch_path=t{schema}"));
    let runtime = Runtime::new().unwrap();
    let (client, connection) = runtime.block_on(tokio_postgres::connect(url.as_str(), NoTls)).unwrap();
    runtime.spawn(connection);
    user.variables.push(("WCO_DB", url.to_string()));
    let database = Database { url, client, runtime };
    database.execute(&format!("CREATE SCHEMA t{schema}"));
    (user, database)
}

impl Database {
    fn execute(&self, sql: &str) {
        self.runtime.block_on(self.client.batch_execute(sql)).unwrap();
    }

    fn count(&self, what: &str) -> i64 {
        self.runtime
            .block_on(self.client.query_one(&format!("SELECT count(*) FROM {what}"), &[]))
            .unwrap()
            .get(0)
    }

    /// In every table but that of the migrations.
    pub fn count_all_rows(&self) -> i64 {
        let sql = "SELECT tablename::text FROM pg_tables
                   WHERE schemaname = current_schema() AND tablename <> 'wco_migrations'";
        let tables = self.runtime.block_on(self.client.query(sql, &[])).unwrap();
        tables.iter().map(|table| self.count(table.get(0))).sum()
    }

    /// Routes the user through a relay, which drops every connection while the switch is false.
    fn behind_switch(&self, user: &mut User) -> watch::Sender<bool> {
        let (switch, listener) =
            (watch::Sender::new(true), self.runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap());
        let (target, mut url, is_up) =
            (self.url.socket_addrs(|| Some(5432)).unwrap(), self.url.clone(), switch.subscribe());
        url.set_ip_host([127, 0, 0, 1].into())
            .and(url.set_port(Some(listener.local_addr().unwrap().port())))
            .unwrap();
        user.variables.push(("WCO_DB", url.to_string()));
        self.runtime.spawn(async move {
            while let Ok((mut near, _)) = listener.accept().await {
                let (mut far, mut is_up) = (TcpStream::connect(&target[..]).await.unwrap(), is_up.clone());
                tokio::spawn(async move {
                    tokio::select! {
                        biased;
                        _ = is_up.wait_for(|is_up| !is_up) => {}
                        _ = tokio::io::copy_bidirectional(&mut near, &mut far) => {}
                    }
                });
            }
        });
        switch
    }
}

#[test]
#[ignore = "needs WCO_TEST_POSTGRES, which scripts/with-postgres sets"]
fn two_servers_record_each_of_fifty_due_runs_once_though_one_is_killed() {
    let (mut user, database) = user();
    for company in 0..50 {
        user.reads(&[
            "schedule",
            "--company",
            &format!("Plant {company}"),
            "--folder",
            "books",
            "--forecast",
            "",
            "--emails",
            "cfo@example.com",
        ]);
    }
    // Its model kills it, so it dies in the middle of a run.
    let (victim, calls) = (Arc::new(OnceLock::<Arc<Mutex<std::process::Child>>>::new()), AtomicUsize::new(0));
    let doomed = victim.clone();
    let _killer = Mock::serve(&mut user, move |call| {
        if calls.fetch_add(1, Ordering::SeqCst) == 30 {
            doomed.wait().lock().unwrap().kill().unwrap();
        }
        call.plainly()
    });
    let flags = [&GEMINI[..], &["--lease", "4"]].concat();
    let first = Server::start(&user, &flags);
    victim.set(first.process.clone()).unwrap();
    let _model = Mock::serve(&mut user, Call::plainly);
    let _second = Server::start(&user, &flags);

    // As if no server had run for years.
    database.execute(
        r#"UPDATE preferences SET record = regexp_replace(record, '"since":"\d+', '"since":"2020')"#,
    );
    eventually(|| (database.count(r#"jobs WHERE record LIKE '%"state":"done"%'"#) == 50).then_some(()));
    assert!(
        first.process.lock().unwrap().try_wait().unwrap().is_some()
            && database.count("jobs WHERE attempts > 1") > 0
    );
    for what in [
        "jobs",
        "runs",
        "(SELECT DISTINCT company_id FROM runs) AS companies",
        "alerts WHERE alert_id LIKE 'digest%'",
    ] {
        assert_eq!(database.count(what), 50, "{what}");
    }
}

#[test]
#[ignore = "needs WCO_TEST_POSTGRES, which scripts/with-postgres sets"]
fn a_run_that_ends_while_the_database_is_away_is_written_when_it_returns() {
    let (mut user, database) = user();
    let switch = database.behind_switch(&mut user);
    let (cut, is_armed) = (switch.clone(), Arc::new(AtomicUsize::new(1)));
    let armed = is_armed.clone();
    let mock = Mock::serve(&mut user, move |call| {
        if armed.swap(0, Ordering::SeqCst) == 1 {
            cut.send_replace(false);
        }
        call.plainly()
    });
    let kept = || {
        Some(
            std::fs::read_dir(user.path("spool").read_dir().ok()?.next()?.ok()?.path())
                .ok()?
                .flatten()
                .filter(|it| it.path().extension().is_none())
                .count(),
        )
    };
    let (server, analyst) = (Server::start(&user, &GEMINI), Caller::with_token(&user, "analyst", "One"));
    server.upload(&analyst, &[]);
    let job = server.call(&analyst, "POST /api/jobs", json!({})).json();
    eventually(|| kept().filter(|&count| count == 1));
    assert_eq!(server.get(&Caller::default(), "/api/health").status, 503);
    server.get(&analyst, "/api/runs").refuses(503, "cannot be used just now");

    assert!(!mock.calls().is_empty());
    switch.send_replace(true);
    eventually(|| (database.count("jobs WHERE free_at IS NULL") == 1).then_some(()));
    assert_eq!(server.states(&analyst, &job).pop().unwrap()["state"], "done");
    assert_eq!((database.count("runs"), mock.calls().len(), kept()), (1, 0, Some(0)), "it is not run again");
    drop(server);

    // At the command line, the next run writes it.
    is_armed.store(1, Ordering::SeqCst);
    assert!(
        column(&user.analyzes(&GEMINI)["findings"], "message").iter().any(|it| it.contains("kept on disk"))
    );
    switch.send_replace(true);
    user.analyzes(&[]);
    assert_eq!(database.count("runs"), 3);
}
