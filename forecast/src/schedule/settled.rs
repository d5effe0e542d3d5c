//! Whether the bank shows a payment that a person entered for one day.

use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, Date, Money, Movement};

use super::replace::apart;
use crate::bank::text;

/// It may have been made this many days early.
const EARLY_DAYS: i32 = 10;
/// How far the amounts may be apart, as the logarithm of their ratio: by itself, and with its name in the text.
const SAME: f64 = 0.01;
const NAMED: f64 = 0.25;

/// A rule that sorts a line to its name counts as that name.
pub(crate) fn is_on_a_statement(books: &Books, name: &str, amount: Money, day: Date) -> bool {
    let is_ruled = |words: &str| {
        let own =
            |it: &&wco_ledger::BankRule| it.item.as_ref().is_some_and(|item| item.eq_ignore_ascii_case(name));
        books.rules.iter().filter(own).any(|rule| text::plain(words).contains(&text::plain(&rule.text)))
    };
    books.statements.iter().any(|statement| {
        let currency = statement.currency.parse().unwrap_or(books.currency());
        let mut movements =
            statement.movements.iter().filter(|it| (day - EARLY_DAYS..=books.as_of).contains(&it.date));
        movements.any(|movement| {
            let paid = books
                .rate(currency, movement.date)
                .and_then(|rate| movement.amount.checked_mul(rate)?.to_f64());
            let distance = apart(paid.unwrap_or_default(), amount.to_f64());
            // A line that recurs is some other payment, and one that is only near its amount must be near its day.
            let is_same = match distance {
                0.0 => count_alike(books, movement, |it| it.amount == movement.amount) == 1,
                _ => {
                    distance <= SAME
                        && (movement.date - day).abs() <= 4
                        && count_alike(books, movement, |_| true) == 1
                }
            };
            is_same
                || (distance <= NAMED
                    && (text::is_named_in(name, &movement.text) || is_ruled(&movement.text)))
        })
    })
}

/// The lines with its text that pass `is_wanted`, itself among them.
fn count_alike(books: &Books, movement: &Movement, is_wanted: impl Fn(&Movement) -> bool) -> usize {
    let own = text::lasting_words(&movement.text);
    let all = books.statements.iter().flat_map(|it| &it.movements);
    all.filter(|it| is_wanted(it) && text::lasting_words(&it.text) == own).count()
}
