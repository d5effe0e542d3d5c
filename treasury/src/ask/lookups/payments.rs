//! How a transfer, an invoice or a bill stands.

use wco_ledger::{DocumentId, Ledger, Side, words};
use wco_report::treasury::{Decision, Intent, Transfer};

use super::LISTED;
use crate::ask::{Found, Question};
use crate::policy::plain;

pub(in crate::ask) fn payments(question: &Question<'_>, intent: Intent) -> Found {
    let (all, text) = (question.desk.transfers(), plain(&question.text));
    let named: Vec<_> = all.iter().filter(|it| text.contains(&it.proposal.id.0)).collect();
    if intent == Intent::PaymentInquiry && named.is_empty() {
        return documents(question);
    }
    let open: Vec<_> = all.iter().rev().filter(|it| it.state.is_open()).collect();
    let stopped = question
        .is_stopped
        .then(|| "The kill switch is set, so nothing can be proposed, approved or issued.".to_owned());
    let has_id = question
        .text
        .split_whitespace()
        .map(plain)
        .any(|it| it.len() == 16 && it.starts_with('W') && it.contains(char::is_numeric));
    let (verdict, listed) = match named.split_first() {
        Some((first, rest)) => (standing(first), rest.to_vec()),
        None if has_id => ("No transfer has that id.".to_owned(), Vec::new()),
        None if open.is_empty() => (
            "No transfer is open.".to_owned(),
            all.iter().rev().filter(|_| intent == Intent::Status).collect(),
        ),
        None => (format!("The desk has {} open.", words::count(open.len(), "transfer")), open),
    };
    let sentences = stopped.into_iter().chain(listed.into_iter().take(LISTED).map(standing)).collect();
    Found { sentences, ..Found::saying(Decision::Hold, verdict) }
}

fn standing(it: &Transfer) -> String {
    format!(
        "{} ({}): {}. {}",
        it.proposal.id,
        it.proposal.words(),
        it.state.label().to_lowercase(),
        it.progress()
    )
    .trim_end()
    .to_owned()
}

fn documents(question: &Question<'_>) -> Found {
    let books = question.position.books();
    let reading = &question.reading;
    let mut found = Vec::new();
    let money = |it| words::exact_money(it, books.currency());
    let describe = |side: Side, ledger: &Ledger, id: DocumentId| {
        let it = ledger.document(id);
        let state =
            match (it.paid_on.filter(|_| it.open.is_zero()), question.position.cash.expected_on(side, id)) {
                (Some(day), _) => format!("was paid on {}", words::date(day)),
                _ if it.open.is_zero() => "is settled".to_owned(),
                (_, Some(day)) => format!(
                    "has {} open, due {} and expected by {}",
                    money(it.open),
                    words::date(it.due),
                    words::date(day)
                ),
                _ => format!(
                    "has {} open, due {}, with no day in the forecast",
                    money(it.open),
                    words::date(it.due)
                ),
            };
        let noun = match side {
            Side::Receivable => "Invoice",
            Side::Payable => "Bill",
        };
        format!("{noun} {} of {} {state}.", it.number, ledger.parties.name(it.party))
    };
    for (side, ledger) in Side::BOTH.into_iter().filter_map(|side| Some((side, books.ledger(side)?))) {
        let numbered = reading.documents.iter().filter(|it| it.0 == side).map(|it| it.1);
        found.extend(
            numbered
                .filter(|&id| {
                    reading.parties.is_empty() || reading.parties.contains(&(side, ledger.document(id).party))
                })
                .map(|id| describe(side, ledger, id)),
        );
        for &(_, party) in
            reading.parties.iter().filter(|it| it.0 == side && reading.documents.is_empty()).take(LISTED)
        {
            let mut open: Vec<_> = ledger.open().filter(|(_, it)| it.party == party).collect();
            open.sort_by_key(|(_, it)| std::cmp::Reverse(it.open));
            let name = ledger.parties.name(party);
            let total = money(open.iter().map(|(_, it)| it.open).sum());
            let owes = match side {
                Side::Receivable => "owes",
                Side::Payable => "is owed",
            };
            found.push(format!("{name} {owes} {total}, on {}.", words::count(open.len(), "open document")));
            found.extend(open.into_iter().take(3).map(|(id, _)| describe(side, ledger, id)));
        }
    }
    match found.split_first() {
        Some((first, rest)) => Found {
            sentences: rest.iter().take(2 * LISTED).cloned().collect(),
            ..Found::saying(Decision::Hold, first)
        },
        None => Found {
            missing: vec![
                "An invoice's or bill's number, or a customer's or supplier's name, as the books have it."
                    .to_owned(),
            ],
            ..Found::saying(Decision::NeedMoreInfo, "Nothing in the books matches that.")
        },
    }
}
