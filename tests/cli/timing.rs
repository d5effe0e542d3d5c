//! `wco backtest`, `wco expected`, and payments inferred from stored books.

use std::fs;

use wco_ledger::Date;

use crate::user::{COMPANY, User, assert_holds, column};

/// Two invoices a day since December. Alder pays on the due date, and Birch 21 days after it.
fn export(user: &User, on: Date, has_history: bool) {
    let mut ledger = "invoice,customer,issued,due,amount,paid_on\n".to_owned();
    for issued in "2025-11-01".parse::<Date>().unwrap().through(on) {
        for (customer, paid_on) in [("Alder", issued + 14), ("Birch", issued + 35)] {
            if has_history || paid_on > on {
                let paid_on = if paid_on > on { String::new() } else { paid_on.to_string() };
                ledger += &format!("{customer}{issued},{customer},{issued},{},1000,{paid_on}\n", issued + 14);
            }
        }
    }
    user.write("books/receivables.csv", &ledger);
    user.write("books/company.toml", &COMPANY.replace("2026-03-31", &on.to_string()));
}

fn today() -> Date {
    "2026-03-31".parse().unwrap()
}

#[test]
fn a_backtest_is_given_in_the_terminal_as_json_and_as_charts() {
    let user = User::with_books(&[]);
    export(&user, today(), true);
    let shown = [
        "Receipts, replayed",
        "Paid on the due date",
        "Aging buckets",
        "too little history to backtest payables",
    ];
    assert_holds(&user.reads(&["backtest", "books", "--out", "out"]), &shown);
    assert_holds(&fs::read_to_string(user.path("out/backtest.html")).unwrap(), &shown);
    assert_eq!(user.json(&["runs", "list"]), serde_json::json!([]));

    let (alone, report) = (user.json(&["backtest", "books"]), user.analyzes(&["--backtest", "--out", "out"]));
    assert_eq!(
        column(&alone["receipts"]["open"], "method"),
        ["forecast", "due_date", "due_date_plus_delay", "aging_buckets"]
    );
    assert_eq!(alone["receipts"], report["backtest"]["receipts"]);
    assert_holds(&fs::read_to_string(user.path("out/report.html")).unwrap(), &shown);
}

#[test]
fn weekly_aging_reports_teach_the_forecast_once_they_are_stored() {
    let user = User::with_books(&[]);
    let mut levels = Vec::new();
    for weeks_ago in (0..9).rev() {
        export(&user, today() - 7 * weeks_ago, false);
        levels.push(user.analyzes(&[])["forecast"]["timing"][0]["level"].clone());
    }
    assert_eq!([&levels[0], &levels[4], &levels[8]], ["terms", "terms", "inferred"]);
    let birch = user.json(&["expected", "--party", "birch"]);
    let invoice = crate::user::each(&birch).find(|it| it["number"] == "Birch2026-03-13").unwrap();
    let expected: Date = invoice["expected_on"].as_str().unwrap().parse().unwrap();
    assert!((expected - "2026-04-17".parse::<Date>().unwrap()).abs() <= 3, "{invoice}");

    // Books from later days are not the past of an earlier one.
    export(&user, today() - 56, false);
    assert_eq!(user.analyzes(&[])["forecast"]["timing"][0]["level"], "terms");
}

#[test]
fn each_open_document_has_its_date_and_its_reason() {
    let user = User::with_books(&[]);
    user.analyzes(&[]);
    assert_eq!(column(&user.json(&["expected"]), "number"), ["R2", "R1", "B1"]);
    assert_eq!(column(&user.json(&["expected", "--ledger", "payables"]), "expected_on"), ["2026-04-29"]);
    assert_holds(
        &user.reads(&["expected", "--limit", "1"]),
        &["Birch Marine R2 110,000.00 15 Apr 2026", "rate when", "The largest 1 of 3"],
    );
    assert_holds(&user.reads(&["expected", "--party", "nobody"]), &["No open invoice or bill matches."]);
}

#[test]
fn reorder_points_are_replayed_beside_the_textbook() {
    let user = User::with_books(&[]);
    // Ten a week, and a hundred every eighth.
    let week = |ago: i32| format!("BOLT-9,{},{}\n", today() - 7 * ago, if ago % 8 == 0 { 100 } else { 10 });
    user.write("books/usage.csv", &format!("sku,date,quantity\n{}", (0..156).map(week).collect::<String>()));
    let stock = &user.json(&["backtest", "books", "--out", "out"])["stock"];
    assert!(stock["ours"]["achieved"].as_f64().unwrap() >= 0.9, "{stock}");
    let shown = ["These reorder points", "Textbook formula", "against a target of 95%"];
    assert_holds(&user.reads(&["backtest", "books"]), &shown);
    assert_holds(&fs::read_to_string(user.path("out/backtest.html")).unwrap(), &shown);
}
