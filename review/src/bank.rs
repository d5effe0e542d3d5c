//! Sorts the bank's lines: by the user's rules, then as transfers, then by name, then by amount.

use foldhash::HashMap;
use wco_ledger::{Account, Books, Date, Money, Movement, Side};
use wco_report::{BankRule, Sort};

use crate::Period;

/// The two sides of a transfer, or a payment and its record, may be booked this far apart.
const NEAR_DAYS: i32 = 4;
/// A shorter name could be found in any text.
const SHORTEST_NAME: usize = 4;

pub(crate) struct BankLine<'a> {
    pub account: &'a Account,
    pub movement: &'a Movement,
    /// In the company's currency.
    pub amount: Money,
    /// With the scheduled item's name.
    pub sort: Option<(Sort, String)>,
    text: String,
}

/// What the books lead one to look for at the bank.
#[derive(Default)]
pub(crate) struct Clues {
    /// By first word.
    names: HashMap<String, Vec<(String, Sort, String)>>,
    amounts: HashMap<Money, Vec<(Date, Sort, String)>>,
}

impl Clues {
    pub fn name(&mut self, name: &str, sort: Sort) {
        let words = plain(name);
        if let Some(first) = words.split_whitespace().next().filter(|_| words.trim().len() >= SHORTEST_NAME) {
            self.names.entry(first.to_owned()).or_default().push((words.clone(), sort, name.to_owned()));
        }
    }

    pub fn amount(&mut self, (date, amount): (Date, Money), sort: Sort, name: &str) {
        self.amounts.entry(amount).or_default().push((date, sort, name.to_owned()));
    }

    /// The longest name in its text. A name that is both a customer's and a supplier's goes by the line's sign.
    fn by_name(&self, line: &BankLine<'_>) -> Option<(Sort, String)> {
        let unlikely = if line.amount.is_positive() { Sort::Suppliers } else { Sort::Customers };
        let known = line.text.split_whitespace().filter_map(|word| self.names.get(word)).flatten();
        let found = known
            .filter(|(words, ..)| line.text.contains(words))
            .max_by_key(|(words, sort, _)| (words.len(), *sort != unlikely));
        found.map(|(_, sort, name)| (*sort, name.clone()))
    }

    /// Each clue explains one line.
    fn take_amount(&mut self, line: &BankLine<'_>, only: Option<Sort>) -> Option<(Sort, String)> {
        let all = self.amounts.get_mut(&line.amount)?;
        let fitting = (0..all.len()).filter(|&at| only.is_none_or(|sort| all[at].1 == sort));
        let (_, sort, name) =
            all.swap_remove(fitting.min_by_key(|&at| (all[at].0 - line.movement.date).abs())?);
        Some((sort, name))
    }
}

pub(crate) fn side_sort(side: Side) -> Sort {
    match side {
        Side::Receivable => Sort::Customers,
        Side::Payable => Sort::Suppliers,
    }
}

/// Lower-case words, each between spaces.
fn plain(text: &str) -> String {
    let words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

fn fits(rule: &BankRule, text: &str) -> bool {
    text.contains(plain(&rule.text).trim())
}

/// Of the statements in these books, whatever their dates.
pub fn fitting_lines(rule: &BankRule, books: &Books) -> usize {
    books.statements.iter().flat_map(|it| &it.movements).filter(|it| fits(rule, &text_of(it))).count()
}

fn text_of(movement: &Movement) -> String {
    plain(&format!("{} {}", movement.text, movement.reference))
}

/// Of free accounts. Each day's come from the newest books whose statement of that account reaches back to it.
pub(crate) fn lines<'a>(period: &Period<'a>) -> Vec<BankLine<'a>> {
    let (mut lines, mut known_from) = (Vec::new(), HashMap::<(&str, _), Date>::default());
    for books in period.series.iter().rev() {
        let later = known_from.clone();
        for (statement, account) in books.statements.iter().filter_map(|it| Some((it, books.account_of(it)?)))
        {
            let key = (account.name.as_str(), account.currency);
            let is_wanted =
                |it: &&Movement| period.holds(it.date) && later.get(&key).is_none_or(|&day| it.date < day);
            for movement in statement.movements.iter().filter(|it| is_wanted(it) && !account.restricted) {
                let rate = period
                    .now()
                    .rate(account.currency, movement.date)
                    .or(books.rate(account.currency, movement.date));
                let amount = rate
                    .and_then(|rate| movement.amount.checked_mul(rate))
                    .filter(|it| it.abs() <= Money::LIMIT.into());
                let amount = books.currency().round(amount.unwrap_or_default());
                lines.push(BankLine { account, movement, amount, sort: None, text: text_of(movement) });
                known_from
                    .entry(key)
                    .and_modify(|day| *day = movement.date.min(*day))
                    .or_insert(movement.date);
            }
        }
    }
    lines.sort_by_key(|it| it.movement.date);
    lines
}

pub(crate) fn sort(lines: &mut [BankLine<'_>], rules: &[BankRule], mut clues: Clues) {
    for line in lines.iter_mut() {
        let rule = rules.iter().rfind(|rule| fits(rule, &line.text));
        line.sort = rule.map(|rule| (rule.to, rule.item.clone().unwrap_or_default()));
    }
    pair_transfers(lines, &clues);
    for line in lines.iter_mut() {
        line.sort = line.sort.take().or_else(|| clues.by_name(line));
        if let Some((sort, _)) = line.sort {
            clues.take_amount(line, Some(sort));
        }
    }
    lines
        .iter_mut()
        .filter(|it| it.sort.is_none())
        .for_each(|line| line.sort = clues.take_amount(line, None));
}

/// Equal and opposite lines on two accounts, unless one names a customer or supplier. A rule may name either.
fn pair_transfers(lines: &mut [BankLine<'_>], clues: &Clues) {
    let may_be = |line: &BankLine<'_>| match &line.sort {
        Some((sort, _)) => *sort == Sort::Transfer,
        None => clues.by_name(line).is_none_or(|(sort, _)| matches!(sort, Sort::Scheduled | Sort::Transfer)),
    };
    let mut waiting = HashMap::<_, Vec<usize>>::default();
    for at in (0..lines.len()).filter(|&at| may_be(&lines[at])).collect::<Vec<_>>() {
        let BankLine { account, movement, .. } = lines[at];
        let others = waiting.entry((account.currency, -movement.amount)).or_default();
        others.retain(|&other| movement.date - lines[other].movement.date <= NEAR_DAYS);
        match others.iter().position(|&other| lines[other].account.name != account.name) {
            Some(found) => [at, others.remove(found)]
                .into_iter()
                .for_each(|it| lines[it].sort = Some((Sort::Transfer, String::new()))),
            None => waiting.entry((account.currency, movement.amount)).or_default().push(at),
        }
    }
}

/// The free accounts whose lines, with the opening balance, give the closing one.
pub(crate) fn covered<'a>(period: &Period<'a>, lines: &[BankLine<'_>]) -> Vec<&'a Account> {
    let is_covered = |account: &&Account| {
        let is_same = |other: &Account| other.name == account.name && other.currency == account.currency;
        let moved: rust_decimal::Decimal =
            lines.iter().filter(|it| is_same(it.account)).map(|it| it.movement.amount).sum();
        let has_statement =
            period.now().statements.iter().any(|it| period.now().account_of(it).is_some_and(is_same));
        let before = period.then().accounts.iter().find(|it| is_same(it));
        has_statement && before.is_some_and(|before| before.held.decimal() + moved == account.held.decimal())
    };
    period.now().accounts.iter().filter(|it| !it.restricted).filter(is_covered).collect()
}
