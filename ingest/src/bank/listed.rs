//! Sets the bank's balances against the accounts table. The later of the two is the cash.

use wco_ledger::{Account, Date, Finding, FindingCode, words};
use wco_report::{Choice, Question};

use super::accounts::Downloads;
use super::downloads::{balances, purposes};
use crate::log::Log;
use crate::source::{FRESH_DAYS, plain_words};
use crate::text::{is_same_word, quoted};
use crate::versions::Known;

const ANOTHER: &str = "another account";

/// An account as its statements give it.
pub struct AtBank<'a> {
    pub account: Account,
    pub downloads: &'a mut Downloads,
}

/// A row keeps its minimum, restriction and other details, whichever balance it takes.
pub fn update(
    listed: &mut Vec<Account>,
    mut at_bank: Vec<AtBank<'_>>,
    as_of: Date,
    known: Known<'_>,
    log: &mut Log,
) {
    let mut free: Vec<_> = (0..listed.len()).collect();
    let tests: [fn(&Account, &AtBank<'_>) -> bool; 3] = [is_named, has_shown_its_balance, is_in_its_name];
    for test in tests {
        at_bank.retain_mut(|bank| {
            let fitting: Vec<_> = free
                .iter()
                .copied()
                .filter(|at| may_be(&listed[*at], bank) && test(&listed[*at], bank))
                .collect();
            let [at] = fitting[..] else { return true };
            free.retain(|other| *other != at);
            settle(&mut listed[at], bank, as_of, known, log);
            false
        });
    }
    let is_alone = at_bank.len() == 1;
    for mut bank in at_bank {
        let candidates: Vec<_> = free.iter().copied().filter(|at| may_be(&listed[*at], &bank)).collect();
        let answer = match candidates[..] {
            _ if candidates.is_empty() || !is_fresh(&bank, as_of, known) => {
                if !counts_as_overdraft(&bank.account, known, log) {
                    log.findings.push(not_counted(&bank.account, known));
                    continue;
                }
                None
            }
            [only] if is_alone && listed.len() == 1 && is_of_its_kind(&listed[only], &bank) => {
                Some(listed[only].name.to_lowercase())
            }
            _ => ask(&bank, candidates.iter().map(|at| &listed[*at]), known, log),
        };
        match candidates.into_iter().find(|at| Some(listed[*at].name.to_lowercase()) == answer) {
            Some(at) => {
                free.retain(|other| *other != at);
                settle(&mut listed[at], &mut bank, as_of, known, log);
            }
            None => listed.push(bank.account),
        }
    }
}

fn may_be(row: &Account, bank: &AtBank<'_>) -> bool {
    row.currency == bank.account.currency
        && (row.iban.is_none()
            || !bank.downloads.is_numbered
            || is_named(row, bank)
            || is_in_its_name(row, bank))
}

fn is_named(row: &Account, bank: &AtBank<'_>) -> bool {
    row.iban.iter().chain([&row.name]).any(|name| is_same_word(name, &bank.account.name))
}

fn has_shown_its_balance(row: &Account, bank: &AtBank<'_>) -> bool {
    !row.held.is_zero()
        && bank.downloads.files().flat_map(|it| balances(&it.statement)).any(|it| it == row.held.decimal())
}

/// As `Payroll` is in `payroll account march.csv`, or an account's number in its IBAN.
fn is_in_its_name(row: &Account, bank: &AtBank<'_>) -> bool {
    let [own, others] = [&row.name, &bank.downloads.last().name].map(|it| plain_words(it));
    let number = bank.account.name.replace([' ', '*', '-'], "");
    let is_its_end = |text: &String| {
        bank.downloads.is_numbered && number.len() > 3 && text.replace(' ', "").ends_with(&number)
    };
    (row.iban.is_none() && !own.is_empty() && own.iter().all(|word| others.contains(word)))
        || row.iban.iter().chain([&row.name]).any(is_its_end)
}

fn is_of_its_kind(row: &Account, bank: &AtBank<'_>) -> bool {
    !row.restricted && purposes(&row.name) == purposes(&bank.downloads.last().name)
}

/// A quiet account's last movement may be days before the download that its name dates.
fn is_fresh(bank: &AtBank<'_>, as_of: Date, known: Known<'_>) -> bool {
    let is_near = |day: Date| (day - as_of).abs() <= FRESH_DAYS;
    bank.downloads.balance_day(as_of).is_none_or(is_near)
        || known.source(bank.downloads.last().file).date().is_some_and(is_near)
}

fn settle(row: &mut Account, bank: &mut AtBank<'_>, as_of: Date, known: Known<'_>, log: &mut Log) {
    // So that its movements are known to be this account's.
    if !bank.downloads.is_numbered || !bank.downloads.last().statement.is_of(row) {
        bank.downloads.rename(&row.name);
    }
    if row.held == bank.account.held {
        return;
    }
    let table = known.source(row.origin.file);
    let day = bank.downloads.balance_day(as_of).unwrap_or(as_of);
    let was_true_once = has_shown_its_balance(row, bank);
    let is_bank_later = match table.date() {
        Some(own) => own <= day,
        None => is_fresh(bank, as_of, known) || was_true_once,
    };
    let [listed, stated] = [row.balance, bank.account.balance].map(|it| words::exact_money(it, known.home));
    let used = if is_bank_later {
        "The bank's is used"
    } else {
        "The table's is used, since the statement is older"
    };
    let message = format!(
        "{} gives {listed} for {}, and the bank {stated} on {} ({}). {used}.",
        table.name,
        quoted(&row.name),
        words::date(day),
        known.source(bank.account.origin.file).name
    );
    log.findings.push(match was_true_once && is_bank_later {
        true => Finding::info(FindingCode::BalanceDiffers, message),
        false => Finding::warning(FindingCode::BalanceDiffers, message),
    });
    if is_bank_later {
        *row = Account {
            balance: bank.account.balance,
            held: bank.account.held,
            origin: bank.account.origin,
            ..row.clone()
        };
    }
}

fn ask<'a>(
    bank: &AtBank<'_>,
    rows: impl Iterator<Item = &'a Account>,
    known: Known<'_>,
    log: &mut Log,
) -> Option<String> {
    let choice = |row: &Account| Choice::new(row.name.to_lowercase(), format!("It is {}", quoted(&row.name)));
    let question = Question {
        id: format!("account of statement: {}", bank.account.name.to_lowercase()),
        file: known.source(bank.account.origin.file).file.clone(),
        text: format!(
            "Which row of the accounts table is the statement of {} for?",
            quoted(&bank.account.name)
        ),
        amount: Some(bank.account.balance.abs()),
        choices: rows.map(choice).chain([Choice::new(ANOTHER, "None of them, so add its balance")]).collect(),
    };
    known.answers.ask(question, log).map(str::to_owned)
}

fn not_counted(account: &Account, known: Known<'_>) -> Finding {
    let message = format!(
        "The bank's {} for {} is not counted, since the accounts table does not list it. If it is one of those, put that number in its `iban` column, and if not, add a row.",
        words::exact_money(account.balance, known.home),
        quoted(&account.name)
    );
    Finding::warning(FindingCode::StatementUnused, message)
}

/// Leaving out a balance is cautious, but leaving out an overdraft is not.
fn counts_as_overdraft(account: &Account, known: Known<'_>, log: &mut Log) -> bool {
    const COUNTED: &str = "counted";
    let question = || Question {
        id: format!("overdraft: {}", account.name.to_lowercase()),
        file: known.source(account.origin.file).file.clone(),
        text: format!(
            "{} is overdrawn, and the accounts table does not list it. Does it count against cash?",
            quoted(&account.name)
        ),
        amount: Some(account.balance.abs()),
        choices: vec![
            Choice::new("unused", "No: it is the facility, a loan, or counted already"),
            Choice::new(COUNTED, "Yes, add its balance"),
        ],
    };
    account.balance.is_negative() && known.answers.ask(question(), log) == Some(COUNTED)
}
