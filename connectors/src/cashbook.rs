//! What a system has booked to its bank accounts, and the file in which the books read it.

use rust_decimal::Decimal;
use wco_ledger::Date;

use crate::snapshot::Account;

/// In the account's currency.
pub(crate) struct Cashbook {
    /// Where the system states one, against which the entries are then checked.
    pub opening: Option<Decimal>,
    pub entries: Vec<CashEntry>,
}

pub(crate) struct CashEntry {
    pub date: Date,
    /// Money in is positive.
    pub amount: Decimal,
    /// The other party, and what it was for.
    pub text: String,
}

impl CashEntry {
    pub fn new<'a>(date: Date, amount: Decimal, texts: impl IntoIterator<Item = &'a str>) -> CashEntry {
        let words: Vec<_> = texts.into_iter().flat_map(str::split_whitespace).collect();
        CashEntry { date, amount, text: words.join(" ") }
    }
}

/// As a camt.053, which unlike a CSV names each account and dates its closing balance. Empty with no entry.
pub(crate) fn file(accounts: &[Account], today: Date) -> String {
    let statements: String = accounts.iter().filter_map(|it| statement(it, today)).collect();
    if statements.is_empty() {
        return statements;
    }
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Document xmlns=\"urn:iso:std:iso:20022:tech:xsd:camt.053.001.02\"><BkToCstmrStmt>\n{statements}</BkToCstmrStmt></Document>\n"
    )
}

fn statement(account: &Account, today: Date) -> Option<String> {
    let (book, currency) = (account.cashbook.as_ref()?, account.currency);
    let mut entries: Vec<_> = book.entries.iter().filter(|it| !it.amount.is_zero()).collect();
    entries.sort_by_key(|it| it.date);
    let money = |amount: Decimal| {
        let mark = if amount < Decimal::ZERO { "DBIT" } else { "CRDT" };
        format!("<Amt Ccy=\"{currency}\">{}</Amt><CdtDbtInd>{mark}</CdtDbtInd>", amount.abs().normalize())
    };
    let balance = |code: &str, amount: Decimal, day: Date| {
        format!(
            "<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp>{}<Dt><Dt>{day}</Dt></Dt></Bal>\n",
            money(amount)
        )
    };
    // The text goes as a party's name and never as a reference, so that a bookkeeper's entry proves no transfer.
    let entry = |it: &&CashEntry| {
        let role = if it.amount < Decimal::ZERO { "Cdtr" } else { "Dbtr" };
        format!(
            "<Ntry>{}<Sts>BOOK</Sts><BookgDt><Dt>{}</Dt></BookgDt><NtryDtls><TxDtls><RltdPties><{role}><Nm>{}</Nm></{role}></RltdPties></TxDtls></NtryDtls></Ntry>\n",
            money(it.amount),
            it.date,
            escaped(&it.text)
        )
    };
    let net: Decimal = entries.iter().map(|it| it.amount).sum();
    Some(format!(
        "<Stmt><Acct><Id><Othr><Id>{}</Id></Othr></Id><Ccy>{currency}</Ccy></Acct>\n{}{}{}</Stmt>\n",
        escaped(&account.name),
        balance("OPBD", book.opening.unwrap_or(account.balance - net), entries.first()?.date),
        balance("CLBD", account.balance, today),
        entries.iter().map(entry).collect::<String>()
    ))
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text.replace(char::is_control, " ")).into_owned()
}
