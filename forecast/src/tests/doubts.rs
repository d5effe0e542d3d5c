//! No all-clear where something that is left out, or taken as written, could hide a shortfall.

use super::engine;

#[test]
fn a_doubt_stands_only_if_it_could_take_cash_under_the_minimum() {
    let bills =
        |row| ("payables", format!("invoice,supplier,issued,due,amount,hold\n1,Oak,2026-03-10,{row}"));
    let invoices =
        |rows| ("receivables", format!("invoice,customer,issued,due,amount,paid_on,status\n{rows}"));
    // The company has 1,000, and its minimum is 100.
    let cases = [
        (bills("2026-04-09,901,yes"), "$901 of bills on hold"),
        (bills("2026-04-09,900,yes"), ""),
        (bills("2026-08-09,901,yes"), ""),
        (invoices("1,Elm,2026-03-10,,9,"), "when customers pay"),
        (invoices("1,Elm,2026-03-10,,9,\n2,Elm,2026-03-10,2026-03-10,8,"), ""),
        (invoices("1,Elm,2026-03-10,2026-04-09,9,,Part paid"), "Part-paid"),
        (invoices("1,Elm,2026-03-10,,9,\n2,Elm,2026-01-10,,8,2026-02-20"), ""),
        (("creditors", "a,b\nc,d".to_owned()), "no payables"),
    ];
    for ((table, rows), expected) in cases {
        let tables = [("accounts", "account,balance\nMain,1000"), (table, rows.as_str())];
        let forecast = engine("minimum_cash = 100\nschedule_is_complete = true", &tables).forecast();
        assert!(forecast.doubts.concat().contains(expected), "{rows}: {:?}", forecast.doubts);
        assert_eq!(forecast.may_flatter(), !expected.is_empty(), "{rows}");
    }
}

#[test]
fn a_held_bill_is_a_doubt_beside_a_shortfall_too() {
    let bill = ("payables", "invoice,supplier,issued,due,amount,hold\n1,Oak,2026-03-10,2026-04-09,500,yes");
    // The minimum, and then the count of doubts. Cash is 1,000, and the rent and the bill would leave it at 200.
    for (minimum, expected) in [(200, 0), (201, 1), (2_000, 1)] {
        let tables = [
            ("accounts", "account,balance\nMain,1000"),
            bill,
            ("schedule", "date,name,amount\n2026-04-01,Rent,-300"),
        ];
        let forecast =
            engine(&format!("minimum_cash = {minimum}\nschedule_is_complete = true"), &tables).forecast();
        assert_eq!(
            (forecast.doubts.len(), forecast.chance().is_some()),
            (expected, expected == 0),
            "{minimum}"
        );
    }
}

#[test]
fn what_fell_due_after_the_statements_end_is_still_to_come() {
    let schedule = (
        "schedule",
        "date,name,amount,repeat\n2026-03-26,New press,-300,\n2026-03-27,Rent,-20,yearly\n2026-03-27,Grant,5,",
    );
    for (last_day, expected, doubts) in [("24", -320.0, 0), ("30", -300.0, 0), ("20", 0.0, 1)] {
        let statement = format!(
            "Date,Description,Amount,Balance\n2026-03-02,Fee,-1,1000\n2026-03-{last_day},Other,-7,993"
        );
        let engine = engine("", &[schedule, ("bank", &statement)]);
        let found = (super::total(&engine, wco_ledger::Line::Scheduled), engine.forecast().doubts.len());
        assert_eq!(found, (expected, doubts), "{last_day}");
    }
}

#[test]
fn a_typed_payment_that_the_statement_does_not_show_is_still_to_come() {
    let statement = |row| {
        format!("Date,Description,Amount,Balance\n2026-03-02,Fee,-1,1000\n{row}\n2026-03-31,Charge,0.50,500")
    };
    let cases = [
        ("2026-03-25,New press,-300", statement("2026-03-25,Other,-500.50,499.50"), -300.0),
        ("2026-03-25,New press,-500.50", statement("2026-03-25,Other,-500.50,499.50"), 0.0),
        ("2026-02-25,New press,-300", statement("2026-03-25,Other,-500.50,499.50"), 0.0),
        ("2026-03-25,Grant,300", statement("2026-03-25,Other,-500.50,499.50"), 0.0),
    ];
    for (row, statement, expected) in cases {
        let engine = engine("", &[("schedule", &format!("date,name,amount\n{row}")), ("bank", &statement)]);
        assert_eq!(super::total(&engine, wco_ledger::Line::Scheduled), expected, "{row}");
    }
}

#[test]
fn a_foreign_account_that_a_sync_does_not_show_is_a_doubt() {
    let synced = "<Document><BkToCstmrStmt><Stmt><Acct><Id><Othr><Id>Main</Id></Othr></Id><Ccy>USD</Ccy></Acct>\
                  <Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy='USD'>1000</Amt><CdtDbtInd>CRDT</CdtDbtInd>\
                  <Dt><Dt>2026-03-31</Dt></Dt></Bal></Stmt></BkToCstmrStmt></Document>";
    for (more, doubts) in [("", 0), ("Euro,50,EUR", 1)] {
        let books = wco_ingest::parse_text(&[
            ("accounts.csv", &format!("account,balance,currency\nMain,1000,\n{more}")),
            ("rates.csv", "date,currency,rate\n2026-03-31,EUR,1.1"),
            ("synced-bank-transactions.xml", synced),
        ]);
        assert_eq!(crate::Engine::of(books.unwrap().into()).forecast().doubts.len(), doubts, "{more}");
    }
}
