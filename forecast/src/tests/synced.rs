//! A sync's bank transactions, of which the bank's own statement covers the last days.

use std::sync::Arc;

use wco_ledger::{Date, Line};

use crate::Engine;

#[test]
fn a_payment_that_the_ledger_and_the_bank_word_differently_is_forecast_once() {
    let last: Date = "2026-03-27".parse().unwrap();
    let entry = |weeks: i32| {
        format!(
            "<Ntry><Amt>5123</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>{}</Dt></BookgDt>\
             <NtryDtls><TxDtls><RltdPties><Cdtr><Nm>Weekly wages</Nm></Cdtr></RltdPties></TxDtls></NtryDtls></Ntry>",
            last - 7 * weeks
        )
    };
    let synced = format!(
        "<Document><BkToCstmrStmt><Stmt><Acct><Id><Othr><Id>Main</Id></Othr></Id><Ccy>USD</Ccy></Acct>\
         <Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt>900000</Amt><CdtDbtInd>CRDT</CdtDbtInd>\
         <Dt><Dt>2026-03-31</Dt></Dt></Bal>{}</Stmt></BkToCstmrStmt></Document>",
        (0..30).rev().map(entry).collect::<String>()
    );
    for weeks in [1, 2, 3, 12] {
        let line = |at: i32| format!("{},ADP DEBIT,-5123,{}\n", last - 7 * at, 900_000 + 5123 * at);
        let bank =
            format!("Date,Description,Amount,Balance\n{}", (0..weeks).rev().map(line).collect::<String>());
        let books = wco_ingest::parse_text(&[
            ("company.toml", "name = 'Example Mfg'\ncurrency = 'USD'\nas_of = 2026-03-31"),
            ("accounts.csv", "account,balance\nMain,900000"),
            ("synced-bank-transactions.xml", &synced),
            ("bank.csv", &bank),
        ]);
        let flows = Engine::of(Arc::new(books.unwrap())).expected_flows();
        let paid = flows.iter().filter(|it| it.line == Line::Scheduled).flat_map(|it| &it.flows);
        let paid = paid.filter(|it| it.0 <= last + 94).map(|it| it.1.to_f64());
        assert_eq!(paid.sum::<f64>(), -13.0 * 5123.0, "{weeks} weeks");
    }
}
