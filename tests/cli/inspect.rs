//! `wco inspect`, and exports in the books' folder.

use crate::user::{User, assert_holds};

#[test]
fn an_unknown_file_gets_a_starter_layout_and_then_counts() {
    let user = User::with_books(&[
        ("receivables.csv", "invoice,customer,issued,amount\n"),
        ("odd.csv", "Client,Raised,Amount\nAlder,2026-03-02,70\nTotal,,75\n"),
    ]);
    assert_eq!(user.json(&["inspect", "books/odd.csv"])["kind"], "unknown");
    assert_holds(&user.run(&["inspect", "books/odd.csv"]).err, &["Wrote books/odd.layout.toml"]);
    let starter = std::fs::read_to_string(user.path("books/odd.layout.toml")).unwrap();
    user.write("books/odd.layout.toml", &starter.replace("# issued = [\"\"]", "issued = [\"Raised\"]"));
    let found = user.json(&["inspect", "books/odd.csv"]);
    assert_eq!([&found["kind"], &found["balance"], &found["difference"]], ["receivables", "70.00", "5.00"]);

    let report = user.analyzes(&[]);
    assert_eq!(
        (report["receivables"]["balance"].as_str(), report["unreconciled"].as_bool()),
        (Some("70.00"), Some(true))
    );
    std::fs::remove_dir_all(user.path("books")).unwrap();
    assert_holds(&user.reads(&["explain", "latest", "receivables.balance"]), &["odd.csv line 2"]);
}

#[test]
fn a_file_with_an_unreadable_row_gives_no_total() {
    let user = User::with_books(&[(
        "odd.csv",
        "Customer,Date,Amount\nAlder,2026-03-02,70\nBirch,2026-03-02,lots\n",
    )]);
    let done = user.run(&["inspect", "books/odd.csv"]);
    assert!(done.status == Some(1) && !done.out.contains("70.00"), "{}", done.out);
    assert_holds(&(done.out + &done.err), &["1 unreadable", "line 3"]);
}
