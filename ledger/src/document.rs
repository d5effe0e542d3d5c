//! Invoices, bills and their payments.

use compact_str::CompactString;
use enum_map::Enum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::names::id;
use crate::{Currency, Date, Discount, EntityId, Id, Money, Names, Origin, PartyId, Table, Terms, TermsId};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Enum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Receivable,
    Payable,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Receivable, Side::Payable];

    pub fn table(self) -> Table {
        match self {
            Side::Receivable => Table::Receivables,
            Side::Payable => Table::Payables,
        }
    }

    pub fn party_noun(self) -> &'static str {
        match self {
            Side::Receivable => "customer",
            Side::Payable => "supplier",
        }
    }

    /// An amount owed on this side as a movement of cash: in is positive.
    pub fn cash(self, owed: Money) -> Money {
        match self {
            Side::Receivable => owed,
            Side::Payable => -owed,
        }
    }
}

id!(
    /// A document's place in its ledger.
    DocumentId
);

/// One side's documents as they stood at the books' date. Nothing later is in here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// In file order, settled ones too.
    pub documents: Vec<Document>,
    pub payments: Vec<Payment>,
    pub parties: Names<PartyId>,
    pub entities: Names<EntityId>,
    pub terms: Vec<Terms>,
}

impl Ledger {
    pub fn document(&self, id: DocumentId) -> &Document {
        &self.documents[id.index()]
    }

    /// Documents with something still owed or still to be credited.
    pub fn open(&self) -> impl Iterator<Item = (DocumentId, &Document)> {
        let all = self.documents.iter().enumerate();
        all.filter(|(_, document)| !document.open.is_zero())
            .map(|(at, document)| (DocumentId::at(at), document))
    }

    /// The early-payment discounts that the document's terms offer, the earliest deadline first.
    pub fn discounts(&self, document: &Document) -> impl Iterator<Item = Discount> {
        let issued = document.issued;
        document.terms.into_iter().flat_map(move |id| self.terms[id.index()].discounts(issued))
    }
}

/// An invoice, a bill, one instalment of either, or, if negative, a credit or unapplied cash.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "crate::rows::DocumentRow", into = "crate::rows::DocumentRow")]
pub struct Document {
    /// May be empty.
    pub number: CompactString,
    pub party: PartyId,
    pub entity: Option<EntityId>,
    pub issued: Date,
    pub due: Date,
    pub amount: Money,
    pub open: Money,
    /// The day on which cash closed it. None if it is open, if the ledger gives no such day, or if
    /// it was wholly credited or written off: those say nothing of how the party pays.
    pub paid_on: Option<Date>,
    pub promised_on: Option<Date>,
    /// None if the ledger gives no terms, or none that could be read.
    pub terms: Option<TermsId>,
    /// The currency it was written in. `amount` and `open` are already in the company's.
    pub currency: Currency,
    pub disputed: bool,
    pub hold: bool,
    /// The first day on which a held bill may be paid, if its hold has an end. It is after the books' date.
    pub hold_ends: Option<Date>,
    pub critical: bool,
    /// From shipping to the invoice's date, if the ledger says when it was shipped.
    pub days_to_invoice: Option<u8>,
    pub origin: Origin,
}

impl Document {
    /// Days of credit given; never negative.
    pub fn terms_days(&self) -> i32 {
        (self.due - self.issued).max(0)
    }

    pub fn bucket(&self, as_of: Date) -> Bucket {
        Bucket::of(as_of - self.due)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "crate::rows::PaymentRow", into = "crate::rows::PaymentRow")]
pub struct Payment {
    /// For instalments, the earliest one that this payment went towards.
    pub document: DocumentId,
    pub date: Date,
    pub amount: Money,
    pub kind: PaymentKind,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PaymentKind {
    Cash,
    Credit,
    WriteOff,
}

/// An aging bucket, by days past due.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Enum, Serialize, Deserialize, JsonSchema,
)]
pub enum Bucket {
    #[serde(rename = "current")]
    Current,
    #[serde(rename = "1-30")]
    To30,
    #[serde(rename = "31-60")]
    To60,
    #[serde(rename = "61-90")]
    To90,
    #[serde(rename = "90+")]
    Over90,
}

impl Bucket {
    pub const ALL: [Bucket; 5] = [Bucket::Current, Bucket::To30, Bucket::To60, Bucket::To90, Bucket::Over90];

    pub fn of(days_past_due: i32) -> Bucket {
        match days_past_due {
            ..=0 => Bucket::Current,
            1..=30 => Bucket::To30,
            31..=60 => Bucket::To60,
            61..=90 => Bucket::To90,
            _ => Bucket::Over90,
        }
    }

    /// Its name in the report and in the settings.
    pub fn key(self) -> &'static str {
        match self {
            Bucket::Current => "current",
            Bucket::To30 => "1-30",
            Bucket::To60 => "31-60",
            Bucket::To90 => "61-90",
            Bucket::Over90 => "90+",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Bucket::Current => "not yet due",
            Bucket::To30 => "1–30 days overdue",
            Bucket::To60 => "31–60 days overdue",
            Bucket::To90 => "61–90 days overdue",
            Bucket::Over90 => "over 90 days overdue",
        }
    }
}
