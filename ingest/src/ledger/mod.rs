//! Receivables and payables, with their payments, as they stood at the books' date.

mod documents;
mod index;
mod payments;
mod settle;

use rayon::slice::ParallelSliceMut;
use wco_ledger::{Document, DocumentId, Finding, FindingCode, Id, Ledger, Level, Money, Side};

pub use payments::Payments;

use crate::BadRow;
use crate::assemble::Context;
use crate::log::{Kind, Log};
use crate::sheet::{Sheet, TOO_LARGE};
use crate::text::shown;
use index::Index;

const LATER: Kind = Kind {
    level: Level::Info,
    code: FindingCode::LaterDocuments,
    what: "These documents were issued after the books' date and are left out",
    advice: "To include them, move as_of.",
};

/// A ledger while it is read. Amounts are still in each document's own currency.
#[derive(Default)]
struct Draft<'a> {
    files: &'a [String],
    ledger: Ledger,
    /// One for each document.
    details: Vec<Detail>,
    /// How many open documents are due when issued for want of a date.
    undated: usize,
}

/// What is known of a row beyond its document.
struct Detail {
    fingerprint: u64,
    /// What the row itself says is open, if it says.
    stated_open: Option<Money>,
    standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Counts,
    /// Issued after the books' date. It is kept for a while, so that its payments go to no other.
    Later,
    Dropped,
}

pub fn read(
    side: Side,
    sheet: Option<&Sheet<'_>>,
    payments: &Payments,
    context: &Context<'_>,
    log: &mut Log,
) -> Option<Ledger> {
    let draft = sheet.and_then(|sheet| documents::read(side, sheet, payments.has(side), context, log));
    let is_supplied = draft.is_some();
    let mut draft = draft.unwrap_or_default();
    if sheet.is_some_and(|sheet| !sheet.more.is_empty()) {
        draft.drop_copies(log);
    }
    let index = Index::new(&mut draft, log);
    let mut matched = payments.matched(side, &draft, &index, context, log);
    matched.par_sort_by_key(|payment| (payment.instalments.start, payment.date));
    for paid in matched.chunk_by(|one, other| one.instalments == other.instalments) {
        let instalments: Vec<_> = index.documents(paid[0].instalments.clone()).collect();
        settle::apply(&mut draft, instalments, paid, context.as_of, log);
    }
    log.findings.extend(draft.no_timing().filter(|_| side == Side::Receivable && !payments.has(side)));
    is_supplied.then(|| draft.finish(context, log))
}

const COPY: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::SameDocuments,
    what: "Two files hold the same documents, so these copies are left out, whatever amounts they give",
    advice: "Keep the newer file, and remove the other.",
};

impl<'a> Draft<'a> {
    fn file(&self, document: &Document) -> &'a str {
        &self.files[document.origin.file.index()]
    }

    /// Customers would then be taken to pay on the day of each sale.
    fn no_timing(&self) -> Option<Finding> {
        let documents = || self.ledger.documents.iter();
        let is_untimed = self.undated > 0
            && self.undated * 2 > documents().filter(|it| it.open.is_positive()).count()
            && documents().all(|it| it.paid_on.is_none());
        let message = "Most invoices have no due date, and none shows when it was paid. Give your usual terms in the \
                       settings, like receivables = \"Net 30\".";
        is_untimed.then(|| Finding::error(FindingCode::NoDueDate, message))
    }

    /// Documents that an earlier file holds too.
    fn drop_copies(&mut self, log: &mut Log) {
        let mut files = foldhash::HashMap::default();
        for (it, detail) in self.ledger.documents.iter().zip(&mut self.details) {
            let key = (it.party, it.entity, &it.number, it.issued, it.number.is_empty().then_some(it.amount));
            let first = *files.entry(key).or_insert(it.origin.file);
            if first != it.origin.file {
                detail.standing = Standing::Dropped;
                log.note(&COPY, &self.files[it.origin.file.index()], it.origin.line, || {
                    format!("{}, also in {}", name(it), self.files[first.index()])
                });
            }
        }
    }

    /// Converts the amounts, and drops the rows that do not count.
    fn finish(self, context: &Context<'_>, log: &mut Log) -> Ledger {
        let Draft { files, mut ledger, details, .. } = self;
        let rates = context.rates;
        let mut ids = Vec::with_capacity(details.len());
        let (mut details, mut kept) = (details.iter(), 0);
        ledger.documents.retain_mut(|document| {
            let standing = details.next().map_or(Standing::Dropped, |detail| detail.standing);
            let file = &files[document.origin.file.index()];
            if standing == Standing::Later {
                log.note(&LATER, file, document.origin.line, || name(document));
            }
            let convert = |amount: Money| match amount.is_zero() {
                true => Some(Money::ZERO),
                false => rates.convert(amount.decimal(), document.currency),
            };
            let amounts = match (standing, convert(document.amount), convert(document.open)) {
                (Standing::Counts, Some(amount), Some(open)) => Some((amount, open)),
                (Standing::Counts, ..) => {
                    let largest = document.amount.abs().max(document.open.abs());
                    let (file, line, column) = (file.to_owned(), document.origin.line, "amount".to_owned());
                    log.reject(BadRow {
                        file,
                        line,
                        column,
                        value: largest.to_string(),
                        problem: TOO_LARGE.into(),
                    });
                    None
                }
                _ => None,
            };
            ids.push(amounts.map(|_| DocumentId::at(kept)));
            kept += usize::from(amounts.is_some());
            amounts.map(|amounts| (document.amount, document.open) = amounts).is_some()
        });
        ledger
            .payments
            .retain_mut(|payment| ids[payment.document.index()].map(|id| payment.document = id).is_some());
        ledger.payments.par_sort_by_key(|payment| payment.origin.line);
        ledger
    }
}

/// How a finding refers to a document.
fn name(document: &Document) -> String {
    if document.number.is_empty() { "one with no number".to_owned() } else { shown(&document.number) }
}
