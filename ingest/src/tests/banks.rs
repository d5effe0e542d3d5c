//! Statements. Each fixture opens at 1,000, takes in 200 on 30 March and pays 50 on 1 April.

use super::exports::inspected;
use super::{assert_holds, assert_refused, findings, read};

const CAMT: &str = r#"<?xml version="1.0"?><d:Document xmlns:d="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><d:BkToCstmrStmt><Stmt>
<Acct><Id><IBAN>77</IBAN></Id></Acct>
<Bal><Tp><CdOrPrtry><Cd>PRCD</Cd></CdOrPrtry></Tp><CdtLine><Amt>9</Amt></CdtLine><Amt Ccy="USD">1000</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>
<Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="USD">1150.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-04-01</Dt></Dt></Bal>
<Ntry><Amt>200</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts><BookgDt><DtTm>2026-03-30T09:00:00</DtTm></BookgDt>
<NtryDtls><TxDtls><RltdPties><Dbtr><Pty><Nm>Alder &amp; Co</Nm></Pty></Dbtr></RltdPties></TxDtls></NtryDtls></Ntry>
<Ntry><Amt>50</Amt><CdtDbtInd>DBIT</CdtDbtInd><RvslInd>true</RvslInd><Sts>BOOK</Sts><BookgDt><Dt>2026-04-01</Dt></BookgDt></Ntry>
<Ntry><Amt>7</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>PDNG</Cd></Sts></Ntry>
</Stmt></d:BkToCstmrStmt></d:Document>"#;
const MT940: &str = "{1:F01BANKUS33}{2:O940}{4:\n:20:S1\n:25:77\n:28C:1/1\n:60F:C260327USD1000,\n:61:2603310330CR200,NTRFNONREF\n\
    :86:Alder\n & Co\n:61:260401RC50,00NTRFR9//B2\n:62F:C260401USD1150,\n-}";
const BAI2: &str = "01,B,C,260401,0200,1,,,2/\n02,C,B,1,260330,,USD,2/\n03,77,,010,100000,,/\n88,015,120000,,/\n\
    16,195,20000,D,2,0,10000,1,10000,B1,,Alder & Co\n16,890,,,,,A notice\n49,0,4/\n98,0,1,6/\n02,C,B,1,260401,,USD,2/\n\
    03,77,,010,120000,,,015,115000,,/\n16,495,5000,V,260401,,B2,R9,/\n49,0,3/\n98,0,1,5/\n99,0,2,13/";
const OFX: &str = "OFXHEADER:100\n\n<OFX><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>77</BANKACCTFROM><BANKTRANLIST>\n\
    <STMTTRN><DTPOSTED>20260330120000.000[-5:EST]<MEMO><TRNAMT>200,00<NAME>Alder & Co</STMTTRN>\n\
    <STMTTRN><DTPOSTED>20260401<TRNAMT>-50</STMTTRN></BANKTRANLIST><LEDGERBAL><BALAMT>1150<DTASOF>20260401</LEDGERBAL></STMTRS></OFX>";
const TABLE: &str = "Account number;Date;Description;Amount;D/C;Balance\n77;30.03.2026;Alder & Co;200,00;C;1.200,00\n77;01.04.2026;;50,00;D;1.150,00";

const LIST: &str = "Date,Description,Amount,Balance\n2026-03-31,";

pub const FILES: [&str; 5] = [CAMT, MT940, BAI2, OFX, TABLE];

#[test]
fn every_format_gives_the_same_cash_and_movements_however_often_it_is_given() {
    for text in FILES {
        for fixture in [format!("== download\n{text}"), format!("== a.txt\n{text}== b.txt\n{text}\n")] {
            let books = read(&fixture).expect(text);
            let movements = books.statements.iter().flat_map(|it| &it.movements);
            let movements: Vec<_> =
                movements.map(|it| format!("{} {} {}", it.date, it.amount.normalize(), it.text)).collect();
            assert_eq!(movements, ["2026-03-30 200 Alder & Co", "2026-04-01 -50 "], "{text}");
            assert_eq!(
                (books.opening_cash().unwrap().to_string(), findings(&books)),
                ("1200.00".into(), String::new()),
                "{text}"
            );
        }
    }
}

