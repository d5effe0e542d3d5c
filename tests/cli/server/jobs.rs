//! Runs that are started, followed and stopped. The model is a script.

use std::sync::{Mutex, mpsc};

use serde_json::json;

use super::{Caller, Server, eventually};
use crate::learning::{LESSON, scripted};
use crate::mock::{GEMINI, Mock};
use crate::user::{COMPANY, User, assert_holds, column, each};

/// A model that answers nothing until the sender is dropped.
pub(super) fn held_model(user: &mut User) -> (Mock, mpsc::Sender<()>) {
    let (release, held) = mpsc::channel();
    let held = Mutex::new(held);
    let script = move |call: &crate::mock::Call| {
        held.lock().unwrap().recv().ok();
        call.plainly()
    };
    (Mock::serve(user, script), release)
}

#[test]
fn a_job_is_followed_to_its_end_and_a_forecast_asks_no_model() {
    let mut user = User::with_books(&[]);
    let (mock, release) = held_model(&mut user);
    let (server, analyst) = (Server::start(&user, &GEMINI), Caller::with_token(&user, "analyst", "One"));
    server.upload(&analyst, &[]);
    let job = server.call(&analyst, "POST /api/jobs", json!({})).json();
    let path = format!("/api/jobs/{}", job["id"].as_str().unwrap());
    eventually(|| (server.get(&analyst, &path).json()["agents"]["receivables"] == "advising").then_some(()));
    assert_holds(&server.get(&analyst, "/agents").text, &["data-job=", "Advising"]);
    drop(release);
    let analysis = server.states(&analyst, &job).pop().unwrap();
    assert_eq!([&analysis["state"], &analysis["agents"]["cash_flow"]], ["done", "done"]);

    assert!(!mock.calls().is_empty());
    let forecast = server.run(&analyst, json!({"kind": "forecast"}));
    assert_eq!(
        (mock.calls().len(), server.get(&analyst, "/api/runs/latest").json()["run"].take()),
        (0, forecast["run"].clone())
    );
    let advice = server.get(&analyst, "/api/recommendations").json()["items"].take();
    let first = server.get(&analyst, &format!("/api/runs/{}", analysis["run"].as_str().unwrap())).json();
    assert_eq!(column(&advice, "key"), column(&first["recommendations"], "key"));

    let scores = |path| server.get(&analyst, path).json()["items"].as_array().unwrap().len();
    let before = scores("/api/evaluations");
    let judged =
        server.call(&analyst, "POST /api/evaluate", json!({"recommendation": advice[0]["id"]})).json();
    assert!(judged[0]["score"]["overall"].is_number() && before > 0);
    assert_eq!(scores("/api/evaluations"), before + 1);
}

#[cfg(unix)]
#[test]
fn sigterm_lets_the_run_under_way_end() {
    let mut user = User::with_books(&[]);
    let (mock, release) = held_model(&mut user);
    let (server, analyst) = (Server::start(&user, &GEMINI), Caller::with_token(&user, "analyst", "One"));
    server.upload(&analyst, &[]);
    server.call(&analyst, "POST /api/jobs", json!({})).json();
    eventually(|| mock.calls().pop());
    let mut process = server.process.lock().unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -TERM {}", process.id())]).status().unwrap();
    eventually(|| std::net::TcpStream::connect(&server.url["http://".len()..]).err());
    drop(release);
    assert!(process.wait().unwrap().success());
    assert_eq!(each(&user.json(&["runs", "list"])).count(), 1);
}

#[test]
fn an_amendment_is_shown_approved_and_rolled_back() {
    let mut user = User::with_books(&[]);
    let _mock = Mock::serve(&mut user, scripted(8));
    let (server, approver) = (Server::start(&user, &GEMINI), Caller::with_token(&user, "approver", "One"));
    server.upload(&approver, &[("company.toml", &format!("{COMPANY}[learning]\nneeds_approval = true"))]);
    (0..3).for_each(|_| assert_eq!(server.run(&approver, json!({}))["state"], "done"));
    assert_holds(&server.get(&approver, "/agents").text, &["<ins>+ ", LESSON, "Approve for a trial"]);
    for (action, status) in [("approve", "trial"), ("rollback", "rolled_back")] {
        let events =
            server.call(&approver, &format!("POST /api/prompts/receivables/{action}"), json!({})).json();
        assert_eq!([&events[0]["status"], &events[0]["by"]], [status, "approver"]);
    }
}

