use wco_ledger::FindingCode;
use wco_report::Decision::{Expired, Skip, Take};
use wco_report::{Agent, Segment};

use super::{BILLS, TRADING, habit, run};
use crate::catalog::composed;
use crate::lever::{Form, Lever};

#[test]
fn a_discount_is_weighed_by_its_yearly_return() {
    // Issued, due, terms and hold, for a bill of 1,000.
    let cases = [
        // 2 ÷ 98 × 365 ÷ 20, and ÷ 50.
        ("2026-03-30,,2/10 net 30,", 20.0, 0.372, Take),
        ("2026-03-30,2026-05-29,2/10 net 30,", 20.0, 0.149, Take),
        ("2026-03-22,,2/10 net 30,", 20.0, 0.372, Take),
        ("2026-03-21,,2/10 net 30,", 20.0, 0.372, Expired),
        ("2026-03-30,,2/10 net 30,yes", 20.0, 0.372, Skip),
        // 1 ÷ 99 × 365 ÷ 50 is under 8%.
        ("2026-03-30,,1/10 net 60,", 10.0, 0.074, Skip),
    ];
    for (row, saving, earns, decision) in cases {
        let bills = format!("invoice,supplier,amount,issued,due,terms,hold\n1,Oak,1000,{row}");
        let section = run("", &[("payables", &bills), ("accounts", "account,balance\nMain,5000")])
            .analysis
            .payables
            .section;
        let found = &section.discounts[0];
        assert_eq!(
            (found.saving.to_f64(), found.annual_return, found.decision),
            (saving, Some(earns), decision),
            "{row}"
        );
    }
}

#[test]
fn the_discounts_taken_save_most_without_breaking_the_minimum() {
    // Paying on 9 April takes 5,880, 4,900 and 4,410 out of 16,000. More comes in before the bills are due.
    let bills = "invoice,supplier,issued,amount,terms\n1,Oak,2026-03-30,6000,2/10 net 30\n\
                 2,Elm,2026-03-30,5000,2/10 net 30\n3,Ash,2026-03-30,4500,2/10 net 30";
    let tables = [
        ("payables", bills),
        ("accounts", "account,balance\nMain,16000"),
        ("schedule", "name,amount,date\nGrant,50000,2026-04-20"),
    ];
    let cases = [
        ("810", [Take, Take, Take]),
        ("810.01", [Take, Take, Skip]),
        ("6000", [Skip, Take, Take]),
        ("10000", [Take, Skip, Skip]),
        ("17000", [Skip, Skip, Skip]),
    ];
    for (minimum, expected) in cases {
        let section = run(&format!("minimum_cash = {minimum}"), &tables).analysis.payables.section;
        assert_eq!(section.discounts.iter().map(|it| it.decision).collect::<Vec<_>>(), expected, "{minimum}");
    }
}

#[test]
fn suppliers_are_segmented_by_spend_and_criticality() {
    let bills = "invoice,supplier,issued,due,amount,critical\n1,Ash,2026-03-01,2026-04-01,50,\n\
        2,Elm,2026-03-01,2026-04-01,300,\n3,Oak,2026-03-01,2026-04-01,500,yes\n4,Yew,2026-03-01,2026-04-01,150,yes";
    let section = run("", &[("payables", bills)]).analysis.payables.section;
    let found: Vec<_> = section.suppliers.iter().map(|it| (it.name.as_str(), it.share, it.segment)).collect();
    let expected = [
        ("Oak", 0.5, Segment::Strategic),
        ("Elm", 0.3, Segment::Leverage),
        ("Yew", 0.15, Segment::Bottleneck),
        ("Ash", 0.05, Segment::Routine),
    ];
    assert_eq!(found, expected);
}

