//! A transfer's journal, in the company's currency. Each entity's lines balance.

use wco_ledger::{Money, words};
use wco_report::treasury::Action;

use crate::desk::cage::Cleared;
use crate::position::Position;

const HEADER: [&str; 10] = [
    "date",
    "reference",
    "entity",
    "account",
    "debit",
    "credit",
    "currency",
    "account_amount",
    "account_currency",
    "memo",
];

pub(super) fn csv(cleared: &Cleared<'_>, position: &Position<'_>) -> Result<String, csv::Error> {
    let (it, books, home) = (cleared.proposal(), position.books(), position.currency());
    let paid = match it.debit_currency == it.currency {
        true => it.value,
        false => home.round(it.debit * books.rate(it.debit_currency, books.as_of).unwrap_or_default()),
    };
    let [payer, payee] = [&it.payer, &it.payee].map(|it| it.entity.as_deref());
    let (payer, payee) = (payer.or(payee).unwrap_or_default(), payee.or(payer).unwrap_or_default());
    let mut lines = vec![
        (payee, it.to_account.clone(), it.value, Some((it.amount, it.currency))),
        (payer, it.from_account.clone(), -paid, Some((-it.debit, it.debit_currency))),
        (payer, "Exchange costs".to_owned(), paid - it.value, None),
    ];
    if it.action == Action::IntercompanyLoan {
        lines.extend([
            (payer, format!("Due from {payee}"), it.value, None),
            (payee, format!("Due to {payer}"), -it.value, None),
        ]);
    }
    lines.sort_by_key(|line| (line.0 != payer, line.2.is_negative()));
    let rate = it
        .interest_rate
        .map(|rate| format!(" at {}% a year", (rate * rust_decimal::Decimal::ONE_HUNDRED).normalize()));
    let memo = format!("{}{}", it.action.label(), rate.unwrap_or_default());
    let (mut writer, side) =
        (
            csv::Writer::from_writer(Vec::new()),
            |it: Money| if it.is_positive() { it.to_string() } else { String::new() },
        );
    writer.write_record(HEADER)?;
    for (entity, account, value, own) in lines.into_iter().filter(|line| !line.2.is_zero()) {
        let account = cleared.policy().terms.ledger.get(&account).unwrap_or(&account);
        let (amount, currency) =
            own.map(|(amount, currency)| (amount.to_string(), currency.to_string())).unwrap_or_default();
        let (date, id) = (it.value_date.to_string(), it.id.to_string());
        writer.write_record([
            date,
            id,
            words::cell(entity),
            words::cell(account),
            side(value),
            side(-value),
            home.to_string(),
            amount,
            currency,
            memo.clone(),
        ])?;
    }
    let bytes = writer.into_inner().map_err(|error| csv::Error::from(error.into_error()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
