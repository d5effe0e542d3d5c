//! `wco runs` and `wco explain`.

use std::fs;

use rust_decimal::Decimal;
use serde_json::json;

use crate::user::{User, assert_holds, column, each, money};

#[test]
fn a_run_comes_back_as_it_was_made() {
    let user = User::with_books(&[]);
    let first = user.analyzes(&[]);
    user.write("books/company.toml", "name = 'Elm Works'\ncurrency = 'EUR'\nas_of = 2026-03-31\n");
    let second = user.analyzes(&[]);
    let id = first["run"].as_str().unwrap();
    assert_eq!(column(&user.json(&["runs", "list"]), "company"), ["Elm Works", "Example Mfg"]);
    assert_eq!(column(&user.json(&["runs", "list", "--company", "example mfg"]), "run"), [id]);
    assert_eq!(user.json(&["runs", "show", id]), first);
    assert_eq!(user.json(&["runs", "show", &id[28..]]), first);
    assert_eq!(user.json(&["runs", "show"]), second);
    assert_eq!(user.run(&["runs", "show", id, "--company", "Elm Works"]).status, Some(1));
}

#[test]
fn a_figure_is_traced_to_its_rows_after_the_files_have_gone() {
    let user = User::with_books(&[]);
    user.analyzes(&[]);
    fs::remove_dir_all(user.path("books")).unwrap();
    let cases: [(&str, &[&str]); 5] = [
        (
            "ccc.dso",
            &[
                "60 days",
                "Receivables ÷ monthly revenue × 30",
                "receivables.csv line 3 R2 Birch Marine",
                "financials.csv line 2",
            ],
        ),
        ("payables.discounts.take", &["$800.00", "B1 Cedar Steel"]),
        ("lever.chase_overdue.cash", &["R1 Alder Tools Ltd 55 days overdue", "chase_success 50%"]),
        ("customer.Birch Marine.balance", &["Birch Marine: balance: $110,000.00", "1 row"]),
        ("item.BOLT-9.safety_stock", &["83", "95% service", "inventory.csv line 2"]),
    ];
    for (figure, parts) in cases {
        assert_holds(&user.reads(&["explain", "latest", figure]), parts);
    }
    let low = user.json(&["explain", "latest", "forecast.week_5.lowest_cash"]);
    assert_eq!(
        each(&low["rows"]).map(|rows| money(&rows["total"])).sum::<Decimal>(),
        money(&low["fact"]["value"])
    );
    assert_holds(&user.run(&["explain", "latest", "dso"]).err, &["Did you mean `ccc.dso`?"]);
}

#[test]
fn a_sum_equals_the_total_of_its_own_rows() {
    let user = User::with_books(&[]);
    let report = user.analyzes(&[]);
    let is_sum = |id: &str| {
        [
            "receivables.aging",
            "payables.balance",
            "forecast.week_5.open",
            "forecast.week_9.future",
            "forecast.opening",
            "inventory.value",
            "inventory.excess",
            "lever.chase_overdue.total",
            "lever.watch_receipts.C",
        ]
        .iter()
        .any(|start| id.starts_with(start))
    };
    let sums: Vec<_> = each(&report["facts"]).filter(|fact| is_sum(fact["id"].as_str().unwrap())).collect();
    assert_eq!(sums.len(), 16);
    for fact in sums {
        let explanation = user.json(&["explain", "latest", fact["id"].as_str().unwrap(), "--rows", "0"]);
        assert_eq!(money(&explanation["rows"][0]["total"]), money(&fact["value"]), "{}", fact["id"]);
        assert_eq!(explanation["rows"][0]["rows"], json!([]));
    }
}

#[test]
fn a_second_run_stores_no_copy_of_the_ledger_or_of_the_lists_made_from_it() {
    // A customer for each open invoice makes the report and the flows as long as they can be.
    let row =
        |n: u64| format!("R{n},Customer {n},2026-03-{:02},2026-04-15,{}\n", 1 + n % 28, 1 + n * n % 99_991);
    let ledger =
        "invoice,customer,issued,due,amount\n".to_owned() + &(0..20_000).map(row).collect::<String>();
    let user = User::with_books(&[("receivables.csv", &ledger)]);
    let size = || fs::metadata(user.path("wco.db")).unwrap().len();
    user.reads(&["runs", "list"]);
    let empty = size();
    user.reads(&["analyze", "books"]);
    let first = size() - empty;
    user.write("books/financials.csv", "month,revenue,cogs\n2026-03,120000,60000\n");
    user.reads(&["analyze", "books"]);
    let second = size() - empty - first;
    assert!(second < first / 8, "the first run added {first} bytes and the second {second}");
}