#[test]
fn a_schedule_that_cannot_work_is_refused() {
    let user = User::with_books(&[]);
    let set = user.json(&["schedule", "--company", "One", "--folder", "books", "--time-zone", "asia/tokyo"]);
    assert_holds(set["upcoming"][1]["next"].as_str().unwrap(), &["Mon ", "07:00 JST"]);
    for (flag, value, words) in [
        ("--analysis", "every Monday", "never comes round"),
        ("--analysis", "0 7 31 2 *", "never comes round"),
        ("--forecast", "* * * * * *", "never comes round"),
        ("--time-zone", "Mars/Olympus", "not a time zone"),
        ("--folder", "missing", "no such folder"),
        ("--webhook", "ftp://example.invalid", "starts with https://"),
        ("--emails", "cfo", "not an email address"),
    ] {
        let done = user.run(&["schedule", flag, value]);
        assert!(done.status == Some(1) && done.err.contains(words), "{value}: {}", done.err);
    }
    assert_eq!(user.json(&["schedule"])["preferences"], set["preferences"]);
}

#[test]
fn cron_can_fail_on_risk() {
    let vouched = format!("{}schedule_is_complete = true\n", crate::user::COMPANY);
    for (accounts, status) in [
        ("account,balance\nMain,250000\n", 0),
        ("account,balance\nMain,-90000\n", 3),
        ("account,balance\n", 3),
    ] {
        let done = User::with_books(&[("accounts.csv", accounts), ("company.toml", &vouched)]).run(&[
            "analyze",
            "books",
            "--fail-on",
            "risk",
            "--json",
        ]);
        assert!(done.status == Some(status) && done.out.contains("risk_weeks"), "{accounts}: {}", done.err);
    }
}

#[test]
fn a_forecast_keeps_to_the_newest_books_and_to_the_advice_decided() {
    let user = User::with_books(&[]);
    let (server, approver) = (Server::start(&user, &[]), Caller::with_token(&user, "approver", "One"));
    server.upload(&approver, &[]);
    let run = server.run(&approver, json!({}))["run"].take();
    server.run(&approver, json!({"kind": "forecast"}));
    for (verb, is_shown) in [("accept", true), ("reject", false)] {
        server
            .call(
                &approver,
                &format!("POST /api/recommendations/{}.1/{verb}", run.as_str().unwrap()),
                json!({"reason": "Agreed"}),
            )
            .json();
        assert_eq!(server.get(&approver, "/").text.contains("· Accepted"), is_shown);
    }
    let posted = json!({"company_name": "One", "as_of": "2026-04-30", "opening_cash_balance": 5});
    server.call(&approver, "POST /api/analyze", posted).json();
    server.run(&approver, json!({"kind": "forecast"}));
    assert_eq!(server.get(&approver, "/api/runs/latest").json()["as_of"], "2026-04-30");
}

#[test]
fn a_new_file_does_not_make_old_balances_new() {
    let user = User::with_books(&[("company.toml", "name = 'One'\ncurrency = 'USD'")]);
    user.reads(&["schedule", "--company", "One", "--folder", "books"]);
    let (server, viewer) = (Server::start(&user, &[]), Caller::with_token(&user, "viewer", "One"));
    let age = |name: &str| {
        let noon = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_600_000_000);
        std::fs::File::options()
            .write(true)
            .open(user.path("books").join(name))
            .unwrap()
            .set_modified(noon)
            .unwrap();
        server.get(&viewer, "/api/books").text
    };
    assert_holds(&age("receivables.csv"), &["receivables.csv is from 13 Sep 2020"]);
    age("payables.csv");
    assert_holds(&age("accounts.csv"), &["they stand at 13 Sep 2020"]);
}

#[test]
fn a_run_syncs_its_folder_first_and_fails_if_that_does() {
    let erp = crate::sync::Erp::connected("erpnext");
    erp.user.reads(&["schedule", "--company", "One", "--folder", "erp", "--sync", "on"]);
    let (server, analyst) = (Server::start(&erp.user, &[]), Caller::with_token(&erp.user, "analyst", "One"));
    assert_eq!(server.run(&analyst, json!({}))["state"], "done");
    assert_eq!(server.get(&analyst, "/api/runs/latest").json()["forecast"]["opening_cash"], "5000.10");
    erp.fail("Bin", 1, wiremock::ResponseTemplate::new(403));
    assert!(server.run(&analyst, json!({}))["error"].as_str().unwrap().contains("ERPNext refused Bin"));
}
