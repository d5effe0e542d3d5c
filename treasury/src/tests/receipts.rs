use rust_decimal::Decimal;
use wco_ledger::SourceFile;
use wco_report::treasury::{NewTransfer, TransferId, TransferState};

use super::{Office, cash, order};
use crate::Error;

/// Of 1 April, with an entry for each amount and reference. `slip` is added to its closing balance.
fn mt940(account: &str, entries: &[(i64, &str)], slip: i64) -> String {
    let line = |(amount, reference): &(i64, &str)| {
        let (mark, reference) = match reference.strip_prefix("return ") {
            Some(reference) => (if *amount < 0 { "RC" } else { "RD" }, reference),
            None => (if *amount < 0 { "D" } else { "C" }, *reference),
        };
        format!(":61:260401{mark}{},00NTRF{reference}\n", amount.abs())
    };
    let closing = 1_000_000 + slip + entries.iter().map(|it| it.0).sum::<i64>();
    let lines: String = entries.iter().map(line).collect();
    format!(
        ":20:S\n:25:{account}\n:28C:1\n:60F:C260331USD1000000,00\n{lines}:62F:C260401USD{closing},00\n-\n"
    )
}

fn camt(account: &str, status: &str, side: &str) -> String {
    let balance = |code, amount| {
        format!(
            "<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp><Amt Ccy='USD'>{amount}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-04-01</Dt></Dt></Bal>"
        )
    };
    let closing = match (status, side) {
        ("BOOK", "DBIT") => 100,
        ("BOOK", _) => 1100,
        _ => 600,
    };
    format!(
        "<Document xmlns='urn:iso:std:iso:20022:tech:xsd:camt.053.001.02'><BkToCstmrStmt><Stmt><Acct><Id><Othr><Id>{account}</Id></Othr></Id></Acct>{}{}\
         <Ntry><Amt Ccy='USD'>500</Amt><CdtDbtInd>{side}</CdtDbtInd><Sts>{status}</Sts><BookgDt><Dt>2026-04-01</Dt></BookgDt>\
         <NtryDtls><TxDtls><Refs><EndToEndId>ID</EndToEndId></Refs></TxDtls></NtryDtls></Ntry></Stmt></BkToCstmrStmt></Document>",
        balance("OPBD", 600),
        balance("CLBD", closing)
    )
}

fn pain002(group: &str, payment: &str, reason: &str) -> String {
    let own = format!(
        "<OrgnlPmtInfAndSts><OrgnlPmtInfId>ID</OrgnlPmtInfId><TxInfAndSts><OrgnlEndToEndId>ID</OrgnlEndToEndId>\
         <TxSts>{payment}</TxSts><StsRsnInf><Rsn><Cd>{reason}</Cd></Rsn></StsRsnInf></TxInfAndSts></OrgnlPmtInfAndSts>"
    );
    format!(
        "<Document xmlns='urn:iso:std:iso:20022:tech:xsd:pain.002.001.10'><CstmrPmtStsRpt><OrgnlGrpInfAndSts><OrgnlMsgId>ID</OrgnlMsgId>\
         <GrpSts>{group}</GrpSts></OrgnlGrpInfAndSts>{}</CstmrPmtStsRpt></Document>",
        if payment.is_empty() { "" } else { &own }
    )
}

/// `ID` in the text stands for the transfer's.
fn import(office: &mut Office, id: &TransferId, text: &str) {
    let file = SourceFile { name: "bank.txt".to_owned(), bytes: text.replace("ID", &id.0).into_bytes() };
    let read = wco_ingest::bank_file(&file).unwrap();
    office.by("analyst", |it, _| it.import(&file.name, &file.bytes, &read)).unwrap();
}

