//! A server on a bad day: a full disk, a slow model, a run that is too large, and a death in the middle of a job.

use std::io::Write;
use std::net::TcpStream;
use std::process::Command;

use serde_json::json;

use super::jobs::held_model;
use super::{Caller, Server, eventually};
use crate::mock::GEMINI;
use crate::outage::{break_store, with_a_large_line};
use crate::user::{BOOKS, User, assert_holds, each};

/// A limit on the size of files stands in for the full disk: reading works, and nothing can grow.
#[cfg(unix)]
#[test]
fn health_fails_when_the_store_has_no_room() {
    let user = User::with_books(&[]);
    assert_eq!(Server::start(&user, &[]).get(&Caller::default(), "/api/health").json()["store"], "ok");
    let viewer = Caller::with_token(&user, "viewer", "One");
    let mut limited = Command::new("/bin/sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 512; exec \"$0\" serve --port 0",
        env!("CARGO_BIN_EXE_wco"),
    ]);
    limited.env_clear().env("WCO_DB", user.path("wco.db")).env("WCO_SPOOL", user.path("spool"));
    let server = Server::of(limited);
    server.get(&viewer, "/api/runs").json();
    let health = server.get(&Caller::default(), "/api/health");
    assert!(health.status == 503 && health.text.contains(r#""store":"failed""#), "{}", health.text);
}

#[test]
fn runs_that_wait_for_a_model_hold_up_no_other_company() {
    let mut user = User::with_books(&[]);
    let (mock, release) = held_model(&mut user);
    let server = Server::start(&user, &GEMINI);
    let [one, two, three, other] =
        ["One", "Two", "Three", "Other"].map(|it| Caller::with_token(&user, "analyst", it));
    let invoice = json!({"invoice_id": "R1", "customer_name": "Alder", "amount": 90000, "invoice_date": "2026-01-05", "due_date": "2026-02-04"});
    let books =
        json!({"as_of": "2026-03-31", "opening_cash_balance": 5000, "ar_invoices": [invoice]}).to_string();
    let post = |_| {
        let mut client = TcpStream::connect(&server.url["http://".len()..]).unwrap();
        let head = format!(
            "authorization: {}\r\ncontent-type: application/json\r\ncontent-length: {}",
            one.0[0].1,
            books.len()
        );
        write!(client, "POST /api/analyze HTTP/1.1\r\nhost: wco\r\n{head}\r\n\r\n{books}").unwrap();
        client
    };
    let clients = [1, 2, 3, 4].map(post);
    eventually(|| mock.calls().pop());
    drop(clients);
    // With these, more runs wait than may compute at once.
    let waiting = [&two, &three].map(|caller| {
        server.upload(caller, &[]);
        let job = server.call(caller, "POST /api/jobs", json!({})).json();
        let path = format!("/api/jobs/{}", job["id"].as_str().unwrap());
        eventually(|| (server.get(caller, &path).json()["stage"] == "Advising").then_some(()));
        (caller, job)
    });

    server.upload(&other, &[]);
    server.call(&other, "POST /api/jobs", json!({"kind": "forecast"})).json();
    eventually(|| (server.get(&other, "/api/jobs").json()["items"][0]["state"] == "done").then_some(()));
    for page in ["/", "/data", "/schedule", "/api/runs/latest/lists/invoices"] {
        assert_eq!(server.get(&other, page).status, 200, "{page}");
    }
    assert_eq!(server.get(&one, "/api/runs/latest").status, 404);

    drop(release);
    for (caller, job) in waiting {
        assert_eq!(server.states(caller, &job).pop().unwrap()["state"], "done");
    }
    eventually(|| (server.get(&one, "/api/runs/latest").status == 200).then_some(()));
}

#[test]
fn a_job_over_its_memory_fails_alone_and_once() {
    let user = User::with_books(&[]);
    std::fs::create_dir(user.path("large")).unwrap();
    BOOKS.iter().for_each(|(name, text)| user.write(&format!("large/{name}"), text));
    // A file is read whole, so its size alone takes the memory.
    std::fs::File::create(user.path("large/receivables.csv")).unwrap().set_len(480_000_000).unwrap();
    user.reads(&["schedule", "--company", "Large", "--folder", "large", "--forecast", "", "--analysis", ""]);
    let [large, small] = ["Large", "Small"].map(|it| Caller::with_token(&user, "analyst", it));
    let flags = ["--max-memory", "250", "--lease", "4"];
    let server = Server::start(&user, &flags);
    let failed = server.run(&large, json!({}));
    assert_holds(failed["error"].as_str().unwrap(), &["more than the 250 MB", "--max-memory"]);
    assert_holds(&server.get(&large, "/api/books").json()["problems"].to_string(), &["250 MB"]);
    server.upload(&small, &[]);
    server.send(&small, "PUT /api/books/files/usage.csv", vec![0; 260_000_000]).refuses(413, "--max-memory");
    assert_eq!(server.run(&small, json!({}))["state"], "done");

    drop(server);
    let server = Server::start(&user, &flags);
    assert_eq!(server.run(&small, json!({}))["state"], "done");
    assert_eq!(
        (&failed["attempts"], server.get(&large, "/api/jobs").json()["items"].take()),
        (&json!(1), json!([failed]))
    );
}

#[test]
fn a_job_whose_servers_keep_dying_is_given_up() {
    let mut user = User::with_books(&[]);
    let (_mock, _release) = held_model(&mut user);
    let (flags, analyst) =
        ([&GEMINI[..], &["--lease", "2"]].concat(), Caller::with_token(&user, "analyst", "One"));
    let mut server = Server::start(&user, &flags);
    server.upload(&analyst, &[]);
    let job = server.call(&analyst, "POST /api/jobs", json!({})).json();
    for attempt in 1..=3 {
        eventually(|| {
            (server.get(&analyst, "/api/jobs").json()["items"][0]["attempts"] == attempt).then_some(())
        });
        drop(server);
        server = Server::start(&user, &flags);
    }
    assert_holds(
        server.states(&analyst, &job).pop().unwrap()["error"].as_str().unwrap(),
        &["3 servers stopped"],
    );
}

#[test]
fn a_server_redoes_the_run_that_was_made_without_its_store() {
    let user = with_a_large_line();
    let mend = break_store(&user);
    let run = user.analyzes(&[])["run"].take();
    mend();
    let (server, viewer) = (Server::start(&user, &[]), Caller::with_token(&user, "viewer", "Example Mfg"));
    let redone =
        eventually(|| Some(server.get(&viewer, "/api/runs/latest").json()).filter(|it| it["run"] == run));
    assert!(redone["incomplete"] == false && each(&redone["forecast"]["risk_weeks"]).count() > 0);
}
