use wco_ledger::{Date, FindingCode, Line};

use super::{PUNCTUAL, dated, engine, has_finding, total};

const INVOICES: &str = "invoice,customer,issued,due,amount,promised_on,paid_on,disputed\n";
const BILLS: &str = "invoice,supplier,issued,due,amount,paid_on,terms,hold\n";

#[test]
fn promises_and_credits_date_the_receipts() {
    const PROMISED: &str = "1,Alder,2026-02-01,2026-03-01,1000,2026-04-18,,\n";
    let cases = [
        ("a promise is kept in full, even on a Saturday", PROMISED, "", "04-18 1000"),
        ("its own credit reduces it", PROMISED, "2,Alder,2026-03-02,2026-03-02,-300,,,", "04-18 700"),
        ("another's credit does not", PROMISED, "2,Birch,2026-03-02,2026-03-02,-300,,,", "04-18 1000"),
        ("a credit stops at zero", PROMISED, "2,Alder,2026-03-02,2026-03-02,-1300,,,", ""),
        (
            "a credit spares a promise while it can",
            PROMISED,
            "2,Alder,2026-03-21,2026-04-20,500,,,\n3,Alder,2026-03-02,2026-03-02,-300,,,",
            "04-18 1000, 04-20 200",
        ),
        (
            "but not a broken one",
            "1,Alder,2026-02-01,2026-03-01,1000,2026-03-20,,\n",
            "2,Alder,2026-03-21,2026-04-20,500,,,\n3,Alder,2026-03-02,2026-03-02,-1000,,,",
            "04-20 500",
        ),
        ("a later invoice is not known", PROMISED, "2,Alder,2026-04-01,2026-04-20,500,,,", "04-18 1000"),
        ("nor is a later payment", "1,Alder,2026-03-21,2026-04-20,500,,2026-04-02,", "", "04-20 500"),
        ("a promise past the last week", "1,Alder,2026-03-21,2026-04-20,500,2026-07-01,,", "", ""),
    ];
    for (case, first, rest, expected) in cases {
        let engine = engine(PUNCTUAL, &[("receivables", &[INVOICES, first, rest].concat())]);
        assert_eq!(dated(&engine, Line::OpenReceivables), expected, "{case}");
    }
}

#[test]
fn a_customer_pays_as_late_as_it_usually_does() {
    let rows = "1,Alder,2026-01-05,2026-02-04,100,,2026-02-14,\n2,Alder,2026-01-06,2026-02-05,100,,2026-02-15,\n\
                3,Alder,2026-01-07,2026-02-06,100,,2026-02-16,\n4,Alder,2026-03-21,2026-04-20,500,,,";
    let engine = engine(PUNCTUAL, &[("receivables", &[INVOICES, rows].concat())]);
    assert_eq!(dated(&engine, Line::OpenReceivables), "04-30 500");
}

#[test]
fn bills_are_paid_when_due_on_business_days() {
    let cases = [
        ("when due", "1,Oak,2026-03-11,2026-04-10,500,,,", "04-10 -500"),
        ("overdue", "1,Oak,2026-01-11,2026-02-10,500,,,", "04-01 -500"),
        ("due today", "1,Oak,2026-03-01,2026-03-31,500,,,", "04-01 -500"),
        ("a Saturday", "1,Oak,2026-03-11,2026-04-11,500,,,", "04-13 -500"),
        ("a weekend, then a holiday", "1,Oak,2026-03-11,2026-05-23,500,,,", "05-26 -500"),
        ("the last day", "1,Oak,2026-03-11,2026-06-30,500,,,", "06-30 -500"),
        ("the day after it", "1,Oak,2026-03-11,2026-07-01,500,,,", ""),
        ("no discount is taken", "1,Oak,2026-03-30,,500,,2/10 net 30,", "04-29 -500"),
        ("the due date wins over terms", "1,Oak,2026-03-30,2026-04-10,500,,net 60,", "04-10 -500"),
        ("on hold", "1,Oak,2026-03-11,2026-04-10,500,,,yes", ""),
        (
            "a credit goes to the oldest",
            "1,Oak,2026-03-11,2026-04-20,500,,,\n2,Oak,2026-03-11,2026-04-10,200,,,\n3,Oak,2026-03-12,2026-05-12,-300,,,",
            "04-20 -400",
        ),
        (
            "usually five days late",
            "1,Oak,2026-01-05,2026-02-04,10,2026-02-09,,\n2,Oak,2026-01-06,2026-02-05,20,2026-02-10,,\n\
             3,Oak,2026-01-07,2026-02-06,30,2026-02-11,,\n4,Oak,2026-03-11,2026-04-10,500,,,",
            "04-15 -500",
        ),
    ];
    for (case, rows, expected) in cases {
        let engine = engine("", &[("payables", &[BILLS, rows].concat())]);
        assert_eq!(dated(&engine, Line::OpenPayables), expected, "{case}");
        assert_eq!(has_finding(&engine, FindingCode::BillsOnHold), case == "on hold", "{case}");
    }
}

