//! A ledger's rows into documents.

use compact_str::CompactString;
use foldhash::HashMap;
use wco_ledger::{Date, Document, FindingCode, Id, Ledger, Level, Money, Side, TermsId};

use super::{Detail, Draft, Standing, name};
use crate::assemble::Context;
use crate::export::layout::{OWN_LEDGER, Status};
use crate::field::Field;
use crate::log::{Kind, Log};
use crate::sheet::{Column, Row, Sheet};
use crate::text::quoted;

const NO_DUE_DATE: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::NoDueDate,
    what: "These documents have no due date or usable terms, so they are taken as due when issued",
    advice: "Fill in `due` or `terms`, or give your usual terms in the settings, like receivables = \"Net 30\".",
};
const DUE_BEFORE_ISSUE: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::DueBeforeIssue,
    what: "These open documents fall due before they were issued",
    advice: "They are aged from the due date given; check both dates.",
};
const ODD_OPEN_AMOUNT: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::OddOpenAmount,
    what: "These documents have an open amount that is not between zero and their amount",
    advice: "The open amount is used; check both figures.",
};
const UNCLEAR_STATUS: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::UnclearStatus,
    what: "These statuses do not say how much is open, so they are read as open",
    advice: "Fill in `open_amount`, or use open, paid, void, draft or cancelled.",
};

const PART_PAID: Kind = Kind {
    level: Level::Error,
    code: FindingCode::NoOpenAmount,
    what: "These invoices are part paid, but nothing says by how much, so they count in full",
    advice: "Fill in `open_amount`, or list their payments.",
};
const ODD_SHIP_DATE: Kind = Kind {
    level: Level::Info,
    code: FindingCode::ShipDateUnread,
    what: "These ship dates cannot be read, so they are left out",
    advice: "Write a date, or leave the cell empty.",
};

struct Reader<'a> {
    draft: Draft<'a>,
    context: &'a Context<'a>,
    side: Side,
    has_payments: bool,
    usual_terms: Option<TermsId>,
    /// Few texts recur in many rows, so each is read once.
    terms: HashMap<CompactString, Option<TermsId>>,
    statuses: HashMap<CompactString, Option<Status>>,
}

/// None if no row could be read.
pub fn read<'a>(
    side: Side,
    sheet: &Sheet<'a>,
    has_payments: bool,
    context: &'a Context<'a>,
    log: &mut Log,
) -> Option<Draft<'a>> {
    let party = if side == Side::Receivable { Field::Customer } else { Field::Supplier };
    let columns = [
        Field::Invoice,
        party,
        Field::Entity,
        Field::Issued,
        Field::Due,
        Field::Terms,
        Field::Currency,
        Field::Amount,
        Field::OpenAmount,
        Field::PaidOn,
        Field::Status,
        Field::PromisedOn,
        Field::Disputed,
        Field::Hold,
        Field::Critical,
        Field::Shipped,
        Field::HoldEnds,
    ];
    let columns = columns.map(|field| sheet.column(field));
    let rows = sheet.most_rows();
    let ledger = Ledger { documents: Vec::with_capacity(rows), ..Ledger::default() };
    let draft = Draft { files: context.files, ledger, details: Vec::with_capacity(rows), undated: 0 };
    let mut reader = Reader {
        draft,
        context,
        side,
        has_payments,
        usual_terms: None,
        terms: HashMap::default(),
        statuses: HashMap::default(),
    };
    sheet.each(log, |row| reader.row(row, &columns).unwrap_or_default()).then_some(reader.draft)
}