#[test]
fn only_statements_of_both_accounts_make_a_sweep_done() {
    use TransferState::{Done, Exception, Issued, Rejected, Returned};
    let [debit, credit] = [mt940("1001", &[(-500, "ID")], 0), mt940("1002", &[(500, "ID")], 0)];
    let stray = mt940("1003", &[(-500, "ID")], 0);
    let cases: [(&[&str], TransferState, &str); 25] = [
        (
            &[&mt940("1001", &[(-500, "ID"), (-500, "ID"), (500, "return ID")], 0), &credit],
            Done,
            "shows it twice",
        ),
        (&[&debit.replace(":61:26", ":61:24"), &credit], Issued, "of Operating"),
        (&[&pain002("RJCT", "", ""), &pain002("ACSC", "", "")], Rejected, "It may have been paid"),
        (&[&debit], Issued, "a statement of Payroll."),
        (&[&debit, &debit, &debit], Issued, "a statement of Payroll."),
        (&[&credit, &debit], Done, "Booked on 1 Apr 2026."),
        (&[&camt("1001", "BOOK", "DBIT"), &camt("1002", "BOOK", "CRDT")], Done, "Booked"),
        (&[&debit, &camt("1002", "PDNG", "CRDT")], Issued, "of Payroll"),
        (&[&debit, &mt940("1002", &[(500, "ID")], 1)], Issued, "of Payroll"),
        (&[&debit, &mt940("1002", &[(499, "ID")], 0)], Issued, "of Payroll"),
        (&[&debit, &mt940("1003", &[(500, "ID")], 0)], Exception, "on account 1003 and not Payroll"),
        (&[&stray, &credit], Exception, "A debit of 500.00 on 1 Apr 2026 quotes it, but on account 1003"),
        (&[&stray, &debit, &credit], Done, "on account 1003 and not Operating"),
        (&[&mt940("****1001", &[(-500, "ID")], 0)], Issued, "a statement of Payroll."),
        (&[&mt940("****1003", &[(-500, "ID")], 0)], Exception, "on account ****1003"),
        (&[&mt940("****01", &[(-500, "ID")], 0)], Exception, "on account ****01"),
        (&[&mt940("1003", &[(-5, "ID")], 0)], Issued, "of Operating and Payroll"),
        (&[&debit, &mt940("1002", &[(500, "NONREF")], 0)], Issued, "of Payroll"),
        (&[&mt940("1001", &[(-500, "ID"), (-500, "ID")], 0), &credit], Done, "shows it twice"),
        (&[&debit, &credit, &mt940("1001", &[(500, "return ID")], 0)], Returned, "It came back"),
        (&[&pain002("ACCP", "ACCC", "NARR"), &pain002("ACTC", "", "")], Issued, "The bank reports ACCC."),
        (&[&pain002("ACTC", "RJCT", "AC04"), &pain002("ACSP", "", "")], Rejected, "RJCT AC04"),
        (&[&pain002("RJCT", "RJCT", "DUPL")], Issued, "may have been paid"),
        (&[&pain002("ZZZZ", "", "")], Issued, "no acceptance"),
        (&[&pain002("RJCT", "", ""), &debit, &credit], Done, "Booked"),
    ];
    for (at, (files, state, words)) in cases.into_iter().enumerate() {
        let mut office = Office::plain(&[]);
        let (id, _) = office.send(&order("Operating", "Payroll", "500"));
        files.iter().for_each(|text| import(&mut office, &id, text));
        let it = office.desk.transfer(&id).unwrap();
        assert!(
            it.state == state && it.progress().contains(words),
            "case {at}: {:?}, {}",
            it.state,
            it.progress()
        );
    }
}

#[test]
fn an_entry_with_no_reference_proves_one_transfer_once_a_person_says_so() {
    let mut office = Office::plain(&[]);
    let [one, other] = ["Bill 1", "Bill 2"].map(|it| {
        office.send(&NewTransfer { reason: it.into(), ..order("Operating", "Cedar Steel", "500") }).0
    });
    import(&mut office, &one, &mt940("1001", &[(-500, "NONREF")], 0));
    let entry = office.desk.transfer(&one).unwrap().suggestions[0].entry.clone();
    assert!(matches!(office.by("analyst", |it, _| it.confirm(&one, &entry)), Err(Error::Forbidden(_))));
    assert_eq!(office.by("approver", |it, _| it.confirm(&one, &entry)).unwrap().state, TransferState::Done);
    assert!(matches!(office.by("approver", |it, _| it.confirm(&other, &entry)), Err(Error::Conflict(_))));
}

#[test]
fn an_entry_that_is_confirmed_with_another_amount_is_an_exception() {
    for (booked, state, words) in [
        (-1100, TransferState::Exception, "Operating shows $1,100.00, where $11,000.00 was ordered."),
        (-11001, TransferState::Exception, "Operating shows $11,001.00"),
        (-11025, TransferState::Done, "Booked"),
    ] {
        let mut office =
            Office::new(cash(super::TWO_ACCOUNTS, "", ""), &[], "[costs]\nother_bank = { fee = 25 }");
        let (id, _) = office.send(&order("Operating", "Cedar Steel", "11000"));
        import(&mut office, &id, &mt940("1001", &[(booked, "ID")], 0));
        let entry = office.desk.transfer(&id).unwrap().suggestions[0].entry.clone();
        let it = office.by("approver", |it, _| it.confirm(&id, &entry)).unwrap();
        assert!(it.state == state && it.progress().starts_with(words), "{:?}: {}", it.state, it.progress());
    }
}

