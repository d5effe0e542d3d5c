//! What statements say of cash at the books' date, and whether they can be trusted.

use std::collections::BTreeMap;

use foldhash::HashSet;
use wco_ledger::{Account, Currency, Date, FileId, Finding, FindingCode, Statement, Table, words};

use crate::export::Listed;
use crate::field::Field;
use crate::sheet::Cell;
use crate::text::{is_same_word, quoted};

/// A weekend and a holiday may lie between the last statement and the books' date.
const FRESH_DAYS: i32 = 4;

pub struct Filed {
    pub file: FileId,
    pub name: String,
    pub statement: Statement,
}

pub fn check(file: &str, statement: &Statement) -> Option<Finding> {
    let difference = statement.difference().filter(|it| !it.is_zero())?;
    let message = format!(
        "The statement at {file} line {} does not add up: its closing balance differs by {difference} from its opening balance and entries. Download it again.",
        statement.line
    );
    Some(Finding::warning(FindingCode::StatementUnreconciled, message))
}

/// By account, the oldest first, with each movement once however many files hold it.
pub fn sorted(mut all: Vec<Filed>, home: Currency, findings: &mut Vec<Finding>) -> Vec<Vec<Filed>> {
    let mut unnamed = Vec::new();
    all.sort_by_key(|it| it.statement.last_day());
    let mut accounts = BTreeMap::<_, Vec<Filed>>::new();
    for mut filed in all {
        let it = &mut filed.statement;
        if it.currency.is_empty() {
            it.currency = home.to_string();
        }
        if it.account.is_empty() {
            // A table that names no account continues or overlaps another of the same.
            let running = it.movements.iter().scan(it.opening, |balance, movement| {
                *balance = balance.map(|before| before + movement.amount);
                Some((Some(movement), *balance))
            });
            let own: HashSet<_> = running.collect();
            let is_same = |other: &&Statement| {
                (other.closing.is_some() && other.closing == it.opening)
                    || own.contains(&(other.movements.last(), other.closing))
            };
            let known = accounts
                .values()
                .flatten()
                .map(|other| &other.statement)
                .find(is_same)
                .map(|other| other.account.clone());
            unnamed.extend((known.is_none() && it.closing.is_some()).then(|| quoted(&filed.name)));
            it.account = known.unwrap_or_else(|| {
                filed.name.rsplit_once('.').map_or(filed.name.as_str(), |(stem, _)| stem).to_owned()
            });
        }
        accounts.entry((it.account.replace(' ', ""), it.currency.clone())).or_default().push(filed);
    }
    if !unnamed.is_empty() && accounts.len() > 1 {
        let message = format!(
            "No account is named in {}, so each counts as an account of its own. If two statements are of one account, remove the older.",
            words::list(&unnamed)
        );
        findings.push(Finding::warning(FindingCode::UnnamedAccount, message));
    }
    accounts.into_values().collect()
}

/// One account's, with any movement that an earlier file holds taken out.
pub fn distinct(account: Vec<Filed>) -> Vec<Statement> {
    let mut seen = foldhash::HashMap::default();
    let without_copies = |Filed { file, mut statement, .. }: Filed| {
        let (before, net) = (statement.movements.len(), statement.net());
        statement.movements.retain(|it| *seen.entry(it.clone()).or_insert(file) == file);
        statement.opening = statement.opening.map(|opening| opening + net - statement.net());
        (before == 0 || !statement.movements.is_empty()).then_some(statement)
    };
    let mut statements: Vec<_> = account.into_iter().filter_map(without_copies).collect();
    statements.dedup();
    statements
}

/// A row of the accounts table, from the last statement that had begun by `as_of`.
pub fn row(account: &[Filed], as_of: Date, findings: &mut Vec<Finding>) -> Option<Listed> {
    let mut with_balance = account.iter().filter(|it| it.statement.balance_on(as_of).is_some());
    let found =
        with_balance.clone().rfind(|it| it.statement.first_day() <= Some(as_of)).or(with_balance.next());
    let Filed { file, name, statement } = found.or(account.first())?;
    let (called, balance) = (quoted(&statement.account), statement.balance_on(as_of));
    let Some(balance) = balance.filter(|_| !statement.is_card) else {
        let why = if statement.is_card { "is a card's" } else { "gives no balance" };
        findings.push(Finding::warning(
            FindingCode::StatementUnused,
            format!("The statement of {called} in {name} {why}, so it adds nothing to cash."),
        ));
        return None;
    };
    let nearest = statement
        .first_day()
        .zip(statement.last_day())
        .map(|(first, last)| as_of.clamp(first, last.max(first)));
    if let Some(day) = nearest.filter(|day| (*day - as_of).abs() > FRESH_DAYS) {
        let (day, as_of) = (words::date(day), words::date(as_of));
        findings.push(Finding::warning(FindingCode::DatesDiffer, format!("The balance of {called} in {name} is of {day}, and the books stand at {as_of}. Supply a statement that covers that day.")));
    }
    let cells = [
        (Field::Account, Cell::text(&statement.account)),
        (Field::Iban, Cell::text(&statement.account)),
        (Field::Currency, Cell::text(&statement.currency)),
        (Field::Balance, Cell::number(balance)),
    ];
    Some(Listed::of_row(Table::Accounts, *file, statement.line, cells))
}

/// A table of accounts outranks statements, which then only check it.
pub fn compare(listed: &[Account], from_bank: &Account, home: Currency) -> Option<Finding> {
    let is_same = |it: &&Account| {
        it.currency == from_bank.currency
            && it.iban.iter().chain([&it.name]).any(|name| is_same_word(name, &from_bank.name))
    };
    let (name, balance) = (quoted(&from_bank.name), words::exact_money(from_bank.balance, home));
    match listed.iter().find(is_same) {
        Some(it) if it.balance == from_bank.balance => None,
        Some(it) => Some(Finding::error(
            FindingCode::Unreconciled,
            format!(
                "Unreconciled by {}: the bank gives {balance} for {name}, and the accounts table, which is used, {}.",
                words::exact_money(from_bank.balance - it.balance, home),
                words::exact_money(it.balance, home)
            ),
        )),
        None => Some(Finding::warning(
            FindingCode::StatementUnused,
            format!(
                "The bank's {balance} for {name} is not counted, since cash comes from the accounts table. If it is one of those, put that number in its `iban` column."
            ),
        )),
    }
}
