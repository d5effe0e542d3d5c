//! When an ERPNext invoice is to be paid: its instalments and their discounts.

use std::collections::HashMap;

use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::json;
use wco_ledger::{Date, Terms};

use crate::Error;
use crate::snapshot::{Document, Figure, Instalment};
use crate::systems::Session;

/// A row of an invoice's payment schedule, in the invoice's currency.
#[derive(Deserialize)]
pub struct Term {
    parent: String,
    due_date: Date,
    payment_amount: Figure,
    discount: Option<Figure>,
    discount_type: Option<String>,
    discount_date: Option<Date>,
}

/// By their invoices' names, the earliest first.
pub async fn terms(session: &mut Session<'_>, doctype: &str) -> Result<HashMap<String, Vec<Term>>, Error> {
    let fields = "parent due_date payment_amount discount discount_type discount_date";
    let filters = [json!(["parenttype", "=", doctype]), json!(["docstatus", "=", 1])];
    let mut all: Vec<Term> =
        session.records_under(Some(doctype), "Payment Schedule", fields, &filters).await?;
    all.sort_by_key(|it| it.due_date);
    let mut by_invoice = HashMap::<_, Vec<_>>::new();
    all.into_iter().for_each(|it| by_invoice.entry(it.parent.clone()).or_default().push(it));
    Ok(by_invoice)
}

/// `rate` turns a term's amount into the document's currency.
///
/// A schedule may leave out what was paid in advance, so the first instalment takes what the others leave.
pub fn apply(document: &mut Document, terms: &[Term], rate: Decimal) {
    let (mut left, mut parts) = (document.amount, Vec::<Instalment>::new());
    for (at, term) in terms.iter().enumerate().rev().filter(|_| document.amount > Decimal::ZERO) {
        let stated = term.payment_amount.0.checked_mul(rate).unwrap_or(left).clamp(Decimal::ZERO, left);
        let amount = if at == 0 { left } else { document.currency.round(stated).decimal() };
        let due = term.due_date;
        left = (left - amount).max(Decimal::ZERO);
        match parts.last_mut().filter(|it| it.due == due) {
            // The books know an instalment by its day.
            Some(same) => (same.amount, same.terms) = (same.amount + amount, String::new()),
            None if amount.is_zero() => {}
            None => {
                parts.push(Instalment { due, amount, terms: term.offer(document.issued).unwrap_or_default() })
            }
        }
    }
    parts.reverse();
    document.instalments = parts;
}

impl Term {
    /// None without a discount that the books can hold.
    fn offer(&self, issued: Date) -> Option<String> {
        let discount = self.discount?.0;
        let percent = match self.discount_type.as_deref() {
            Some("Amount") => (discount * Decimal::ONE_HUNDRED).checked_div(self.payment_amount.0)?,
            _ => discount,
        };
        let [early, net] = [self.discount_date?, self.due_date].map(|day| day - issued);
        let text = format!("{}/{early} Net {net}", percent.round_dp(4).normalize());
        (early >= 0 && text.parse::<Terms>().is_ok()).then_some(text)
    }
}
