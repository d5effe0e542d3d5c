//! A bank's table of movements into statements.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{Movement, Statement};

use super::header::Header;
use super::record::Record;
use super::words::{holds, is_any};
use crate::field::Field;
use crate::sheet::Unit;

/// With the balance after it, if the file gives one.
type Entry = (Movement, Option<Decimal>);

/// One for each account and currency. Balances come from a running balance, if there is one.
pub fn statements(header: &Header<'_>, details: &[Record<'_>]) -> Vec<Statement> {
    let mut numbers =
        header.titled(&["account number", "account no", "iban", "account", "kontonummer", "konto"]);
    let titled = numbers
        .find(|text| {
            text.starts_with(char::is_alphanumeric) && text.chars().take(6).any(|it| it.is_ascii_digit())
        })
        .unwrap_or_default();
    let is_card = header.titles().any(|title| holds(title, "credit card"))
        || (!details.is_empty() && details.iter().all(|it| !it.text(Field::Card).is_empty()));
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
            .extend(movement.map(|movement| (movement, it.number(Field::Balance))));
    }
    let statement = |((account, currency), mut rows): ((&str, String), Vec<Entry>)| {
        let steps = |is_forward: bool| {
            let follows = |pair: &&[Entry]| {
                let (before, after) = if is_forward { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
                before.1.is_some() && before.1.map(|balance| balance + after.0.amount) == after.1
            };
            rows.windows(2).filter(follows).count()
        };
        // Banks list the newest first as often as last.
        let [first, last] = [rows.first(), rows.last()].map(|row| row.map(|(movement, _)| movement.date));
        if first > last || (first == last && steps(false) > steps(true)) {
            rows.reverse();
        }
        let running = rows.iter().scan(Decimal::ZERO, |sum, (movement, balance)| {
            *sum += movement.amount;
            Some(balance.map(|balance| balance - *sum))
        });
        let openings: Vec<_> = running.flatten().collect();
        let movements = rows.into_iter().map(|(movement, _)| movement).collect();
        let mut statement = Statement {
            account: account.to_owned(),
            currency,
            movements,
            is_card,
            line: header.line().number,
            ..Statement::default()
        };
        (statement.opening, statement.closing) =
            (openings.first().copied(), openings.last().map(|opening| opening + statement.net()));
        statement
    };
    accounts.into_iter().map(statement).collect()
}
