//! Shared notes, and people's decisions in later runs.

use serde_json::Value;

use crate::mock::{Call, GEMINI, Mock};
use crate::user::{BOOKS, COMPANY, User, assert_holds, each};

fn chase(report: &Value) -> Option<&Value> {
    each(&report["recommendations"]).find(|advice| advice["key"] == "chase_overdue")
}

#[test]
fn rejected_advice_returns_only_with_what_has_changed() {
    let user = User::with_books(&[]);
    let first = user.analyzes(&[]);
    user.reads(&[
        "roadmap",
        "reject",
        "chase_overdue",
        "--reason",
        "A contract is being renewed",
        "--by",
        "the CFO",
    ]);

    let unchanged = user.analyzes(&[]);
    assert_eq!((chase(&unchanged), &unchanged["forecast"]), (None, &first["forecast"]));
    assert_holds(&unchanged["findings"].to_string(), &["Rejected by the CFO", "A contract is being renewed"]);

    for (rows, reason) in [
        ("R3,Alder Tools Ltd,2026-01-05,2026-02-04,30000\n", "gone from $90,000 to $120,000"),
        (
            "R3,Elm Works,2026-01-05,2026-02-04,95000\nCN,Alder Tools Ltd,2026-03-01,2026-03-01,-85000\n",
            "it now starts with Elm Works",
        ),
    ] {
        user.write("books/receivables.csv", &format!("{}{rows}", BOOKS[1].1));
        assert_holds(
            chase(&user.analyzes(&[])).unwrap()["earlier"].as_str().unwrap(),
            &["A contract is being renewed", reason],
        );
    }

    user.write("books/receivables.csv", BOOKS[1].1);
    user.reads(&["roadmap", "accept", chase(&first).unwrap()["id"].as_str().unwrap()]);
    assert_holds(chase(&user.analyzes(&[])).unwrap()["earlier"].as_str().unwrap(), &["Accepted by"]);
}

#[test]
fn a_key_finds_a_lever_that_was_left_out_but_the_company_is_never_guessed() {
    let user = User::with_books(&[]);
    user.analyzes(&[]);
    user.reads(&["roadmap", "reject", "chase_overdue", "--reason", "Not now"]);
    assert_eq!(chase(&user.analyzes(&[])), None);
    user.reads(&["roadmap", "accept", "chase_overdue"]);
    let back = user.analyzes(&[]);
    let id = chase(&back).unwrap()["id"].as_str().unwrap();

    user.write("books/company.toml", &COMPANY.replace("Example", "Other"));
    user.analyzes(&[]);
    for args in [&["roadmap", "accept", "1"][..], &["roadmap", "reject", "chase_overdue", "--reason", "No"]] {
        let done = user.run(args);
        assert_eq!(done.status, Some(1));
        assert_holds(&done.err, &["--company"]);
    }
    for target in
        [&[id][..], &["1", "--company", "Example Mfg"], &["1", "--run", back["run"].as_str().unwrap()]]
    {
        assert_holds(&user.reads(&[&["roadmap", "accept"], target].concat()), &["Accepted for Example Mfg"]);
    }
}

#[test]
fn a_reason_names_no_party_that_has_left_the_books() {
    let mut user = User::with_books(&[]);
    let mock = Mock::serve(&mut user, Call::plainly);
    let owing = |name| user.write("books/receivables.csv", &BOOKS[1].1.replace("Alder Tools Ltd", name));
    user.write("books/schedule.csv", "name,amount,date\nSmithers Settlement,-5,2026-05-04");
    user.analyzes(&[]);
    owing("Elm Works GmbH");
    user.analyzes(&["--as-of", "2026-04-07"]);
    user.reads(&[
        "roadmap",
        "accept",
        "chase_overdue",
        "--reason",
        "Elm Works will pay, as Alder did, for Smithers Settlement",
    ]);
    owing("Fir Castings");
    user.analyzes(&[&GEMINI[..], &["--as-of", "2026-04-14"]].concat());

    let sent: String = mock.calls().into_iter().map(|call| call.user).collect();
    assert_holds(&sent, &["The reason: Customer C", "will pay, as Customer C"]);
    assert!(!sent.contains("Elm") && !sent.contains("Alder") && !sent.contains("Smithers"));
}

#[test]
fn a_decision_needs_a_recommendation_and_a_rejection_a_reason() {
    let user = User::with_books(&[]);
    user.analyzes(&[]);
    for (args, status, words) in [
        (&["roadmap", "reject", "1"][..], 2, "--reason"),
        (&["roadmap", "reject", "1", "--reason", " "], 1, "from 1 to 300"),
        (&["roadmap", "accept", "0"], 1, "chase_overdue"),
    ] {
        let done = user.run(args);
        assert_eq!(done.status, Some(status), "{args:?}");
        assert_holds(&done.err, &[words]);
    }
}

#[test]
fn agents_read_their_peers_and_earlier_runs_without_the_names() {
    let mut user = User::with_books(&[]);
    let mock = Mock::serve(&mut user, Call::plainly);
    user.analyzes(&[]);
    user.reads(&["roadmap", "accept", "chase_overdue", "--reason", "Alder Tools can afford it"]);
    user.analyzes(&[&GEMINI[..], &["--as-of", "2026-04-07"]].concat());

    let calls = mock.calls();
    let brief = |adviser: &str| &calls.iter().find(|call| call.system.contains(adviser)).unwrap().user;
    assert_holds(
        brief("receivables adviser"),
        &["Recommended on 31 Mar 2026: Chase", "Accepted by a person", "can afford it"],
    );
    assert_holds(brief("cash-flow adviser"), &["inventory.run_down_excess: ", "receivables.chase_overdue: "]);
    assert!(calls.iter().all(|call| !call.user.contains("Alder")));
}
