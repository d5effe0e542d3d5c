//! The collection effectiveness index over the last 30 days.

use foldhash::HashSet;
use wco_forecast::collection_effectiveness;
use wco_ledger::{Books, Date, DocumentId, Fact, Id, Ledger, Money, Value};
use wco_report::Receivables;

const DAYS: i32 = 30;

/// None unless the ledger dates its settlements.
pub(super) fn index(books: &Books, ledger: &Ledger, overdue: Money) -> Option<f64> {
    let is_recent = |day: Date| books.as_of - day < DAYS;
    let recent = || ledger.payments.iter().filter(|it| is_recent(it.date));
    // Instalments are paid the earliest first, so a payment may close one that it does not name.
    let name = |id| (ledger.document(id).party, ledger.document(id).number.as_str());
    let with_payments: HashSet<_> = recent().map(|it| name(it.document)).collect();
    let closed = ledger.documents.iter().enumerate().filter(|(at, it)| {
        it.paid_on.is_some_and(is_recent) && !with_payments.contains(&name(DocumentId::at(*at)))
    });
    let settled = recent().map(|it| it.amount).chain(closed.map(|(_, it)| it.amount)).sum();
    let is_dated = !ledger.payments.is_empty() || ledger.documents.iter().any(|it| it.paid_on.is_some());
    collection_effectiveness(settled, overdue).filter(|_| is_dated)
}

pub(super) fn facts(section: &Receivables) -> Vec<Fact> {
    let method = "What was settled in the last 30 days ÷ that and what is overdue";
    let fact = |index| {
        Fact::new(
            "receivables.collection_effectiveness",
            "Collection effectiveness",
            Value::ratio(index),
            method,
        )
    };
    section.collection_effectiveness.iter().map(|&it| fact(it).from_facts(["receivables.overdue"])).collect()
}
