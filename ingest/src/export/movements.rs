//! A bank's table of movements into statements.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{Movement, Statement};

use super::ask::{Asker, Topic};
use super::balances::{self, End, Stated};
use super::booked::{self, Booked};
use super::header::Header;
use super::record::Record;
use super::values::Values;
use super::words::{holds, is_any};
use crate::field::Field;
use crate::log::Log;
use crate::sheet::Unit;

/// With more breaks than this, a balance does not run at all.
const MOST_BREAKS: usize = 5;

/// For each account and currency. Balances come from a running balance, or else from lines of their own.
pub fn statements(
    header: &Header<'_>,
    values: &Values,
    details: &[Record<'_>],
    asker: &Asker<'_>,
    log: &mut Log,
) -> Vec<Statement> {
    let mut numbers =
        header.titled(&["account number", "account no", "iban", "account", "kontonummer", "konto"]);
    let titled = numbers
        .find(|text| {
            text.starts_with(char::is_alphanumeric) && text.chars().take(6).any(|it| it.is_ascii_digit())
        })
        .unwrap_or_default();
    let is_card = header.titles().chain(header.names()).any(|title| holds(title, "credit card"))
        || (!details.is_empty() && details.iter().all(|it| !it.text(Field::Card).is_empty()));
    // Beside columns for in and out, a mark of debit or credit that follows the balance is the balance's.
    let marks_balance = !header.has(Field::Amount)
        && header.column(Field::Direction) == header.column(Field::Balance).map(|it| it + 1)
        && !holds(header.heading(Field::Direction), "type");
    let mut accounts = BTreeMap::<_, Vec<_>>::new();
    for it in details {
        let units = [Field::Amount, Field::MoneyIn, Field::MoneyOut, Field::Balance];
        let code = units.into_iter().find_map(|field| match it.figure(field)?.unit? {
            Unit::Sign("€") => Some("EUR".to_owned()),
            Unit::Sign("£") => Some("GBP".to_owned()),
            Unit::Sign(_) => None,
            Unit::Code(currency) => Some(currency.to_string()),
        });
        let named = Some(it.text(Field::Currency)).filter(|it| !it.is_empty()).map(str::to_owned);
        let currency = named.or(code).unwrap_or_else(|| header.currency.to_owned());
        let is_out = is_any(it.text(Field::Direction), &header.layout.types.credit);
        let [amount, money_in, money_out] =
            [Field::Amount, Field::MoneyIn, Field::MoneyOut].map(|field| it.number(field));
        let amount =
            amount.map_or(money_in.unwrap_or_default() - money_out.unwrap_or_default().abs(), |it| {
                if is_out { -it.abs() } else { it }
            });
        let movement = it.date(Field::Date).map(|date| {
            Movement::new(date, amount, it.text(Field::Text).to_owned(), it.text(Field::Reference).to_owned())
        });
        accounts
            .entry((Some(it.text(Field::Account)).filter(|it| !it.is_empty()).unwrap_or(titled), currency))
            .or_default()
            .extend(movement.map(|movement| Booked {
                movement,
                fee: it.number(Field::Fee).unwrap_or_default(),
                balance:
                    it.number(Field::Balance).map(|it| if marks_balance && is_out { -it.abs() } else { it }),
            }));
    }
    let stated = if accounts.len() == 1 { balances::stated(header, values) } else { Vec::new() };
    let of_account = |((account, currency), rows): ((&str, String), Vec<Booked>)| {
        let blank = Statement {
            account: account.to_owned(),
            currency,
            is_card,
            line: header.line().number,
            ..Statement::default()
        };
        let rows =
            if is_card { Some(booked::in_order(rows)) } else { facing_forward(rows, header, asker, log) };
        let Some(rows) = rows.map(without_pending) else { return Vec::new() };
        match rows.iter().any(|it| it.balance.is_some()) {
            true => by_running_balance(&blank, &rows),
            false => vec![by_stated_balances(blank, rows, &stated)],
        }
    };
    accounts.into_iter().flat_map(of_account).collect()
}

#[derive(Clone, Copy)]
enum Backward {
    CashBook,
    Overdraft,
    NotCash,
}

/// In order. A balance that rises with each debit is a debt, or is kept from our side. None if it is no cash.
fn facing_forward(
    rows: Vec<Booked>,
    header: &Header<'_>,
    asker: &Asker<'_>,
    log: &mut Log,
) -> Option<Vec<Booked>> {
    let plain = booked::in_order(rows.clone());
    if booked::breaks(&plain).next().is_none() {
        return Some(plain);
    }
    let turn =
        |it: Booked| Booked { movement: Movement { amount: -it.movement.amount, ..it.movement }, ..it };
    let turned = booked::in_order(rows.into_iter().map(turn).collect());
    if booked::breaks(&turned).next().is_some() {
        return Some(plain);
    }
    let text =
        "What is this file? Its balance rises when money goes out, unlike a bank account's.".to_owned();
    let offers = [
        ("unused", "A card's, a customer's or a supplier's statement: leave it out", Backward::NotCash),
        ("cash-book", "Our own cash book, in which a debit is money in", Backward::CashBook),
        ("overdraft", "A bank account whose balance is what we owe", Backward::Overdraft),
    ];
    let stake = turned.iter().rev().find_map(|it| it.balance);
    match asker.ask(Topic::Backward(&header.grid.name()), text, stake, &offers, log)? {
        Backward::NotCash => None,
        Backward::CashBook => Some(turned),
        Backward::Overdraft => Some(
            turned
                .into_iter()
                .map(|it| Booked { balance: it.balance.map(|it| -it), ..turn(it.clone()) })
                .collect(),
        ),
    }
}

/// Where each booked row has a balance, the newest rows that have none are not booked yet.
fn without_pending(mut rows: Vec<Booked>) -> Vec<Booked> {
    let booked = rows.iter().rposition(|it| it.balance.is_some()).map_or(0, |last| last + 1);
    if booked > 1 && rows[..booked].iter().all(|it| it.balance.is_some()) {
        rows.truncate(booked);
    }
    rows
}

/// A day on which the balance does not follow starts a new statement, so that every day's cash is the bank's own
/// figure. That statement does not add up, and says so.
fn by_running_balance(blank: &Statement, rows: &[Booked]) -> Vec<Statement> {
    let mut days: Vec<_> = booked::breaks(rows).map(|at| rows[at].movement.date).collect();
    if days.len() > MOST_BREAKS || !rows.is_sorted_by_key(|it| it.movement.date) {
        days.clear();
    }
    let is_same_part = |one: &Booked, next: &Booked| {
        one.movement.date == next.movement.date || !days.contains(&next.movement.date)
    };
    let mut statements = Vec::<Statement>::new();
    for part in rows.chunk_by(is_same_part) {
        let mut statement =
            Statement { movements: part.iter().map(|it| it.movement.clone()).collect(), ..blank.clone() };
        let own = || booked::openings(part).map(|(_, opening)| opening);
        statement.opening = statements.last().and_then(|before| before.closing).or(own().next());
        statement.closing = own().last().map(|opening| opening + statement.net());
        statements.push(statement);
    }
    statements
}

fn by_stated_balances(blank: Statement, rows: Vec<Booked>, stated: &[Stated]) -> Statement {
    let mut statement = Statement { movements: rows.into_iter().map(|it| it.movement).collect(), ..blank };
    let of = |end| stated.iter().filter(move |it| it.end == end);
    let closing = of(End::Closing).max_by_key(|it| it.date);
    statement.opening = of(End::Opening).min_by_key(|it| it.date).map(|it| it.value);
    // A balance of an earlier day than the last rows' is brought up to them.
    let since =
        |day| statement.movements.iter().filter(|it| it.date > day).map(|it| it.amount).sum::<Decimal>();
    let stated_closing = closing.map(|it| it.value + it.date.map_or(Decimal::ZERO, since));
    statement.closing = stated_closing.or(statement.opening.map(|opening| opening + statement.net()));
    statement.closed_on = closing.and_then(|it| it.date).filter(|day| Some(*day) > statement.last_day());
    statement
}
