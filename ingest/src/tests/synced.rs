//! A sync's bank transactions beside the bank's own statements.

use wco_ledger::Books;

use super::{assert_holds, findings, read};

const MAIN: &[(&str, i32)] =
    &[("03-02", -100), ("03-13", -70), ("03-16", 400), ("03-20", -70), ("03-30", -9)];

/// Each closes at 1,000 on 31 March.
fn booked(account: &str, entries: &[(&str, i32)]) -> String {
    let entry = |(day, amount): &(&str, i32)| {
        let side = if *amount < 0 { "DBIT" } else { "CRDT" };
        format!(
            "<Ntry><Amt>{}</Amt><CdtDbtInd>{side}</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-{day}</Dt></BookgDt></Ntry>",
            amount.abs()
        )
    };
    format!(
        "<Stmt><Acct><Id><Othr><Id>{account}</Id></Othr></Id><Ccy>USD</Ccy></Acct><Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp>\
         <Amt Ccy='USD'>1000</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-03-31</Dt></Dt></Bal>{}</Stmt>",
        entries.iter().map(entry).collect::<String>()
    )
}

fn synced(accounts: &str, more: &str) -> Books {
    let statements = booked("Main", MAIN) + &booked("Wages", &[("03-25", -500)]);
    read(&format!(
        "== accounts.csv\naccount,balance,iban,currency\n{accounts}\n== rates.csv\ndate,currency,rate\n2026-03-31,EUR,1.1\n\
         == synced-bank-transactions.xml\n<Document><BkToCstmrStmt>{statements}</BkToCstmrStmt></Document>\n{more}"
    ))
    .unwrap()
}

fn at_bank(rows: &str) -> String {
    format!("== bank.csv\nAccount number:,7701\nDate,Description,Amount,Balance\n{rows}\n")
}

/// By account and day. The bank's own lines have a text.
fn moved(books: &Books) -> String {
    let mut all = Vec::new();
    for statement in &books.statements {
        let account = &books.account_of(statement).unwrap().name;
        all.extend(statement.movements.iter().map(|it| {
            format!("{account} {} {} {}", it.date.day(), it.amount.normalize(), it.text).trim().to_owned()
        }));
    }
    all.join(", ")
}

#[test]
fn the_bank_displaces_only_its_own_account_and_days_and_nothing_counts_twice() {
    let numbered = "Main,1000,7701,\nWages,1000,,";
    let cases = [
        // What was booked on the 13th cleared on the 16th.
        (
            numbered,
            "2026-03-16,Cheque,-70,679\n2026-03-17,Alder,400,1079\n2026-03-23,Cheque,-70,1009\n2026-03-31,Fee,-9,1000",
            "Main 2 -100, Main 16 -70 Cheque, Main 17 400 Alder, Main 23 -70 Cheque, Main 31 -9 Fee, Wages 25 -500",
        ),
        // The same amount a week before is another payment.
        (
            numbered,
            "2026-03-20,Cheque,-70,1009\n2026-03-24,Fee,-1,1008",
            "Main 2 -100, Main 13 -70, Main 16 400, Main 20 -70 Cheque, Main 24 -1 Fee, Main 30 -9, Wages 25 -500",
        ),
        // Only its balance says whose it is.
        (
            "Main,1000,,\nWages,1000,88,",
            "2026-03-31,Fee,-9,1000",
            "Main 2 -100, Main 13 -70, Main 16 400, Main 20 -70, Main 31 -9 Fee, Wages 25 -500",
        ),
    ];
    for (accounts, rows, expected) in cases {
        let books = synced(accounts, &at_bank(rows));
        assert_eq!(moved(&books), expected);
        assert!(books.statements.iter().all(|it| it.difference().is_none_or(|it| it.is_zero())), "{rows}");
        let slots = books.slots.iter().filter(|it| it.account.is_some());
        assert_eq!(slots.map(|it| it.rows).sum::<usize>(), expected.split(", ").count());
    }
}

#[test]
fn earlier_synced_transactions_take_the_name_that_the_bank_gives_their_account() {
    let accounts = "Main,1000,7701,\nWages,1000,,";
    let now = synced(accounts, &at_bank("2026-03-31,Fee,-9,1000"));
    let names = Vec::from_iter(
        now.joinable_statements(&synced(accounts, "").statements).into_iter().map(|it| it.account),
    );
    assert_eq!(names, ["7701", "Wages"]);
}

#[test]
fn a_foreign_account_that_the_sync_does_not_show_is_named() {
    let accounts = "Main,1000,,\nWages,1000,,";
    assert_holds(&findings(&synced(accounts, "")), &[]);
    assert_holds(
        &findings(&synced(&format!("{accounts}\nEuro,50,,EUR"), "")),
        &["no transactions of `Euro`"],
    );
}

#[test]
fn a_payment_that_is_not_posted_yet_takes_the_ledgers_text_for_those_like_it() {
    let entries = booked("Main", &[("03-02", -70), ("03-09", -70)])
        .replace("</Ntry>", "<AddtlNtryInf>Wages</AddtlNtryInf></Ntry>");
    let rows = "2026-03-09,ACME PAY 09,-70,1446\n2026-03-16,ACME PAY 16,-72,1374\n2026-03-23,ACME PAY 23,-300,1074\n\
                2026-03-31,Cheque,-74,1000";
    let books = read(&format!(
        "== accounts.csv\naccount,balance,iban\nMain,1000,7701\n== synced-bank-transactions.xml\n\
         <Document><BkToCstmrStmt>{entries}</BkToCstmrStmt></Document>\n{}",
        at_bank(rows)
    ));
    assert_eq!(
        moved(&books.unwrap()),
        "Main 2 -70 Wages, Main 9 -70 Wages, Main 16 -72 Wages, Main 23 -300 ACME PAY 23, Main 31 -74 Cheque"
    );
}
