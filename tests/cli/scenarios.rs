//! `--scenario` and `wco compare`.

use std::fs;

use serde_json::{Value, json};

use crate::user::{COMPANY, User, assert_holds, column, each, money};

fn with_a_fine() -> User {
    let user = User::with_books(&[]);
    let fine = "name = '<b>Fined'\n[[change]]\nkind = 'one_off'\nname = 'Penalty'\namount = -900000\ndate = 2026-04-15\n";
    user.write("fine.toml", fine);
    user
}

#[test]
fn a_scenario_is_marked_everywhere_and_leaves_nothing_behind() {
    let user = with_a_fine();
    let report = user.analyzes(&["--scenario", "fine.toml", "--out", "out"]);
    assert_eq!(
        [&report["saved"], &report["scenario"]["first_breach"]],
        [&json!(false), &json!("2026-04-15")]
    );
    assert_holds(
        &fs::read_to_string(user.path("out/report.html")).unwrap(),
        &["What if: &#60;b&#62;Fined.", "If things go wrong"],
    );
    assert_holds(
        &user.reads(&["analyze", "books", "--scenario", "fine.toml"]),
        &["This is not the forecast", "Penalty: $900,000 goes out"],
    );
    assert_eq!(user.json(&["runs", "list"]), json!([]));
}

#[test]
fn a_comparison_agrees_with_the_runs_that_it_sets_side_by_side() {
    let user = with_a_fine();
    let comparison = user.json(&["compare", "books", "fine.toml", "--out", "out"]);
    let (base, fined) = (&comparison["base"], &comparison["scenarios"][0]);
    assert_eq!(money(&base["net"]) - money(&fined["net"]), 900_000.into());
    assert_eq!(fined, &user.analyzes(&["--scenario", "fine.toml"])["scenario"]);
    let page = fs::read_to_string(user.path("out/comparison.html")).unwrap();
    assert_holds(&page, &["<polyline class=\"case-1\"", "&#60;b&#62;Fined"]);

    let (report, built_in) = (user.analyzes(&[]), user.json(&["compare", "books"]));
    assert_eq!(base["daily_cash"], report["forecast"]["daily_cash"]);
    assert_eq!(built_in["scenarios"], report["downside"]);
    assert_eq!(column(&report["downside"], "name")[0], "Largest customer late");
    assert_eq!(user.run(&["compare", "books", "missing.toml"]).status, Some(1));
}

#[test]
fn on_learned_timing_new_terms_move_cash_and_never_reverse_it() {
    let user = User::with_books(&[]);
    user.reads(&["demo", "--export", "demo"]);
    fs::remove_file(user.path("demo/orders.csv")).unwrap();
    user.write("terms.toml", "[[change]]\nkind = 'customer_terms'\nto_days = 90\n[[change]]\nkind = 'supplier_terms'\nto_days = 365\n");
    let report = user.json(&["analyze", "demo", "--scenario", "terms.toml"]);
    for lines in each(&report["forecast"]["weeks"]).map(|week| &week["lines"]) {
        // Parts are rounded to the cent.
        assert!(
            money(&lines["future_sales"]) > (-1).into() && money(&lines["future_purchases"]).abs() < 1.into(),
            "{lines}"
        );
    }
    assert_eq!(report["ccc"]["ccc"], report["scenario"]["ccc"]);
}

#[test]
fn the_roadmap_and_the_facility_do_not_count_on_a_customer_that_has_failed() {
    let user = User::with_books(&[("company.toml", &format!("{COMPANY}[facility]\nlimit = 500000\n"))]);
    let advice = |report: &Value| report["recommendations"].to_string();
    assert!(advice(&user.analyzes(&[])).contains("Alder"));
    for (change, eligible) in [("'customer_default'", 110_000), ("'delay_receipts'\ndays = 60", 200_000)] {
        user.write("alder.toml", &format!("[[change]]\ncustomer = 'Alder Tools Ltd'\nkind = {change}"));
        let report = user.analyzes(&["--scenario", "alder.toml"]);
        assert!(!advice(&report).contains("Alder"));
        assert_eq!(money(&report["facility"]["eligible_receivables"]), eligible.into());
    }
}
