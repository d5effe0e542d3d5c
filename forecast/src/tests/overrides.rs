use serde_json::{Value, json};
use wco_ledger::{Line, Override, Standing};

use super::{PUNCTUAL, books, dated, engine_of, trade};
use crate::apply_overrides;

/// Each is of Alder's invoice 1, of which 100 was open, and lasts through April, unless it says otherwise.
fn entry(mut own: Value) -> Override {
    let number = own["number"].take().as_str().unwrap_or("1").to_owned();
    let side = if number.starts_with('B') { "payable" } else { "receivable" };
    let usual = json!({
        "id": "00000000-0000-0000-0000-000000000000", "by": "x", "reason": "y", "at": "2026-03-20T00:00:00Z", "until": "2026-04-30",
        "document": {"side": side, "party": "ALDER", "number": number, "open": "100"},
    });
    usual
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| _ = own.as_object_mut().unwrap().entry(key).or_insert(value.clone()));
    serde_json::from_value(own).unwrap()
}

#[test]
fn what_people_know_outranks_the_ledger() {
    use Standing::*;
    let promise = |date: &str| json!({"kind": "promise", "date": date});
    let cases = [
        (vec![], "04-15 80", vec![]),
        (vec![promise("2026-04-07")], "04-07 80", vec![InForce]),
        (vec![promise("2026-04-07"), promise("2026-04-09")], "04-09 80", vec![InForce, Replaced]),
        (
            vec![json!({"kind": "expected", "date": "2026-05-04"}), promise("2026-04-07")],
            "04-07 80",
            vec![InForce, Replaced],
        ),
        // The 20 that has been paid since goes to the sooner part.
        (
            vec![
                json!({"kind": "promise", "date": "2026-04-20", "amount": "25"}),
                json!({"kind": "promise", "date": "2026-04-07", "amount": "35"}),
            ],
            "04-07 15, 04-15 40, 04-20 25",
            vec![InForce, InForce],
        ),
        // 20 of it has been paid since.
        (
            vec![json!({"kind": "promise", "date": "2026-04-07", "amount": "50"})],
            "04-07 30, 04-15 50",
            vec![InForce],
        ),
        (vec![json!({"kind": "promise", "date": "2026-03-27", "amount": "20"})], "04-15 80", vec![Done]),
        (vec![promise("2026-03-31")], "04-15 80", vec![Broken]),
        (
            vec![json!({"kind": "promise", "date": "2026-04-07", "until": "2026-03-30"})],
            "04-07 80",
            vec![InForce],
        ),
        (vec![json!({"kind": "dispute", "number": "7"})], "04-15 80", vec![Gone]),
        (vec![json!({"kind": "dispute", "number": "2"})], "04-15 80", vec![Done]),
        (vec![json!({"kind": "dispute", "until": "2026-02-01"})], "04-15 80", vec![]),
    ];
    let invoices = "invoice,customer,issued,due,amount,open_amount\n1,Alder,2026-03-16,2026-04-15,100,80\n2,Alder,2026-03-16,2026-04-15,9,0";
    for (entries, expected, standings) in cases {
        let mut books = books(PUNCTUAL, &[("receivables", invoices)]);
        apply_overrides(&mut books, entries.iter().cloned().map(entry).collect());
        assert_eq!(
            books.overrides.iter().map(|it| it.standing).collect::<Vec<_>>(),
            standings,
            "{entries:?}"
        );
        assert_eq!(dated(&engine_of(books), Line::OpenReceivables), expected, "{entries:?}");
    }
}

#[test]
fn holds_dates_and_lines_move_payments() {
    let bills = "invoice,supplier,issued,due,amount\nB1,Alder,2026-03-16,2026-04-15,100\nB2,Alder,2026-03-16,2026-04-15,30";
    let mut books = books("payment_runs = ['thursday']", &[("payables", bills)]);
    let entries = [
        json!({"kind": "hold", "number": "B1"}),
        json!({"kind": "expected", "number": "B2", "date": "2026-04-06"}),
        json!({"kind": "line", "name": "Legal fees", "amount": "-12", "date": "2026-04-11"}),
    ];
    apply_overrides(&mut books, entries.map(entry).into());
    let engine = engine_of(books);
    assert_eq!(
        [Line::OpenPayables, Line::Scheduled].map(|line| dated(&engine, line)),
        ["04-06 -30, 05-07 -100", "04-13 -12"]
    );
}

