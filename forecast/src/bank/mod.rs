//! The bank's past, sorted into trade, routine payments, financing, transfers, one-offs and the rest.
//!
//! Structure decides first: names in the ledgers, calendars, amounts and totals. Words come second, since banks
//! and languages differ. The forecast and the variance share this one sorting.

mod calendar;
mod clues;
mod coverage;
mod join;
mod renamed;
mod routine;
mod sort;
pub(crate) mod text;
mod trade;
pub(crate) mod vocabulary;

use rust_decimal::Decimal;
use wco_ledger::{BankRule, Books, Date, Money, Movement, Side, Statement};

pub use clues::Clues;
pub(crate) use coverage::Coverage;
pub use join::{join_statements, statements_reach};
pub(crate) use routine::{Routine, median};
pub(crate) use trade::ledger_rate;

/// Older lines say little of today's payments. Two years and a month show a yearly one twice.
const HISTORY_DAYS: i32 = 760;
/// Two of each monthly payment take about this long to show.
pub(crate) const LEAST_DAYS: i32 = 56;

#[derive(Clone, Debug)]
pub struct BankLine {
    pub date: Date,
    /// In the company's currency.
    pub amount: Money,
    /// In the account's.
    pub held: Decimal,
    /// Its place among the books' accounts.
    pub account: usize,
    pub text: String,
    pub kind: Kind,
    /// A person's rule gave it its kind, or it is one of a pair of transfers.
    pub(crate) is_certain: bool,
    /// Its text as [`text::plain`] gives it.
    pub(crate) words: String,
    /// What stays of its text from one payment to the next.
    pub(crate) key: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Trade(Side),
    /// It recurs on a calendar.
    Routine,
    /// Of the scheduled item with this name.
    Item(String),
    /// A draw or a repayment of the revolver.
    Financing,
    /// Between the company's own accounts.
    Transfer,
    /// Large, and seen once.
    OneOff,
    Other,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bank {
    /// Of unrestricted accounts, up to the books' date, the oldest first.
    pub lines: Vec<BankLine>,
    /// For each of the books' accounts.
    pub coverage: Vec<Coverage>,
    pub routines: Vec<Routine>,
}

impl Bank {
    pub fn read(books: &Books, statements: &[Statement]) -> Bank {
        let mut bank = Bank { coverage: vec![Coverage::default(); books.accounts.len()], ..Bank::default() };
        for (at, account) in books.accounts.iter().enumerate().filter(|(_, it)| !it.restricted) {
            let is_own = |it: &&Statement| {
                !it.is_card && books.account_of(it).is_some_and(|own| std::ptr::eq(own, account))
            };
            let own: Vec<_> = statements.iter().filter(is_own).collect();
            bank.coverage[at] = Coverage::of(&own).within(books.as_of - HISTORY_DAYS, books.as_of);
            let is_kept = |it: &&Movement| (0..=HISTORY_DAYS).contains(&(books.as_of - it.date));
            for movement in own.iter().flat_map(|it| &it.movements).filter(is_kept) {
                let rate = books.rate(account.currency, movement.date);
                let amount = rate.and_then(|rate| movement.amount.checked_mul(rate));
                let amount = amount.filter(|it| it.abs() <= Money::LIMIT.into()).unwrap_or_default();
                bank.lines.push(BankLine::of(movement, books.currency().round(amount), at));
            }
        }
        bank.lines.retain(|it| !it.held.is_zero());
        bank.lines.sort_by_key(|it| it.date);
        bank
    }

    /// That of the account from which most is paid.
    pub fn main_coverage(&self) -> Coverage {
        let mut paid = vec![Money::ZERO; self.coverage.len()];
        let payments = self.lines.iter().filter(|it| it.amount.is_negative() && it.kind != Kind::Transfer);
        payments.for_each(|line| paid[line.account] -= line.amount);
        let main =
            paid.iter().zip(&self.coverage).filter(|(paid, _)| paid.is_positive()).max_by_key(|it| it.0);
        main.map(|(_, coverage)| coverage.clone()).unwrap_or_default()
    }

    /// Whether it is long enough to show what recurs.
    pub fn has_history(&self) -> bool {
        self.main_coverage().days() >= LEAST_DAYS
    }

    /// The days that are covered for every account that carries a tenth of one side's trade.
    pub fn coverage_of(&self, side: Side) -> Coverage {
        let mut moved = vec![0.0; self.coverage.len()];
        self.trade(side).for_each(|line| moved[line.account] += line.amount.to_f64().abs());
        let least = moved.iter().sum::<f64>() / 10.0;
        let own = self.coverage.iter().zip(moved).filter(|(_, moved)| *moved > least);
        own.map(|(coverage, _)| coverage.clone())
            .reduce(|one, other| one.shared_with(&other))
            .unwrap_or_default()
    }

    pub fn trade(&self, side: Side) -> impl Iterator<Item = &BankLine> + Clone {
        self.lines.iter().filter(move |it| it.kind == Kind::Trade(side))
    }
}

impl BankLine {
    fn of(movement: &Movement, amount: Money, account: usize) -> BankLine {
        let text = text_of(movement);
        let told = if movement.text.trim().is_empty() { &movement.reference } else { &movement.text };
        BankLine {
            date: movement.date,
            amount,
            held: movement.amount,
            account,
            words: text::plain(&text),
            key: text::lasting_words(told).join(" "),
            text,
            kind: Kind::Other,
            is_certain: false,
        }
    }

    /// Not signed.
    pub(crate) fn size(&self) -> f64 {
        self.amount.to_f64().abs()
    }

    /// Whether a forecast is meant to hold its like.
    pub(crate) fn is_operating(&self) -> bool {
        !matches!(self.kind, Kind::Financing | Kind::Transfer | Kind::OneOff)
    }
}

fn text_of(movement: &Movement) -> String {
    format!("{} {}", movement.text, movement.reference).trim().to_owned()
}

/// Whether the text holds the rule's words whole: `fee` is not in `COFFEE`.
fn fits(rule: &BankRule, words: &str) -> bool {
    words.contains(&text::plain(&rule.text))
}

/// Of the statements in these books, whatever their dates.
pub fn fitting_lines(rule: &BankRule, books: &Books) -> usize {
    let movements = books.statements.iter().flat_map(|it| &it.movements);
    movements.filter(|it| fits(rule, &text::plain(&text_of(it)))).count()
}