fn confirm(office: &mut Office, id: &TransferId, account: &str, amount: i64) -> TransferState {
    import(office, id, &mt940(account, &[(amount, "ID")], 0));
    let entry = office.desk.transfer(id).unwrap().suggestions[0].entry.clone();
    office.by("approver", |it, _| it.confirm(id, &entry)).unwrap().state
}

#[test]
fn another_amount_is_closed_by_a_journal_of_what_moved_and_only_that_is_lent() {
    let accounts = "Operating,Elm,North,USD,50000,,1001,\nPayroll,Elm,South,USD,0,,1002,";
    let mut office = Office::new(cash(accounts, "", ""), &[], "[costs]\nintercompany_rate = 0.05");
    let (id, _) = office.send(&order("Operating", "Payroll", "11000"));
    let post =
        |office: &mut Office, reference| office.by("analyst", |it, _| it.post(&id, reference)).unwrap();
    post(&mut office, "JE-1");
    assert_eq!(confirm(&mut office, &id, "1001", -1100), TransferState::Exception);
    assert_eq!(post(&mut office, "JE-2").state, TransferState::Exception);
    assert_eq!(confirm(&mut office, &id, "1002", 1100), TransferState::Exception);
    let closed = post(&mut office, "JE-2");
    assert_eq!(closed.state, TransferState::Done);
    assert!(["shows $1,100.00", "posted as JE-1"].iter().all(|it| closed.progress().contains(it)));
    let loans = office.by("viewer", |it, _| Ok(it.state())).unwrap().loans;
    assert_eq!(loans[0].principal.to_f64(), 1100.0);
}

#[test]
fn no_more_is_expected_to_arrive_than_the_bank_has_sent() {
    let mut office = Office::new(cash(super::TWO_ACCOUNTS, "Rent,-16000,2026-04-08,,Payroll", ""), &[], "");
    let (id, _) = office.send(&order("Operating", "Payroll", "11000"));
    assert!(office.plan(30).proposals.is_empty());
    confirm(&mut office, &id, "1001", -1100);
    assert_eq!(Vec::from_iter(office.plan(30).proposals.iter().map(|it| it.amount.to_f64())), [9900.0]);
}

#[test]
fn a_return_reopens_the_need_under_a_new_id() {
    let mut office = Office::new(cash(super::TWO_ACCOUNTS, "Rent,-5500,2026-04-01,,Payroll", ""), &[], "");
    let id = office.by("analyst", |it, cash| it.propose_steps(cash, 30, &[])).unwrap().remove(0).proposal.id;
    office.approve("approver", &id).and_then(|_| office.issue(&id)).unwrap();
    assert!(office.plan(30).proposals.is_empty());
    import(&mut office, &id, &mt940("1001", &[(-500, "ID"), (500, "return ID")], 0));
    let again = office.plan(30).proposals.remove(0);
    assert!(again.id != id && again.amount.decimal() == Decimal::from(500) && office.issue(&id).is_err());
}

#[test]
fn only_the_bank_can_cancel_what_it_has_reported_on() {
    let mut office = Office::plain(&[]);
    let (id, _) = office.send(&order("Operating", "Payroll", "500"));
    import(&mut office, &id, &pain002("ACSC", "", ""));
    assert!(matches!(office.by("approver", |it, _| it.cancel(&id, "Never sent")), Err(Error::Conflict(_))));
}

#[test]
fn a_journal_is_posted_once_with_the_ledger_s_own_reference() {
    let mut office = Office::plain(&[]);
    let (id, _) = office.send(&order("Operating", "Payroll", "500"));
    for (reference, is_taken) in
        [(&*id.0, false), (" ", false), ("JE-1", true), ("JE-1", true), ("JE-2", false)]
    {
        assert_eq!(office.by("analyst", |it, _| it.post(&id, reference)).is_ok(), is_taken, "{reference}");
    }
    assert_eq!(office.state(&id), TransferState::Issued);
}

#[test]
fn a_loan_that_is_done_earns_its_interest() {
    let accounts = "Operating,Elm,North,USD,50000,,1001,\nPayroll,Elm,South,USD,0,,1002,";
    let mut office = Office::new(cash(accounts, "", ""), &[], "[costs]\nintercompany_rate = 0.05");
    let (id, _) = office.send(&order("Operating", "Payroll", "36000"));
    import(&mut office, &id, &(mt940("1001", &[(-36000, "ID")], 0) + &mt940("1002", &[(36000, "ID")], 0)));
    office.wait(240);
    let loan = office.by("viewer", |it, _| Ok(it.state())).unwrap().loans.remove(0);
    assert_eq!(
        format!("{} {} {} {}", loan.lender, loan.borrower, loan.principal, loan.interest),
        "North South 36000.00 50.00"
    );
}