#[test]
fn after_a_friday_an_overdue_bill_waits_for_monday() {
    let bills = [BILLS, "1,Oak,2026-01-11,2026-02-10,500,,,"].concat();
    assert_eq!(
        dated(&engine("as_of = 2026-04-03", &[("payables", &bills)]), Line::OpenPayables),
        "04-06 -500"
    );
}

#[test]
fn payments_settle_the_earliest_instalment() {
    let bills = [BILLS, "1,Oak,2026-03-11,2026-05-11,500,,,\n1,Oak,2026-03-11,2026-04-10,500,,,"].concat();
    let payments = "side,invoice,date,amount\npayable,1,2026-03-20,600\npayable,1,2026-04-02,400";
    let engine = engine("", &[("payables", &bills), ("payments", payments)]);
    assert_eq!(dated(&engine, Line::OpenPayables), "05-11 -400");
}

#[test]
fn each_age_follows_its_own_odds() {
    // 60% in the first week, 32% over the next three, 5% over four and 2% over five.
    let current =
        engine("", &[("receivables", &[INVOICES, "1,Alder,2026-03-08,2026-04-07,3000,,,"].concat())]);
    assert_eq!(
        dated(&current, Line::OpenReceivables),
        "04-07 1800, 04-14 320, 04-21 320, 04-28 320, 05-05 37.5, 05-12 37.5, 05-19 37.5, 05-26 37.5, \
         06-02 12, 06-09 12, 06-16 12, 06-23 12, 06-30 12"
    );
    let cases = [
        ("2026-03-18,1000,,,", 950.0),
        ("2026-02-18,1000,,,", 870.0),
        ("2026-01-14,1000,,,", 800.0),
        ("2025-12-17,1000,,,", 400.0),
        ("2026-03-18,1000,,,yes", 800.0),
        ("2026-03-18,1000,2026-03-31,,", 950.0),
    ];
    for (row, expected) in cases {
        let engine = engine("", &[("receivables", &[INVOICES, "1,Alder,2025-11-17,", row].concat())]);
        assert_eq!(total(&engine, Line::OpenReceivables), expected, "{row}");
        assert_eq!(has_finding(&engine, FindingCode::PromiseBroken), row.contains("03-31"), "{row}");
    }
}

#[test]
fn the_default_odds_keep_their_floors_on_every_weekday() {
    let monday: Date = "2026-03-30".parse().unwrap();
    for as_of in monday.through(monday + 6) {
        let rows =
            (as_of - 89).through(as_of + 60).map(|due| format!("{due},Alder,2025-12-01,{due},1000,,,\n"));
        let invoices = INVOICES.to_owned() + &rows.collect::<String>();
        let engine = engine(&format!("as_of = {as_of}"), &[("receivables", &invoices)]);
        let exported = engine.expected_flows();
        let open: Vec<_> = exported.iter().filter(|it| it.line == Line::OpenReceivables).collect();
        assert_eq!(open.len(), 150);
        for invoice in open {
            let due = invoice.origin.as_ref().unwrap().due.unwrap();
            let (by, floor) = if due < as_of { (as_of + 91, 750.0) } else { (due + 30, 900.0) };
            let paid: f64 =
                invoice.flows.iter().filter(|(day, _)| *day <= by).map(|(_, it)| it.to_f64()).sum();
            assert!(paid >= floor, "due {due}, seen from {as_of}: {paid}");
        }
    }
}

#[test]
fn a_hold_that_ends_moves_the_payment_and_not_the_due_date() {
    for (due, hold, paid) in [
        ("2026-02-10", "yes,2026-04-20", "04-20 -500"),
        ("2026-05-11", "yes,2026-04-20", "05-11 -500"),
        ("2026-02-10", "yes,2026-03-31", "04-01 -500"),
        ("2026-02-10", "no,2026-04-20", "04-01 -500"),
        ("2026-02-10", "yes,2026-08-03", ""),
    ] {
        let bills =
            format!("invoice,supplier,issued,due,amount,hold,hold_ends\n1,Oak,2026-01-11,{due},500,{hold}");
        let engine = engine("", &[("payables", &bills)]);
        assert_eq!(dated(&engine, Line::OpenPayables), paid, "{due} {hold}");
        assert_eq!(engine.books.payables.as_ref().unwrap().documents[0].due.to_string(), due);
        assert_eq!(has_finding(&engine, FindingCode::BillsOnHold), paid.is_empty(), "{due} {hold}");
    }
}
