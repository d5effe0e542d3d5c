//! One account's statements: what they say of cash at the books' date, and whether they can be trusted.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use wco_ledger::{Date, FileId, Finding, FindingCode, Statement, Table, words};

use super::downloads::{balances, opening};
use crate::export::Listed;
use crate::field::Field;
use crate::sheet::Cell;
use crate::source::FRESH_DAYS;
use crate::text::quoted;

/// With no balances to show it, this many days without a movement between two downloads is a gap.
const QUIET_DAYS: i32 = 7;

pub struct Filed {
    pub file: FileId,
    pub name: String,
    pub statement: Statement,
}

pub struct Downloads {
    /// The oldest first, and never none.
    pub(super) all: Vec<Filed>,
    /// Some file gives the account's number.
    pub is_numbered: bool,
}

pub fn check(file: &str, statement: &Statement) -> Option<Finding> {
    let difference = statement.difference().filter(|it| !it.is_zero())?;
    let message = format!(
        "The statement at {file} line {} does not add up: its closing balance differs by {difference} from its opening balance and entries. Download it again.",
        statement.line
    );
    Some(Finding::warning(FindingCode::StatementUnreconciled, message))
}

/// Whether both end on one day, and `one` goes on from where `other` closes.
fn ends_later_that_day(one: &Statement, other: &Statement) -> bool {
    let day = one.last_day();
    let count = |it: &Statement| it.movements.iter().filter(|movement| Some(movement.date) == day).count();
    let passes = |own: &Statement, others: &Statement| balances(own).any(|it| Some(it) == others.closing);
    day == other.last_day() && passes(one, other) && (!passes(other, one) || count(one) > count(other))
}

impl Downloads {
    pub(super) fn of(all: Vec<Filed>) -> Option<Downloads> {
        let mut account = Downloads { is_numbered: !all.first()?.statement.account.trim().is_empty(), all };
        account.sort();
        Some(account)
    }

    pub(super) fn join(&mut self, other: Downloads) {
        self.is_numbered |= other.is_numbered;
        self.all.extend(other.all);
        self.sort();
    }

    fn sort(&mut self) {
        self.all.sort_by_cached_key(|it| it.statement.last_day());
        for at in 1..self.all.len() {
            let [before, after] = [&self.all[at - 1], &self.all[at]];
            if before.file != after.file && ends_later_that_day(&before.statement, &after.statement) {
                self.all.swap(at - 1, at);
            }
        }
    }

    /// The days that each statement covers.
    pub(super) fn periods(&self) -> Vec<RangeInclusive<Date>> {
        self.all.iter().filter_map(|it| Some(it.statement.first_day()?..=it.statement.last_day()?)).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &Filed> {
        self.all.iter()
    }

    pub fn first(&self) -> &Filed {
        &self.all[0]
    }

    pub fn last(&self) -> &Filed {
        &self.all[self.all.len() - 1]
    }

    pub fn first_day(&self) -> Option<Date> {
        self.all.iter().filter_map(|it| it.statement.first_day()).min()
    }

    pub fn last_day(&self) -> Option<Date> {
        self.last().statement.last_day()
    }

    pub fn name(&self) -> &str {
        &self.last().statement.account
    }

    pub fn rename(&mut self, name: &str) {
        self.all.iter_mut().for_each(|it| name.clone_into(&mut it.statement.account));
    }

    /// The last with a balance that had begun by that day.
    pub fn statement_at(&self, day: Date) -> Option<&Filed> {
        let mut with_balance = self.all.iter().filter(|it| it.statement.balance_on(day).is_some());
        with_balance.clone().rfind(|it| it.statement.first_day() <= Some(day)).or(with_balance.next())
    }

    /// The day nearest to `as_of` for which it has a balance.
    pub fn balance_day(&self, as_of: Date) -> Option<Date> {
        let statement = &self.statement_at(as_of)?.statement;
        let first = statement.first_day()?;
        Some(as_of.clamp(first, statement.last_day()?.max(first)))
    }

    /// A row of the accounts table.
    pub fn row(&self, as_of: Date, findings: &mut Vec<Finding>) -> Option<Listed> {
        let Filed { file, name, statement } = self.statement_at(as_of).unwrap_or(self.first());
        let called = quoted(&statement.account);
        let Some(balance) = statement.balance_on(as_of).filter(|_| !statement.is_card) else {
            let why = if statement.is_card { "is a card's" } else { "gives no balance" };
            findings.push(Finding::warning(
                FindingCode::StatementUnused,
                format!("The statement of {called} in {name} {why}, so it adds nothing to cash."),
            ));
            return None;
        };
        if let Some(day) = self.balance_day(as_of).filter(|day| (*day - as_of).abs() > FRESH_DAYS) {
            let [day, as_of] = [day, as_of].map(words::date);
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

    /// One for each stretch between two files that neither covers.
    pub fn gaps(&self) -> impl Iterator<Item = Finding> {
        (1..self.all.len()).filter_map(|at| {
            let before = &self.all[at - 1];
            let after = self.all[at..].iter().min_by_key(|it| it.statement.first_day())?;
            let [end, start] = [before.statement.last_day()?, after.statement.first_day()?];
            let missing = opening(&after.statement).zip(before.statement.closing).map(|(opens, closed)| opens - closed);
            let is_gap = missing.map_or(start - end > QUIET_DAYS, |it| !it.is_zero() && start > end);
            let amount = missing.map(|it| format!(", in which the balance moved by {it}")).unwrap_or_default();
            let message = format!(
                "The statements of {} have a gap between {} ({}) and {} ({}){amount}. Download those days too.",
                quoted(self.name()),
                words::date(end),
                before.name,
                words::date(start),
                after.name
            );
            (is_gap && before.file != after.file).then(|| Finding::warning(FindingCode::StatementGap, message))
        })
    }

    /// With any movement that an earlier file holds taken out. Two downloads may word one movement differently,
    /// so it is known by its day and amount.
    pub fn distinct(self) -> Vec<Statement> {
        let mut held = HashMap::default();
        let mut statements = Vec::<Statement>::new();
        for Filed { file, mut statement, .. } in self.all {
            let count = statement.movements.len();
            let net = statement.net();
            let continues = statements.last().is_some_and(|last| {
                last.closing.is_some()
                    && last.closing == opening(&statement)
                    && last.last_day() <= statement.first_day()
                    && last.movements != statement.movements
            });
            let mut matched = HashMap::<_, usize>::default();
            statement.movements.retain(|it| {
                let files: &mut Vec<FileId> = held.entry((it.date, it.amount)).or_default();
                let matched = matched.entry((it.date, it.amount)).or_default();
                let is_copy = !continues && files.get(*matched).is_some_and(|other| *other != file);
                *matched += 1;
                files.extend((!is_copy).then_some(file));
                !is_copy
            });
            statement.opening = statement.opening.map(|opening| opening + net - statement.net());
            statements.extend((count == 0 || !statement.movements.is_empty()).then_some(statement));
        }
        statements.dedup();
        statements
    }
}