impl Reader<'_> {
    fn row(&mut self, row: &mut Row<'_>, columns: &[Column; 17]) -> Option<()> {
        let [invoice, party, entity, issued, due, terms, currency, amount, open, paid_on, rest @ ..] =
            *columns;
        let [status_column, promised_on, disputed, hold, critical, shipped, hold_ends] = rest;
        let status = self.status(row.raw(status_column));
        if status == Some(Status::Void) {
            return None;
        }
        let Context { as_of, rates, .. } = *self.context;
        let currency = rates.currency(row, currency);
        let (party, issued, due) = (row.text(party), row.date(issued), row.date(due));
        let [amount, open] =
            [amount, open].map(|it| row.amount(it, Some(currency)).map(|it| currency.round(it)));
        let (paid_on, promised_on) = (row.date(paid_on), row.date(promised_on));
        let [disputed, hold, critical] = [disputed, hold, critical].map(|column| row.flag(column));
        let hold_ends = row.date(hold_ends);
        let hold = hold && hold_ends.is_none_or(|day| day > as_of);
        let shipped = row.unless_unreadable(shipped, &ODD_SHIP_DATE, Row::date);
        row.sound()?;
        let (party, issued, amount) = (party?, issued?, amount?);

        let mut document = Document {
            number: row.raw(invoice).into(),
            party: self.draft.ledger.parties.intern(party),
            entity: row.text(entity).map(|entity| self.draft.ledger.entities.intern(entity)),
            issued,
            due: due.unwrap_or(issued),
            amount,
            open: match (paid_on, open) {
                (Some(day), _) if day > as_of => amount,
                (Some(_), _) => Money::ZERO,
                (None, Some(open)) => open,
                (None, None) if status == Some(Status::Paid) => Money::ZERO,
                (None, None) => amount,
            },
            paid_on: paid_on.filter(|day| *day <= as_of),
            promised_on,
            terms: None,
            currency,
            disputed,
            hold,
            hold_ends: hold_ends.filter(|_| hold),
            critical,
            days_to_invoice: shipped.and_then(|day| u8::try_from((issued - day).max(0)).ok()),
            origin: row.origin,
        };
        let is_paid = paid_on.map_or(status == Some(Status::Paid), |day| day <= as_of);
        let stated_open = open.or(is_paid.then_some(Money::ZERO));
        let mut detail = Detail { fingerprint: row.fingerprint(), stated_open, standing: Standing::Later };
        if issued > as_of {
            self.push(document, detail);
            return Some(());
        }
        detail.standing = Standing::Counts;
        rates.require(row, currency)?;
        if matches!(status, None | Some(Status::PartPaid)) && open.is_none() && paid_on.is_none() {
            let text = row.raw(status_column);
            let flatters = status.is_some() && self.side == Side::Receivable && !self.has_payments;
            row.note(if flatters { &PART_PAID } else { &UNCLEAR_STATUS }, || {
                format!("{} on {}", quoted(text), name(&document))
            });
        }
        check(&document, row);
        document.terms = row.text(terms).and_then(|text| self.terms(text, row));
        if due.is_none() && row.text(terms).is_none() {
            document.terms = self.usual_terms();
        }
        match (due, document.terms) {
            (None, Some(terms)) => self.push_by_terms(document, detail, terms),
            (None, None) => {
                row.note(&NO_DUE_DATE, || name(&document));
                self.draft.undated += usize::from(document.open.is_positive());
                self.push(document, detail);
            }
            (Some(_), _) => self.push(document, detail),
        }
        Some(())
    }

    fn push(&mut self, document: Document, detail: Detail) {
        self.draft.ledger.documents.push(document);
        self.draft.details.push(detail);
    }

    /// Makes a document of each instalment that the terms give. What is paid settles the earliest first.
    fn push_by_terms(&mut self, mut rest: Document, mut detail: Detail, terms: TermsId) {
        let terms = &self.draft.ledger.terms[terms.index()];
        let early: Vec<(_, Date)> = terms.early_instalments(rest.issued).collect();
        rest.due = terms.due(rest.issued);
        let whole = rest.amount;
        for (share, due) in early.into_iter().filter(|_| whole.is_positive()) {
            let amount = rest.currency.round(whole * share).min(rest.amount);
            rest.amount -= amount;
            let open = (rest.open - rest.amount).clamp(Money::ZERO, amount);
            rest.open -= open;
            let stated_open = detail.stated_open.map(|_| Money::ZERO);
            // The day that closed the whole says nothing of when an earlier part was paid.
            self.push(
                Document { due, amount, open, paid_on: None, ..rest.clone() },
                Detail { stated_open, ..detail },
            );
            detail.fingerprint = detail.fingerprint.wrapping_add(1);
        }
        self.push(rest, detail);
    }

    fn terms(&mut self, text: &str, row: &mut Row<'_>) -> Option<TermsId> {
        if let Some(known) = self.terms.get(text) {
            return *known;
        }
        let list = &mut self.draft.ledger.terms;
        let id = self.context.terms.read(text, row).map(|terms| {
            list.push(terms);
            TermsId::at(list.len() - 1)
        });
        self.terms.insert(text.into(), id);
        id
    }

    fn usual_terms(&mut self) -> Option<TermsId> {
        let (usual, list) = (self.context.terms.usual(self.side)?, &mut self.draft.ledger.terms);
        Some(*self.usual_terms.get_or_insert_with(|| {
            list.push(usual.clone());
            TermsId::at(list.len() - 1)
        }))
    }

    /// None if it is not known.
    fn status(&mut self, text: &str) -> Option<Status> {
        if text.is_empty() {
            return Some(Status::Issued);
        }
        *self.statuses.entry(text.into()).or_insert_with(|| OWN_LEDGER.statuses.of(text))
    }
}

fn check(document: &Document, row: &mut Row<'_>) {
    let Document { amount, open, .. } = *document;
    if open.is_zero() {
        return;
    }
    if document.due < document.issued {
        row.note(&DUE_BEFORE_ISSUE, || name(document));
    }
    if open.abs() > amount.abs() || open.is_negative() != amount.is_negative() {
        row.note(&ODD_OPEN_AMOUNT, || name(document));
    }
}