#[test]
fn a_line_on_the_closed_day_on_which_the_books_stand_is_still_to_come() {
    let mut books = books("as_of = 2026-04-12", &[]);
    apply_overrides(
        &mut books,
        vec![entry(json!({"kind": "line", "name": "Fine", "amount": "-12", "date": "2026-04-11"}))],
    );
    assert_eq!(dated(&engine_of(books), Line::Scheduled), "04-13 -12");
}

#[test]
fn an_override_changes_its_own_document_and_nothing_else() {
    let ledger = trade::ledger(&trade::habits(), trade::day(trade::TODAY), true)
        + "1,Alder,2026-01-05,2026-02-04,9000,,,\n2,Alder,2026-03-16,2026-04-15,800,,,\n3,Alder,2026-03-16,2026-03-16,-50,,,\n";
    let bills = ledger.replace("customer", "supplier").replace("\n1,Alder", "\nB1,Alder");
    let months = "month,revenue,cogs\n2026-03,90000,60000";
    let books = books("", &[("receivables", &ledger), ("payables", &bills), ("financials", months)]);
    let before = engine_of(books.clone()).expected_flows();
    for (own, changed) in [
        (json!({"kind": "hold", "number": "B1"}), "Alder B1"),
        (json!({"kind": "expected", "number": "B1", "date": "2026-06-01"}), "Alder B1"),
        (json!({"kind": "dispute"}), "Alder 1"),
        (json!({"kind": "promise", "date": "2026-04-07"}), "Alder 1"),
        (
            json!({"kind": "line", "name": "Bonus", "amount": "-900", "date": "2026-04-15", "category": "payroll"}),
            "Bonus ",
        ),
    ] {
        let mut books = books.clone();
        apply_overrides(&mut books, vec![entry(own)]);
        let after = engine_of(books).expected_flows().into_iter().filter(|it| !before.contains(it));
        let names =
            after.map(|it| format!("{} {}", it.name, it.origin.and_then(|it| it.number).unwrap_or_default()));
        assert_eq!(names.collect::<Vec<_>>(), [changed]);
    }
}

#[test]
fn a_promise_for_the_closed_day_on_which_the_books_stand_is_not_broken() {
    let invoices = "invoice,customer,issued,due,amount,promised_on\n1,Alder,2026-03-16,2026-04-15,100,\n\
                    2,Birch,2026-03-16,2026-04-15,30,2026-03-29\n3,Birch,2026-03-16,2026-04-15,5,2026-04-11";
    // The books stand on a Sunday.
    let mut books = books(&format!("as_of = 2026-03-29\n{PUNCTUAL}"), &[("receivables", invoices)]);
    apply_overrides(&mut books, vec![entry(json!({"kind": "promise", "date": "2026-03-29"}))]);
    assert_eq!(dated(&engine_of(books), Line::OpenReceivables), "03-30 130, 04-11 5");
}

#[test]
fn an_override_on_an_invoice_that_credits_cover_is_said_to_move_nothing() {
    for (credit, expected, is_said) in [(-100, "", true), (-60, "04-07 40", false)] {
        let invoices = format!(
            "invoice,customer,issued,due,amount\n1,Alder,2026-03-16,2026-04-15,100\nC,Alder,2026-03-17,2026-03-17,{credit}"
        );
        let mut books = books(PUNCTUAL, &[("receivables", &invoices)]);
        apply_overrides(&mut books, vec![entry(json!({"kind": "promise", "date": "2026-04-07"}))]);
        let engine = engine_of(books);
        assert_eq!(dated(&engine, Line::OpenReceivables), expected);
        assert_eq!(super::has_finding(&engine, wco_ledger::FindingCode::OverrideCovered), is_said);
    }
}
