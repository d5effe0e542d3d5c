//! The collection worklist.

use rayon::slice::ParallelSliceMut;
use wco_forecast::{Basis, Expected};
use wco_ledger::{Document, DocumentId, Side, words};
use wco_report::{Trend, Worklist};

use crate::analysis::Analysis;
use crate::lever::{Note, Target, worklist};
use crate::receivables::customers;

/// Past this age an invoice is no more urgent, only less likely to be paid.
const MOST_URGENT_DAYS: i32 = 90;

/// Every overdue invoice, net of credits. Those that a call can move come first.
pub(crate) fn all(analysis: &Analysis) -> Worklist {
    let listed = [true, false].map(|chaseable| ranked(analysis, chaseable, Worklist::LIMIT)).concat();
    let every = || overdue(analysis, true).chain(overdue(analysis, false));
    Worklist {
        count: every().count(),
        total: every().map(|(expected, _)| expected.owed).sum(),
        ..worklist(analysis, "Overdue after credits", &listed, Worklist::LIMIT)
    }
}

/// Overdue, and neither disputed nor promised.
pub(super) fn to_chase(analysis: &Analysis) -> Vec<Target> {
    ranked(analysis, true, usize::MAX)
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

fn overdue(analysis: &Analysis, chaseable: bool) -> impl Iterator<Item = (&Expected, &Document)> {
    invoices(analysis, chaseable).filter(|(_, invoice)| invoice.due < analysis.books().as_of)
}

/// Customers that have stopped paying first, and then by amount × days overdue.
fn ranked(analysis: &Analysis, chaseable: bool, most: usize) -> Vec<Target> {
    let books = analysis.books();
    let key = |(expected, invoice): (&Expected, &Document)| {
        let days = i128::from((books.as_of - invoice.due).min(MOST_URGENT_DAYS));
        let weight = i64::try_from(books.currency().units(expected.owed) * days).unwrap_or(i64::MAX);
        let is_paying = analysis.receivables.outlook.profile(invoice.party).stop.is_none();
        ((is_paying, -weight, expected.document), invoice.party, expected.owed)
    };
    let mut overdue: Vec<_> = overdue(analysis, chaseable).map(key).collect();
    if overdue.len() > most {
        overdue.select_nth_unstable_by_key(most, |it| it.0);
        overdue.truncate(most);
    }
    overdue.par_sort_unstable_by_key(|it| it.0);
    let target = |((is_paying, _, id), party, owed): ((bool, _, _), _, _)| Target {
        document: Some(id),
        is_urgent: !is_paying,
        note: Note::OfDocument(note),
        ..Target::party(Side::Receivable, party, owed, String::new())
    };
    overdue.into_iter().map(target).collect()
}

fn note(analysis: &Analysis, id: DocumentId) -> Option<String> {
    let invoice = analysis.books().receivables.as_ref()?.document(id);
    let customer = analysis.receivables.outlook.profile(invoice.party);
    let remark = match (analysis.engine.expected(Side::Receivable, id)?.basis, invoice.promised_on) {
        (Basis::Promised(date), _) => format!("; promised for {}", words::day_and_month(date)),
        (Basis::Stated, _) => "; its date has been set".to_owned(),
        (Basis::Disputed, _) => "; settle the dispute first".to_owned(),
        _ if customer.stop.is_some() => "; has stopped paying, so stop shipping on credit".to_owned(),
        (_, Some(date)) => format!("; broke a promise for {}", words::day_and_month(date)),
        _ if customers::trend(customer) == Some(Trend::Worsening) => "; paying later than before".to_owned(),
        _ if customers::is_chronic(customer) => "; chronic late payer".to_owned(),
        _ => String::new(),
    };
    Some(format!("{} overdue{remark}", words::days(f64::from(analysis.books().as_of - invoice.due))))
}
