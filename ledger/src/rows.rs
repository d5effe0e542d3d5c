//! How the long lists of the books are stored: as rows, which do not repeat each field's name.
//!
//! A row's columns never change their order. A new one goes last, with a default.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::{
    Currency, Date, Document, DocumentId, EntityId, FileId, ItemId, Money, Origin, PartyId, Payment,
    PaymentKind, TermsId, Usage,
};

/// Days from 1 January 1970.
#[derive(Serialize, Deserialize)]
struct Day(i32);

impl From<Date> for Day {
    fn from(date: Date) -> Day {
        Day(date - Date::EPOCH)
    }
}

impl From<Day> for Date {
    fn from(Day(days): Day) -> Date {
        Date::EPOCH + days
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct DocumentRow(
    CompactString,
    PartyId,
    Option<EntityId>,
    Day,
    Day,
    Money,
    Money,
    Option<Day>,
    Option<Day>,
    Option<TermsId>,
    Currency,
    bool,
    bool,
    bool,
    FileId,
    u32,
    #[serde(default)] Option<u8>,
    #[serde(default)] Option<Day>,
);

impl From<Document> for DocumentRow {
    fn from(document: Document) -> DocumentRow {
        // Naming every field makes a new one an error here, so that it cannot go unstored.
        let Document {
            number,
            party,
            entity,
            issued,
            due,
            amount,
            open,
            paid_on,
            promised_on,
            terms,
            currency,
            disputed,
            hold,
            hold_ends,
            critical,
            days_to_invoice,
            origin,
        } = document;
        DocumentRow(
            number,
            party,
            entity,
            issued.into(),
            due.into(),
            amount,
            open,
            paid_on.map(Day::from),
            promised_on.map(Day::from),
            terms,
            currency,
            disputed,
            hold,
            critical,
            origin.file,
            origin.line,
            days_to_invoice,
            hold_ends.map(Day::from),
        )
    }
}

impl From<DocumentRow> for Document {
    fn from(row: DocumentRow) -> Document {
        let DocumentRow(
            number,
            party,
            entity,
            issued,
            due,
            amount,
            open,
            paid_on,
            promised_on,
            terms,
            currency,
            disputed,
            hold,
            critical,
            file,
            line,
            days_to_invoice,
            hold_ends,
        ) = row;
        Document {
            number,
            party,
            entity,
            issued: issued.into(),
            due: due.into(),
            amount,
            open,
            paid_on: paid_on.map(Date::from),
            promised_on: promised_on.map(Date::from),
            terms,
            currency,
            disputed,
            hold,
            hold_ends: hold_ends.map(Date::from),
            critical,
            days_to_invoice,
            origin: Origin { file, line },
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PaymentRow(DocumentId, Day, Money, PaymentKind, FileId, u32);

impl From<Payment> for PaymentRow {
    fn from(Payment { document, date, amount, kind, origin }: Payment) -> PaymentRow {
        PaymentRow(document, date.into(), amount, kind, origin.file, origin.line)
    }
}

impl From<PaymentRow> for Payment {
    fn from(PaymentRow(document, date, amount, kind, file, line): PaymentRow) -> Payment {
        Payment { document, date: date.into(), amount, kind, origin: Origin { file, line } }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct UsageRow(ItemId, Day, f64, FileId, u32);

impl From<Usage> for UsageRow {
    fn from(Usage { item, date, quantity, origin }: Usage) -> UsageRow {
        UsageRow(item, date.into(), quantity, origin.file, origin.line)
    }
}

impl From<UsageRow> for Usage {
    fn from(UsageRow(item, date, quantity, file, line): UsageRow) -> Usage {
        Usage { item, date: date.into(), quantity, origin: Origin { file, line } }
    }
}
