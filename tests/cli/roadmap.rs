//! Targets, worklists, governance and the model's part in the roadmap.

use std::fs;

use serde_json::Value;

use crate::mock::{Answer, GEMINI, Mock};
use crate::user::{BOOKS, COMPANY, User, assert_holds, column, each};

pub fn advice<'a>(report: &'a Value, key: &str) -> &'a Value {
    each(&report["recommendations"]).find(|advice| advice["key"] == key).unwrap()
}

pub fn is_step(report: &Value, key: &str) -> bool {
    column(&report["roadmap"]["steps"], "recommendation")
        .contains(&advice(report, key)["id"].as_str().unwrap())
}

#[test]
fn a_target_is_answered_or_refused_in_the_users_terms() {
    let user = User::with_books(&[]);
    for (flags, status, words) in [
        (
            "--target-cash 5000 --by 2026-04-30",
            0,
            "The target is $5,000 freed by 30 Apr 2026. The least disruptive",
        ),
        (
            "--target-cash 2000000",
            0,
            "The target of $2,000,000 freed by 30 Jun 2026 is out of reach. The nearest is",
        ),
        ("--target-ccc 55", 0, "The target is a cycle of 55 days."),
        ("--target-ccc -5", 0, "out of reach"),
        ("--target-cash 5000 --by 2026-03-31", 1, "from 2026-04-01 to 2027-03-31"),
        ("--target-cash 2,000", 2, "such as 2000000"),
        ("--target-cash -1", 2, "above zero"),
        ("--target-ccc NaN", 2, "such as 55"),
        ("--by 2026-06-30", 2, "--target-cash"),
        ("--target-cash 1 --target-ccc 55", 2, "cannot be used with"),
    ] {
        let done = user.run(&["analyze", "books"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>());
        assert_eq!(done.status, Some(status), "{flags}: {}", done.err);
        assert_holds(&(done.out + &done.err).split_whitespace().collect::<Vec<_>>().join(" "), &[words]);
    }
    fs::remove_file(user.path("books/financials.csv")).unwrap();
    assert_holds(&user.run(&["analyze", "books", "--target-ccc", "55"]).err, &["no cycle to aim at"]);
}

#[test]
fn each_worklist_is_whole_and_keeps_names_as_text() {
    let rows: String =
        (0..300).map(|n| format!("R{n},\"=SUM(1,{n})\",2026-01-05,2026-02-04,{}\n", 900 - n)).collect();
    let user =
        User::with_books(&[("receivables.csv", &format!("invoice,customer,issued,due,amount\n{rows}"))]);
    user.analyzes(&["--out", "out"]);
    let folder =
        fs::read_dir(user.path("out")).unwrap().map(|it| it.unwrap().path()).find(|it| it.is_dir()).unwrap();
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    let read = |key: &str| {
        fs::read_to_string(files.iter().find(|it| it.to_str().unwrap().contains(key)).unwrap()).unwrap()
    };
    assert_eq!(read("chase_overdue").lines().count(), 301);
    assert_eq!(read("chase_overdue"), user.run(&["roadmap", "worklist", "chase_overdue"]).out);
    assert_holds(
        &read("chase_overdue"),
        &["\"'=SUM(1,0)\",R0,900.00,55 days overdue,receivables.csv line 2"],
    );
    assert_holds(&read("take_discounts"), &["Saving (USD),Date", "Cedar Steel,B1,800.00,2026-04-09"]);
    assert_holds(&read("run_down_excess"), &["Change to", "BOLT-9", ",583,"]);
}

#[test]
fn a_contested_lever_is_a_step_only_once_a_person_locks_it() {
    let settings = format!("{COMPANY}[roadmap]\ncustomer_loss_chance = 0.5");
    let invoices = format!("{}R3,Birch Marine,2026-03-16,2026-06-14,400000\n", BOOKS[1].1);
    let user = User::with_books(&[("company.toml", &settings), ("receivables.csv", &invoices)]);
    let path = |report: &Value, key| {
        let moves = each(&advice(report, key)["moves"])
            .map(|it| format!("{} {}", it["to"], it["by"]).replace('"', ""));
        moves.collect::<Vec<_>>().join(", ")
    };
    let first = user.analyzes(&[]);
    assert_eq!(
        (&advice(&first, "shorten_terms")["state"], is_step(&first, "shorten_terms")),
        (&"EXPLORING".into(), false)
    );
    assert_holds(&advice(&first, "shorten_terms")["objection"].to_string(), &["Birch Marine leaves"]);

    assert_holds(
        &user.reads(&["roadmap", "accept", "shorten_terms", "--by", "CFO"]),
        &["overrules the objection"],
    );
    user.reads(&["roadmap", "accept", "chase_overdue", "--by", "CFO"]);
    user.reads(&["roadmap", "reject", "chase_overdue", "--by", "CEO", "--reason", "Not this month"]);
    let decided = user.json(&["roadmap", "show"]);
    assert_eq!(path(&decided, "shorten_terms"), "PROVISIONAL_LOCK CFO, LOCKED CFO");
    assert_eq!(path(&decided, "chase_overdue"), "PROVISIONAL_LOCK wco, LOCKED CFO, REJECTED CEO");
    assert_holds(
        &user.reads(&["roadmap", "show", "--details"]),
        &["Rejected steps", "Alder Tools Ltd Not this month CEO"],
    );
    assert!(!is_step(&decided, "chase_overdue"));
    crate::user::assert_adds_up(&decided);
    assert_eq!(user.json(&["runs", "show"]), first);

    let next = user.analyzes(&[]);
    assert_eq!(
        (&advice(&next, "shorten_terms")["state"], is_step(&next, "shorten_terms")),
        (&"LOCKED".into(), true)
    );
}

#[test]
fn a_model_argues_and_drops_but_code_has_the_last_word() {
    let short = COMPANY.replace("minimum_cash = 1000", "minimum_cash = 330000");
    for (settings, argument, is_dropped, is_shown) in
        [(COMPANY, "It may fail.", true, true), (&short, "It loses 99999.", false, false)]
    {
        let schedule = "name,amount,date\nGrant,100000,2026-04-01\nTax,-150000,2026-04-16";
        let mut user = User::with_books(&[("company.toml", settings), ("schedule.csv", schedule)]);
        let mock = Mock::serve(&mut user, move |call| {
            let mut reply = call.fitting(if call.wants("against") { argument } else { "Too bold." }, 8);
            if call.wants("drop") {
                reply["drop"] = "chase_overdue".into();
            }
            Answer::Json(reply)
        });
        let report = user.analyzes(&GEMINI);
        let chase = advice(&report, "chase_overdue");
        assert_eq!(
            (is_step(&report, "chase_overdue"), chase["held_for"] == "dropped"),
            (!is_dropped, is_dropped)
        );
        assert_eq!(column(&report["findings"], "code").contains(&"drop_refused"), !is_dropped);
        assert_eq!(
            (chase["case_against"] == argument, &chase["state"]),
            (is_shown, &"PROVISIONAL_LOCK".into())
        );
        let calls = mock.calls();
        assert_holds(
            &calls.iter().find(|call| call.wants("against")).unwrap().user,
            &["{chase_overdue.half_take_up.value}"],
        );
        assert!(calls.len() <= 16 && calls.iter().all(|call| !call.user.contains("Alder")));
    }
}

#[test]
fn a_decision_covers_what_was_shown_and_reaches_what_is_handed_out() {
    let rows: String =
        (0..9).map(|n| format!("R{n},Firm {n},2026-01-05,2026-02-04,{}\n", 9_000 - n)).collect();
    let user =
        User::with_books(&[("receivables.csv", &format!("invoice,customer,issued,due,amount\n{rows}"))]);
    let narrow = user.analyzes(&["--target-cash", "3000", "--by", "2026-04-17"]);
    assert_eq!(advice(&narrow, "chase_overdue")["worklist"]["count"], 3);
    user.reads(&["roadmap", "accept", "chase_overdue"]);
    assert_eq!(user.analyzes(&[])["roadmap"]["target"], narrow["roadmap"]["target"]);
    let whole = user.analyzes(&["--no-target"]);
    assert_eq!(advice(&whole, "chase_overdue")["state"], "PROVISIONAL_LOCK");
    assert_holds(&advice(&whole, "chase_overdue")["earlier"].to_string(), &["now covers more"]);

    user.reads(&[
        "roadmap",
        "reject",
        "chase_overdue",
        "--reason",
        "No",
        "--run",
        narrow["run"].as_str().unwrap(),
    ]);
    assert_holds(&user.reads(&["runs", "show", "--out", "out"]), &["Rejected steps"]);
    let board = fs::read_to_string(user.path("out/board.html")).unwrap();
    assert!(board.contains("Dogwood bolt") && !board.contains("Chase "), "{board}");
    let folder =
        fs::read_dir(user.path("out")).unwrap().map(|it| it.unwrap().path()).find(|it| it.is_dir()).unwrap();
    assert!(fs::read_dir(folder).unwrap().all(|it| !it.unwrap().path().to_str().unwrap().contains("chase")));
}
