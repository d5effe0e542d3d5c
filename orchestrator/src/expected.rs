//! When a stored run expected each open document to be paid, and why.

use std::collections::HashMap;

use wco_ledger::{Books, Document, DocumentId, Money, Side};
use wco_report::{ExpectedDocument, ExpectedFlows, flows_by_document};

/// The largest first.
pub(crate) fn matching(flows: &[ExpectedFlows], side: Option<Side>, party: &str) -> Vec<ExpectedDocument> {
    let party = party.trim().to_lowercase();
    let is_wanted = |it: &ExpectedDocument| {
        side.is_none_or(|side| it.side == side) && it.party.to_lowercase().contains(&party)
    };
    let mut documents: Vec<_> =
        flows.iter().cloned().filter_map(ExpectedDocument::of).filter(is_wanted).collect();
    documents.sort_by_key(|document| std::cmp::Reverse(document.open));
    documents
}

/// With those that have no flows of their own, such as credits. The largest first.
pub(crate) fn all_open(books: &Books, flows: &[ExpectedFlows], side: Side) -> Vec<ExpectedDocument> {
    let Some(ledger) = books.ledger(side) else { return Vec::new() };
    let by_document: HashMap<_, _> = flows_by_document(side, ledger, flows).into_iter().collect();
    let listed = |(id, it): (DocumentId, &Document)| {
        let expected = by_document.get(&id).and_then(|&flows| ExpectedDocument::of(flows.clone()));
        let unexpected = if it.open.is_negative() {
            "A credit, set against their other documents"
        } else {
            "No cash is expected"
        };
        ExpectedDocument {
            side,
            party: ledger.parties.name(it.party).to_owned(),
            number: it.number.to_string(),
            place: books.place(it.origin),
            due: it.due,
            open: it.open,
            expected_on: expected.as_ref().and_then(|it| it.expected_on),
            in_forecast: expected.as_ref().map_or(Money::ZERO, |it| it.in_forecast),
            why: expected.map_or(unexpected.to_owned(), |it| it.why),
        }
    };
    let mut all: Vec<_> = ledger.open().map(listed).collect();
    all.sort_by_key(|it| std::cmp::Reverse(it.open));
    all
}