#[test]
fn a_statement_is_checked_apart_from_being_read() {
    let short = MT940.replace("USD1150,", "USD1140,");
    assert_eq!(inspected("a", short.as_bytes()).statements[0].reconciles, Some(false));
    assert_eq!(
        inspected("a", BAI2.replace("USD", "JPY").as_bytes()).statements[0].closing.as_deref(),
        Some("120000.00")
    );
    for (fixture, cash, words) in [
        (format!("== a\n{short}"), Some("1190.00"), &["statement_unreconciled", "a line 2", "by -10"][..]),
        (
            format!(
                "== a\n{}",
                MT940.replace("2604", "2602").replace("2603", "2601").replace("0330", "0130")
            ),
            Some("1150.00"),
            &["is of 1 Feb 2026"],
        ),
        (format!("== a\n{LIST}Fee,-10,900\n== b\n{LIST}Fee,-10,5000"), Some("5900.00"), &["unnamed_account"]),
        (format!("== a\nAccount number:,111\n{LIST}Fee,-10,900\n== b\nAccount number:,222\n{LIST}Fee,-10,900"), Some("1800.00"), &[]),
        (format!("== a\nCredit card statement\n{LIST}Fuel,50,550"), None, &["is a card's"]),
        ("== a\nDate,Type,Amount,Status,Balance\n2026-03-30,Debit,9,,900\n2026-03-31,Debit,50,,850\n2026-03-31,Debit,5,Pending,845".into(), Some("850.00"), &[]),
        (format!("== a\n{}", OFX.replace("STMTRS", "CCSTMTRS")), None, &["is a card's"]),
        (
            format!("== a\n{OFX}== accounts.csv\naccount,balance,iban\nMain,1210,77"),
            Some("1200.00"),
            &["balance_differs", "$1,210.00", "The bank's is used"],
        ),
        (
            format!("== a\n{OFX}== accounts.csv\naccount,balance,iban\nMain,1200,88"),
            Some("1200.00"),
            &["is not counted", "`iban`"],
        ),
    ] {
        let books = read(&fixture).expect(&fixture);
        assert_eq!(books.opening_cash().map(|it| it.to_string()).as_deref(), cash);
        assert_holds(&findings(&books), words);
    }
}

#[test]
fn a_damaged_statement_is_refused_with_its_line() {
    for (text, words) in [
        (CAMT[..600].to_owned(), &["a line", "camt.053"][..]),
        (format!("<BkToCstmrStmt>{}", "<a>".repeat(100_000)), &["limit of 64 levels"]),
        (MT940.replace(":62F:", ":99:"), &["a line 2", "cut short"]),
        (MT940.replace("RC50", "X50"), &["a line 9", "is not an entry"]),
        (BAI2.replace("99,0,2,13/", ""), &["cut short"]),
        (TABLE.replace("200,00;C", ";C"), &["a line 2, column Amount", "is empty"]),
        (OFX.replace("-50", "$50"), &["a line 5", "`$50`"]),
    ] {
        assert_refused(&format!("== a\n{text}"), words);
    }
}

#[test]
fn an_overdraft_that_the_accounts_table_lacks_is_asked_about() {
    let files = "== accounts.csv\naccount,balance,iban\nMain,200,55\n\
                 == a.csv\nAccount number:,7701\nDate,Description,Amount,Balance\n2026-03-31,Fee,-1,-300\n";
    assert_refused(files, &["`7701` is overdrawn", "300.00 is at stake"]);
    for (answer, cash) in [("counted", "-100.00"), ("unused", "200.00")] {
        let books = read(&format!("{files}== answers.toml\n'overdraft: 7701' = '{answer}'")).unwrap();
        assert_eq!(books.opening_cash().unwrap().to_string(), cash);
    }
}
