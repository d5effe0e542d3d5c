//! A lever on very many documents is priced on their sums.

use wco_ledger::{Action, DocumentId, Id, OnDocument, Share, Side};

use super::{day, engine};

/// 6,000 invoices of 100 are due on 20 May, and customers pay when due.
#[test]
fn edits_of_many_documents_build_on_one_another() {
    let rows: String =
        (0..6_000).map(|number| format!("{number},C{},2026-03-20,2026-05-20,100\n", number % 7)).collect();
    let invoices = format!("invoice,customer,issued,due,amount\n{rows}");
    let engine = engine(super::PUNCTUAL, &[("receivables", &invoices)]);
    let delay = |count: usize, days, percent| {
        let documents = (0..count).map(DocumentId::at).collect();
        let action =
            Action::Documents { side: Side::Receivable, documents, effect: OnDocument::Delay { days } };
        action.starting(day("2026-04-01")).scaled(Share::percent(percent))
    };
    let cases = [
        (vec![delay(6_000, 7, 50)], "05-20 -300000, 05-27 300000"),
        (vec![delay(6_000, 7, 100), delay(10, 1, 100)], "05-20 -600000, 05-27 599000, 05-28 1000"),
        (
            vec![delay(10, 1, 100), delay(6_000, 7, 100), delay(5_500, 7, 100), delay(1, 1, 100)],
            "05-20 -600000, 05-27 50000, 06-03 549000, 06-04 900, 06-05 100",
        ),
    ];
    for (edits, expected) in cases {
        let days =
            engine.plan().price(&edits).daily.0.into_iter().enumerate().filter(|(_, it)| !it.is_zero());
        let days = days.map(|(at, it)| {
            format!("{} {}", &engine.horizon.date(at).to_string()[5..], it.decimal().normalize())
        });
        assert_eq!(days.collect::<Vec<_>>().join(", "), expected);
    }
}
