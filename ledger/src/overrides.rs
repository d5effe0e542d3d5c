//! What people know that the ledgers do not.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Currency, Date, Money, Side, words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Override {
    pub id: EntryId,
    #[serde(flatten)]
    pub knowledge: Knowledge,
    pub by: String,
    pub reason: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// It applies to books of this date or earlier.
    pub until: Date,
}

/// Of anything that a person has entered. A later one sorts later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct EntryId(pub Uuid);

impl EntryId {
    /// The id's random last characters, which are enough to name it.
    pub fn short(self) -> String {
        self.0.simple().to_string().split_off(24)
    }

    pub fn is_named(self, name: &str) -> bool {
        [self.short(), self.0.to_string()].iter().any(|own| own.eq_ignore_ascii_case(name.trim()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Knowledge {
    /// Without an amount, of all that is open.
    Promise {
        document: DocumentName,
        date: Date,
        amount: Option<Money>,
    },
    Dispute {
        document: DocumentName,
    },
    /// Our own view of when it will be paid, which outranks all else.
    Expected {
        document: DocumentName,
        date: Date,
    },
    Hold {
        document: DocumentName,
    },
    /// Cash that is in no ledger. In is positive.
    Line {
        name: String,
        amount: Money,
        date: Date,
        category: Option<String>,
        /// It is a scheduled payment that was put off from this day, and counts once the schedule no longer has it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        moved_from: Option<Date>,
    },
}

/// How a document is found again in the next books.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DocumentName {
    pub side: Side,
    pub party: String,
    pub number: String,
    pub entity: Option<String>,
    /// When the override was made, which tells whether a part that was promised has since been paid.
    pub open: Money,
}

impl Knowledge {
    pub fn document(&self) -> Option<&DocumentName> {
        match self {
            Knowledge::Promise { document, .. }
            | Knowledge::Dispute { document }
            | Knowledge::Expected { document, .. }
            | Knowledge::Hold { document } => Some(document),
            Knowledge::Line { .. } => None,
        }
    }

    pub fn date(&self) -> Option<Date> {
        match *self {
            Knowledge::Promise { date, .. }
            | Knowledge::Expected { date, .. }
            | Knowledge::Line { date, .. } => Some(date),
            Knowledge::Dispute { .. } | Knowledge::Hold { .. } => None,
        }
    }

    /// Such as `Alder Tools R1: promised for 10 Apr 2026`.
    pub fn words(&self, currency: Currency) -> String {
        let day = self.date().map(words::date).unwrap_or_default();
        let money = |it| words::money(it, currency);
        let subject = self.document().map(|it| format!("{} {}", it.party, it.number)).unwrap_or_default();
        match self {
            Knowledge::Promise { amount: Some(part), .. } => {
                format!("{subject}: {} promised for {day}", money(*part))
            }
            Knowledge::Promise { .. } => format!("{subject}: promised for {day}"),
            Knowledge::Dispute { .. } => format!("{subject}: disputed"),
            Knowledge::Expected { .. } => format!("{subject}: expected on {day}"),
            Knowledge::Hold { .. } => format!("{subject}: on hold"),
            Knowledge::Line { name, amount, .. } => {
                format!(
                    "{name}: {} {} on {day}",
                    money(amount.abs()),
                    if amount.is_negative() { "out" } else { "in" }
                )
            }
        }
    }
}

/// An override as it stands against one day's books.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overridden {
    #[serde(flatten)]
    pub entry: Override,
    pub standing: Standing,
    /// What is open on its document, if that is in the books.
    pub open: Option<Money>,
}

/// Those that need attention first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// Its day has passed, and the money is still owed.
    Broken,
    /// Its document is no longer in the books.
    Gone,
    /// A line whose day has passed, and which no statement shows. It is expected on the next business day.
    RolledForward,
    InForce,
    /// A payment that was put off, and which the schedule still has on its first day.
    Waiting,
    /// By a newer word on its document.
    Replaced,
    Expired,
    /// Its document is settled, its promise kept, or its line is on a statement.
    Done,
}

impl Standing {
    pub fn label(self) -> &'static str {
        match self {
            Standing::Broken => "Broken",
            Standing::Gone => "Document gone",
            Standing::RolledForward => "Rolled forward",
            Standing::InForce => "In force",
            Standing::Waiting => "Waiting",
            Standing::Replaced => "Replaced",
            Standing::Expired => "Expired",
            Standing::Done => "Done",
        }
    }
}