#[test]
fn duplicates_are_found_and_near_misses_are_not() {
    let cases = [
        ("inv 00123,Oak,2026-02-20,2026-03-22,500", true),
        ("123,Oak,2026-02-20,2026-03-22,500", true),
        ("INV-123A,Oak,2026-02-20,2026-03-22,500", true),
        ("INV-123-1,Oak,2026-02-20,2026-03-22,500", true),
        ("INV-777,Oak,2026-02-05,2026-03-07,500", true),
        ("INV-777,Oak,2026-02-06,2026-03-08,500", false),
        ("INV-124,Oak,2026-02-20,2026-03-22,500", false),
        ("INV-1234,Oak,2026-02-20,2026-03-22,500", false),
        ("PO-123,Oak,2026-02-20,2026-03-22,500", false),
        ("INV-123A,Oak,2026-02-02,2026-03-04,500.01", false),
        ("INV-123,Elm,2026-02-02,2026-03-04,500", false),
        ("INV-123A,Oak,2025-11-03,2025-12-03,500", false),
        // An instalment, and a standing order.
        ("INV-123,Oak,2026-02-02,2026-04-04,500", false),
        ("INV-130,Oak,2026-02-03,2026-03-05,500\nINV-140,Oak,2026-02-04,2026-03-06,500", false),
    ];
    for (rows, is_duplicate) in cases {
        let bills =
            format!("invoice,supplier,issued,due,amount\nINV-123,Oak,2026-02-02,2026-03-04,500\n{rows}");
        let section = run("", &[("payables", &bills)]).analysis.payables.section;
        assert_eq!(section.duplicates.len(), usize::from(is_duplicate), "{rows}");
    }
}

#[test]
fn purchases_far_above_sales_look_wrong_and_release_nothing() {
    let bills = [BILLS, &habit("Oak", -10, ",,")].concat();
    for (purchases, looks_wrong) in [(29_000, false), (31_000, true)] {
        let months = format!("month,revenue,cogs,purchases\n2026-03,10000,6000,{purchases}");
        let run = run("", &[("payables", &bills), ("financials", &months)]);
        assert_eq!(run.has_finding(FindingCode::PurchasesLookWrong), looks_wrong);
        assert_eq!(run.record().steps.is_empty(), looks_wrong);
    }
}

#[test]
fn with_payment_runs_every_planned_day_is_a_run() {
    // The deadlines are Wednesday 1, Thursday 9 and Tuesday 14 April. The last bill leaves cash short until the 24th.
    let rows = "1,Oak,2026-03-22,,1000,,2/10 net 60,\n2,Elm,2026-03-30,,2000,,2/10 net 60,\n\
                3,Ash,2026-03-30,,3000,,2/15 net 60,\n4,Yew,2026-03-20,2026-04-20,20000,,,";
    let bills = [BILLS, rows].concat();
    for (cash, key, days) in
        [(30_000, "take_discounts", vec!["2026-04-09"; 2]), (9_000, "defer_bills", vec!["2026-04-30"])]
    {
        let accounts = format!("account,balance\nMain,{cash}");
        let tables = [
            ("payables", &*bills),
            ("accounts", &accounts),
            ("schedule", "name,amount,date\nGrant,90000,2026-04-24"),
        ];
        let run = run("payment_runs = ['thursday']", &tables);
        let list = run.recommendations().into_iter().find(|it| it.key == key).unwrap().worklist.items;
        assert_eq!(list.iter().map(|it| it.date.unwrap().to_string()).collect::<Vec<_>>(), days);
        let missed = &run.analysis.payables.section.discounts[0];
        assert_eq!(
            (missed.decision, missed.reason.as_str()),
            (Skip, "No payment run falls before the deadline")
        );
    }
}

#[test]
fn an_adviser_may_ask_longer_terms_only_of_a_large_supplier() {
    let bills = [BILLS, &habit("Oak", 0, ",,").replace(",1000,", ",90000,"), &habit("Elm", 0, ",,")].concat();
    let analysis = run("", &[("payables", &bills), TRADING]).analysis;
    let is_asked = |name| {
        let form = Form {
            composed: Some((analysis.aliases.find("supplier", name).unwrap(), 45)),
            ..Form::default()
        };
        Lever::build(composed::kind(Agent::Payables).unwrap(), &analysis, &analysis.engine.plan(), &form)
            .is_some()
    };
    assert_eq!(["Oak", "Elm"].map(is_asked), [true, false]);
}
