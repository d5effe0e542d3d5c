//! What has moved on Xero's bank accounts: payments of invoices, and all other money spent, received or transferred.

use serde::Deserialize;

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
}

#[derive(Deserialize)]
pub struct AccountLink {
    #[serde(rename = "AccountID")]
    id: Option<String>,
}

/// Each with its account's id.
pub async fn transactions(session: &mut Session<'_>) -> Result<Vec<(String, CashEntry)>, Error> {
    let entry = |(_, it): (String, Transaction)| {
        let amount = if it.r#type.starts_with("RECEIVE") { it.total.0 } else { -it.total.0 };
        let texts = it.contact.iter().map(|it| it.name.as_str()).chain(it.reference.as_deref());
        Some((it.bank_account.id?, CashEntry::new(it.date.0, amount, texts)))
    };
    let all = session.xero_pages("BankTransactions", "BankTransactionID").await?;
    Ok(all.into_iter().filter_map(entry).collect())
}

/// With its account's id.
pub fn paid(payment: &Payment) -> Option<(String, CashEntry)> {
    let kind = payment.kind.as_deref()?;
    // The other kinds are refunds: `AR…` to a customer, and `AP…` from a supplier.
    let is_in = kind == "ACCRECPAYMENT" || kind.starts_with("AP");
    let size = payment.bank_amount.unwrap_or(payment.amount).0;
    let party = payment.invoice.as_ref().and_then(|it| it.contact["Name"].as_str());
    let entry = CashEntry::new(payment.date.0, if is_in { size } else { -size }, party.or(Some("Refund")));
    Some((payment.account.as_ref()?.id.clone()?, entry))
}
