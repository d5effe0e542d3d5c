//! A bank's table of movements into statements.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{Movement, Statement};

use super::header::{Header, without_unit};
use super::record::Record;
use super::words::{holds, is_any};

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
        || (!details.is_empty() && details.iter().all(|it| !it.text("card").is_empty()));
    let mut accounts = BTreeMap::<_, Vec<_>>::new();
    for it in details {
        let units = ["amount", "money_in", "money_out", "balance"].iter().flat_map(|field| {
            [it.figure(field).unwrap_or_default().unit, without_unit(header.heading(field)).1]
        });
        let unit = units
            .map(|unit| match unit {
                "€" => "EUR",
                "£" => "GBP",
                other => other,
            })
            .find(|unit| unit.len() == 3 && unit.is_ascii());
        let currency =
            Some(it.text("currency")).filter(|it| !it.is_empty()).or(unit).unwrap_or(header.currency);
        let is_out = is_any(it.text("direction"), &header.layout.types.credit);
        let [amount, money_in, money_out] = ["amount", "money_in", "money_out"].map(|field| it.number(field));
        let amount =
            amount.map_or(money_in.unwrap_or_default() - money_out.unwrap_or_default().abs(), |it| {
                if is_out { -it.abs() } else { it }
            });
        let movement = it.date("date").map(|date| {
            Movement::new(date, amount, it.text("text").to_owned(), it.text("reference").to_owned())
        });
        accounts
            .entry((Some(it.text("account")).filter(|it| !it.is_empty()).unwrap_or(titled), currency))
            .or_default()
            .extend(movement.map(|movement| (movement, it.number("balance"))));
    }
    let statement = |((account, currency), mut rows): ((&str, &str), Vec<Entry>)| {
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
            currency: currency.to_owned(),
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
