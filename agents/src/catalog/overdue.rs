//! The collection worklist.

use rust_decimal::Decimal;
use wco_forecast::{Basis, Expected};
use wco_ledger::{Document, Side, words};
use wco_report::Trend;

use crate::analysis::Analysis;
use crate::lever::Target;
use crate::receivables::customers;

/// Past this age an invoice is no more urgent, only less likely to be paid.
const MOST_URGENT_DAYS: i32 = 90;

/// Every overdue invoice, net of credits. Those that a call can move come first.
pub(crate) fn all(analysis: &Analysis) -> Vec<Target> {
    let mut all = ranked(analysis, true);
    all.extend(ranked(analysis, false));
    all
}

/// Overdue, and neither disputed nor promised.
pub(super) fn to_chase(analysis: &Analysis) -> Vec<Target> {
    ranked(analysis, true)
}

/// Every open invoice that is neither disputed nor given a day, overdue or not.
pub(super) fn open_to_chasing(analysis: &Analysis) -> impl Iterator<Item = (&Expected, &Document)> {
    invoices(analysis, true)
}

fn invoices(analysis: &Analysis, chaseable: bool) -> impl Iterator<Item = (&Expected, &Document)> {
    let open = analysis.engine.open(Side::Receivable);
    open.filter(move |expected| (expected.basis.is_fixed() || expected.basis == Basis::Disputed) != chaseable)
        .filter_map(|expected| {
            Some((expected, analysis.books().receivables.as_ref()?.document(expected.document)))
        })
}

/// Customers that have stopped paying first, and then by amount × days overdue.
fn ranked(analysis: &Analysis, chaseable: bool) -> Vec<Target> {
    let books = analysis.books();
    let outlook = &analysis.receivables.outlook;
    let Some(ledger) = &books.receivables else { return Vec::new() };
    let mut overdue: Vec<_> =
        invoices(analysis, chaseable).filter(|(_, invoice)| invoice.due < books.as_of).collect();
    overdue.sort_by_cached_key(|(expected, invoice)| {
        let days = Decimal::from((books.as_of - invoice.due).min(MOST_URGENT_DAYS));
        (outlook.profile(invoice.party).stop.is_none(), -books.currency().round(expected.owed * days))
    });
    let target = |(expected, invoice): (&Expected, &Document)| {
        let customer = outlook.profile(invoice.party);
        let remark = match (expected.basis, invoice.promised_on) {
            (Basis::Promised(date), _) => format!("; promised for {}", words::day_and_month(date)),
            (Basis::Stated, _) => "; its date has been set".to_owned(),
            (Basis::Disputed, _) => "; settle the dispute first".to_owned(),
            _ if customer.stop.is_some() => "; has stopped paying, so stop shipping on credit".to_owned(),
            (_, Some(date)) => format!("; broke a promise for {}", words::day_and_month(date)),
            _ if customers::trend(customer) == Some(Trend::Worsening) => {
                "; paying later than before".to_owned()
            }
            _ if customers::is_chronic(customer) => "; chronic late payer".to_owned(),
            _ => String::new(),
        };
        let note = format!("{} overdue{remark}", words::days(f64::from(books.as_of - invoice.due)));
        let target = Target::document(Side::Receivable, ledger, expected.document, expected.owed, note);
        Target { is_urgent: customer.stop.is_some(), ..target }
    };
    overdue.into_iter().map(target).collect()
}
