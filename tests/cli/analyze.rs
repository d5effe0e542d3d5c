//! `wco analyze` and `wco init` without a model.

use std::fs;

use serde_json::{Value, json};

use crate::user::{User, assert_holds, column, each};

#[test]
fn the_report_holds_the_figures_worked_out_by_hand() {
    let report = User::with_books(&[]).analyzes(&[]);
    for (path, expected) in [
        ("/ccc", json!({"dso": 60.0, "dio": 22.5, "dpo": 20.0, "ccc": 62.5})),
        ("/receivables/aging/31-60", json!("90000.00")),
        ("/payables/discounts/0/saving", json!("800.00")),
        ("/payables/discounts/0/annual_return", json!(0.372)),
        ("/payables/discounts/0/decision", json!("take")),
        ("/inventory/items/0/safety_stock", json!(83)),
        ("/inventory/items/0/reorder_point", json!(583)),
        ("/forecast/weeks/4/lines/open_payables", json!("-40000.00")),
        ("/facility", Value::Null),
        ("/model", Value::Null),
    ] {
        assert_eq!(report.pointer(path), Some(&expected), "{path}");
    }
    assert!(
        each(&report["recommendations"])
            .all(|advice| advice["author"] == "rules" && advice["score"].is_null())
    );
}

#[test]
fn the_summary_names_who_to_call_and_what_is_missing() {
    let user = User::with_books(&[]);
    let parts = [
        "Example Mfg at 31 Mar 2026",
        "Cycle (CCC): DSO + DIO − DPO 62.5",
        "Chase 1 overdue invoice: Alder Tools Ltd",
        "The costs are unchecked",
    ];
    assert_holds(&user.reads(&["analyze", "books"]), &parts);
    assert_holds(
        &user.reads(&["analyze", "books", "--details"]),
        &["Confidence Medium", "Assumptions - Chasing takes 14 days", "Asked: What"],
    );
}

#[test]
fn the_same_books_give_the_same_figures() {
    let user = User::with_books(&[]);
    let (first, second) = (user.analyzes(&[]), user.analyzes(&[]));
    assert_ne!(first["run"], second["run"]);
    for section in ["ccc", "receivables", "payables", "inventory", "forecast", "facts"] {
        assert_eq!(first[section], second[section], "{section}");
    }
}

#[test]
fn an_earlier_date_hides_what_came_later() {
    let report = User::with_books(&[]).analyzes(&["--as-of", "2026-02-28"]);
    assert_eq!(
        (&report["receivables"]["balance"], &report["ccc"]["dso"]),
        (&json!("90000.00"), &Value::Null)
    );
}

#[test]
fn skipped_rows_mark_the_report_incomplete() {
    let ledger =
        "invoice,customer,issued,due,amount\n1,Alder,2026-03-01,2026-03-31,5\n2,Alder,soon,2026-03-31,7\n";
    let user = User::with_books(&[("receivables.csv", ledger)]);
    let report = user.analyzes(&["--skip-bad-rows"]);
    assert_eq!((&report["incomplete"], &report["receivables"]["balance"]), (&json!(true), &json!("5.00")));
    assert_holds(&user.reads(&["explain", "latest", "receivables.balance"]), &["1 row, totalling $5.00"]);
}

#[test]
fn new_books_are_empty_but_run() {
    let user = User::with_books(&[]);
    user.reads(&["init", "new"]);
    let report = user.json(&["analyze", "new"]);
    assert_eq!((&report["ccc"]["ccc"], &report["forecast"]["opening_cash"]), (&Value::Null, &Value::Null));
    assert_holds(&report["findings"].to_string(), &["receivables.csv", "accounts.csv"]);
}

#[test]
fn a_store_that_cannot_be_made_still_gives_the_figures() {
    let mut user = User::with_books(&[]);
    user.variables.push(("WCO_DB", user.path("books/accounts.csv/wco.db").display().to_string()));
    let report = user.analyzes(&[]);
    assert_eq!((&report["saved"], &report["ccc"]["ccc"]), (&json!(false), &json!(62.5)));
    assert!(column(&report["findings"], "code").contains(&"not_saved"));
    let done = user.command(&["analyze", "books", "--fail-on", "risk"]).output().unwrap();
    assert_eq!(done.status.code(), Some(3));
    assert_holds(&String::from_utf8_lossy(&done.stderr), &["may lack your overrides"]);
}

#[cfg(unix)]
#[test]
fn what_is_written_is_private_and_only_a_real_store_is_backed_up() {
    use std::os::unix::fs::PermissionsExt;
    let user = User::with_books(&[]);
    let done = user.command(&["db", "backup", "copy.db"]).output().unwrap();
    assert!(done.status.code() == Some(1) && !user.path("copy.db").exists());
    user.reads(&["analyze", "books", "--out", "pack"]);
    user.reads(&["db", "backup", "pack/copy.db"]);
    let files = fs::read_dir(user.path("pack")).unwrap().map(|it| it.unwrap().metadata().unwrap());
    let modes: Vec<_> = files.filter(|it| it.is_file()).map(|it| it.permissions().mode() & 0o777).collect();
    assert_eq!(modes, [0o600; 5]);
}

#[test]
fn a_name_stays_text_in_the_terminal_and_the_page() {
    let name = "<script>x</script> {ccc.dso} \u{1b}[2J";
    let ledger = format!("invoice,customer,issued,due,amount\n1,{name},2026-01-05,2026-02-04,90000\n");
    let mut user = User::with_books(&[("receivables.csv", &ledger)]);
    user.variables.push(("CLICOLOR_FORCE", "1".to_owned()));
    let summary = user.reads(&["analyze", "books", "--out", "pack"]);
    assert!(summary.contains("<script>x</script> {ccc.dso}") && !summary.contains("\u{1b}[2J"), "{summary}");
    let page = fs::read_to_string(user.path("pack/report.html")).unwrap();
    assert!(page.contains("{ccc.dso}") && !page.contains("<script"));
}
