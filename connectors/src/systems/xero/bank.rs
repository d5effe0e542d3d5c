//! What has moved on Xero's bank accounts: payments of invoices, and all other money spent, received or transferred.

use rust_decimal::Decimal;
use serde::Deserialize;
use wco_ledger::Money;

use super::{Day, Named, Payment};
use crate::Error;
use crate::cashbook::CashEntry;
use crate::snapshot::Figure;
use crate::systems::Session;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Transaction {
    r#type: String,
    bank_account: AccountLink,
    contact: Option<Named>,
    reference: Option<String>,
    date: Day,
    total: Figure,
    currency_rate: Option<Figure>,
}

pub struct Booked {
    /// Its account's id.
    pub account: String,
    /// In the account's currency.
    pub entry: CashEntry,
    /// In the company's, if Xero gives a rate.
    pub at_home: Option<Decimal>,
}

/// Xero's rates are foreign units for one of the company's.
fn at_home(amount: Decimal, rate: Figure) -> Option<Decimal> {
    amount.checked_div(rate.0).filter(|it| rate.0 > Decimal::ZERO && it.abs() <= Money::LIMIT.into())
}

#[derive(Deserialize)]
pub struct AccountLink {
    #[serde(rename = "AccountID")]
    id: Option<String>,
}

pub async fn transactions(session: &mut Session<'_>) -> Result<Vec<Booked>, Error> {
    let entry = |(_, it): (String, Transaction)| {
        let amount = if it.r#type.starts_with("RECEIVE") { it.total.0 } else { -it.total.0 };
        let texts = it.contact.iter().map(|it| it.name.as_str()).chain(it.reference.as_deref());
        Some(Booked {
            account: it.bank_account.id?,
            entry: CashEntry::new(it.date.0, amount, texts),
            at_home: it.currency_rate.and_then(|rate| at_home(amount, rate)),
        })
    };
    let all = session.xero_pages("BankTransactions", "BankTransactionID").await?;
    Ok(all.into_iter().filter_map(entry).collect())
}

pub fn paid(payment: &Payment) -> Option<Booked> {
    let kind = payment.kind.as_deref()?;
    // The other kinds are refunds: `AR…` to a customer, and `AP…` from a supplier.
    let is_in = kind == "ACCRECPAYMENT" || kind.starts_with("AP");
    let signed = |size: Figure| if is_in { size.0 } else { -size.0 };
    let party = payment.invoice.as_ref().and_then(|it| it.contact["Name"].as_str());
    let amount = signed(payment.bank_amount.unwrap_or(payment.amount));
    Some(Booked {
        account: payment.account.as_ref()?.id.clone()?,
        entry: CashEntry::new(payment.date.0, amount, party.or(Some("Refund"))),
        // The rate is of the invoice's currency, so one in the company's own has none.
        at_home: at_home(signed(payment.amount), payment.currency_rate.unwrap_or(Figure(Decimal::ONE))),
    })
}
