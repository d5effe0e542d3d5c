//! The collection worklist.

use rust_decimal::Decimal;
use wco_forecast::{Basis, Expected};
use wco_ledger::{Document, Side, words};
use wco_report::Trend;

use super::customers;
use crate::Analysis;
use crate::lever::Target;

/// Past this age an invoice is no more urgent, only less likely to be paid.
const MOST_URGENT_DAYS: i32 = 90;

/// Every overdue invoice, net of credits. Those that a call can move come first.
pub(super) fn all(analysis: &Analysis) -> Vec<Target> {
    let mut all = ranked(analysis, true);
    all.extend(ranked(analysis, false));
    all
}

/// Overdue, and neither disputed nor promised.
pub(super) fn to_chase(analysis: &Analysis) -> Vec<Target> {
    ranked(analysis, true)
}

/// By amount × days overdue.
fn ranked(analysis: &Analysis, chaseable: bool) -> Vec<Target> {
    let (books, outlook) = (analysis.books(), &analysis.receivables.outlook);
    let Some(ledger) = &books.receivables else { return Vec::new() };
    let mut overdue: Vec<(&Expected, &Document)> = (outlook.open.iter())
        .filter(|expected| (expected.basis.is_fixed() || expected.basis == Basis::Disputed) != chaseable)
        .map(|expected| (expected, ledger.document(expected.document)))
        .filter(|(_, invoice)| invoice.due < books.as_of)
        .collect();
    overdue.sort_by_cached_key(|(expected, invoice)| {
        let days = Decimal::from((books.as_of - invoice.due).min(MOST_URGENT_DAYS));
        -books.currency().round(expected.owed * days)
    });
    let target = |(expected, invoice): (&Expected, &Document)| {
        let customer = outlook.profile(invoice.party);
        let remark = match (expected.basis, invoice.promised_on) {
            (Basis::Promised, Some(date)) => format!("; promised for {}", words::day_and_month(date)),
            (Basis::Stated, _) => "; its date has been set".to_owned(),
            (Basis::Intercompany, _) => "; within the group".to_owned(),
            (Basis::Disputed, _) => "; settle the dispute first".to_owned(),
            (_, Some(date)) => format!("; broke a promise for {}", words::day_and_month(date)),
            _ if customers::trend(customer) == Some(Trend::Worsening) => {
                "; paying later than before".to_owned()
            }
            _ if customers::is_chronic(customer) => "; chronic late payer".to_owned(),
            _ => String::new(),
        };
        let note = format!("{} overdue{remark}", words::days(f64::from(books.as_of - invoice.due)));
        Target::document(Side::Receivable, ledger, expected.document, expected.owed, note)
    };
    overdue.into_iter().map(target).collect()
}
