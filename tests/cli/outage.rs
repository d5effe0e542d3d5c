//! Runs at the command line while the store cannot be read.

use std::fs;

use serde_json::json;

use crate::user::{COMPANY, User, assert_holds, column, each};
use crate::weekly::contents;

/// One whose books alone give an all-clear, and whose store holds a line that takes it away.
pub fn with_a_large_line() -> User {
    let company = format!("{COMPANY}schedule_is_complete = true\n[covenants]\nminimum_liquidity = 5\n");
    let user = User::with_books(&[("company.toml", &company)]);
    assert_holds(&user.reads(&["analyze", "books", "--fail-on", "risk"]), &["above the minimum"]);
    user.reads(&["overrides", "line", "Settlement", "-900000", "2026-04-20", "--reason", "Agreed"]);
    user
}

/// Gives what mends it.
pub fn break_store(user: &User) -> impl FnOnce() {
    let (store, aside) = (user.path("wco.db"), user.path("aside.db"));
    user.reads(&["db", "backup", "aside.db"]);
    for part in ["wco.db-wal", "wco.db-shm"] {
        fs::remove_file(user.path(part)).ok();
    }
    fs::write(&store, "This is no database, though it is long enough to have a header. ".repeat(9)).unwrap();
    move || fs::rename(aside, store).unwrap()
}

#[test]
fn a_run_without_its_store_gives_no_all_clear() {
    let mut user = with_a_large_line();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    user.variables.push(("WCO_DB", format!("postgres://wco@{closed}/wco")));
    let report = user.analyzes(&[]);
    assert_eq!(
        json!([report["incomplete"], report["saved"], report["forecast"]["chance_under_minimum"]]),
        json!([true, false, null])
    );
    let why = each(&report["findings"]).find(|it| it["code"] == "overrides_unread").unwrap();
    assert_holds(why["message"].as_str().unwrap(), &["cannot be reached"]);

    let done = user.run(&["analyze", "books", "--fail-on", "risk", "--out", "out"]);
    assert_eq!(done.status, Some(3), "{}", done.err);
    let surfaces = [
        done.out.split_whitespace().collect::<Vec<_>>().join(" "),
        fs::read_to_string(user.path("out/report.html")).unwrap(),
        contents(&user, "out/forecast.xlsx").0,
        contents(&user, "out/forecast-lender.xlsx").0,
    ];
    for text in surfaces {
        assert_holds(&text, &["lacks your overrides"]);
        for untrue in
            ["above the minimum", "under 1%", "|OK|", "to stay above", "could not be read were left out"]
        {
            assert!(!text.contains(untrue), "{untrue:?} in:\n{text}");
        }
    }
    assert_eq!(user.json(&["compare", "books"])["base"]["is_checked"], false);
    assert_eq!(user.run(&["ask", "do we have enough cash?"]).status, Some(1));
}

#[test]
fn it_is_redone_with_the_overrides_and_keeps_its_place_when_the_store_is_back() {
    let user = with_a_large_line();
    let mend = break_store(&user);
    let [_, partial] = [(); 2].map(|()| user.analyzes(&[]));
    assert_eq!(json!([partial["incomplete"], partial["forecast"]["risk_weeks"]]), json!([true, []]));
    mend();
    let done = user.run(&["analyze", "books"]);
    assert_holds(&done.err, &["The store is back"]);
    user.analyzes(&[]);

    let runs = user.json(&["runs", "list"]);
    assert_eq!(column(&runs, "run").len(), 4, "only the last of one date is redone, and only once");
    let redone = &runs[2];
    assert_eq!([&redone["run"], &redone["created_at"]], [&partial["run"], &partial["created_at"]]);
    assert!(redone["incomplete"] == false && redone["risk_weeks"].as_u64().unwrap() > 0, "{redone}");
}

#[test]
fn a_redo_that_was_stopped_is_tried_once_more() {
    for (stopped, notice) in [(1, "The store is back"), (2, "stopped each time")] {
        let user = with_a_large_line();
        let mend = break_store(&user);
        user.analyzes(&[]);
        mend();
        let waiting = waiting_in(&user.path("")).unwrap();
        (1..=stopped)
            .for_each(|attempt| std::fs::write(waiting.join(format!("begun-{attempt}")), "").unwrap());
        assert_holds(&user.run(&["analyze", "books"]).err, &[notice]);
        assert!(!waiting.exists());
    }
}

fn waiting_in(folder: &std::path::Path) -> Option<std::path::PathBuf> {
    let mut inside = std::fs::read_dir(folder).ok()?.flatten().map(|it| it.path());
    inside
        .find_map(|it| if it.extension().is_some_and(|it| it == "redo") { Some(it) } else { waiting_in(&it) })
}
