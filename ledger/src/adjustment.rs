//! What a person knows of one customer, supplier or item that no file says. It lasts until it is taken back.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Books, Date, EntryId, InventoryKind, Share, words};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Adjustment {
    pub id: EntryId,
    pub about: About,
    /// A party's name, an item's SKU or a category, as the books spell it.
    pub name: String,
    #[serde(flatten)]
    pub change: Adjusting,
    pub reason: String,
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum About {
    Customer,
    Supplier,
    Item,
    /// Every item of one.
    Category,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Adjusting {
    /// `step` is a lever's key.
    LeaveOut {
        step: String,
    },
    Assume {
        step: String,
        own: OwnAssumptions,
    },
    Mark {
        mark: SupplierMark,
    },
    Kind {
        kind: InventoryKind,
    },
}

/// What is none stays as the settings have it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OwnAssumptions {
    #[schemars(with = "Option<String>")]
    pub take_up: Option<Share>,
    pub terms_days: Option<u16>,
    /// The day from which the step applies to it.
    pub from: Option<Date>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SupplierMark {
    #[default]
    Negotiable,
    /// No step asks it for terms or time, or changes when it is paid.
    NotNegotiable,
    /// Nor does any change its orders.
    Critical,
}

impl SupplierMark {
    pub const ALL: [SupplierMark; 3] =
        [SupplierMark::Negotiable, SupplierMark::NotNegotiable, SupplierMark::Critical];

    pub fn key(self) -> &'static str {
        match self {
            SupplierMark::Negotiable => "negotiable",
            SupplierMark::NotNegotiable => "not_negotiable",
            SupplierMark::Critical => "critical",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            SupplierMark::Negotiable => "Negotiable",
            SupplierMark::NotNegotiable => "Not negotiable",
            SupplierMark::Critical => "Critical",
        }
    }
}

impl About {
    pub fn noun(self) -> &'static str {
        match self {
            About::Customer => "customer",
            About::Supplier => "supplier",
            About::Item => "item",
            About::Category => "category",
        }
    }
}

impl OwnAssumptions {
    pub fn or(self, earlier: OwnAssumptions) -> OwnAssumptions {
        OwnAssumptions {
            take_up: self.take_up.or(earlier.take_up),
            terms_days: self.terms_days.or(earlier.terms_days),
            from: self.from.or(earlier.from),
        }
    }

    /// Such as `take-up of 20%, from 1 Feb 2027`.
    pub fn words(self) -> String {
        let parts = [
            self.take_up.map(|it| format!("take-up of {}", words::percent(it.to_f64()))),
            self.terms_days.map(|it| format!("terms of {}", words::days(it.into()))),
            self.from.map(|it| format!("from {}", words::date(it))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Adjustment {
    pub fn step(&self) -> Option<&str> {
        match &self.change {
            Adjusting::LeaveOut { step } | Adjusting::Assume { step, .. } => Some(step),
            Adjusting::Mark { .. } | Adjusting::Kind { .. } => None,
        }
    }

    /// They speak of the same thing, so only the later counts.
    pub fn is_like(&self, other: &Adjustment) -> bool {
        (self.about, &self.name, self.step()) == (other.about, &other.name, other.step())
    }

    /// What it does, without its subject or its step.
    pub fn words(&self) -> String {
        match &self.change {
            Adjusting::LeaveOut { .. } => "left out".to_owned(),
            Adjusting::Assume { own, .. } => own.words(),
            Adjusting::Mark { mark } => mark.label().to_lowercase(),
            Adjusting::Kind { kind } => InventoryKind::label(Some(*kind)).to_lowercase(),
        }
    }
}

impl Books {
    /// `adjustments` are the oldest first. An item's own kind outranks its category's.
    pub fn adjust(&mut self, adjustments: Vec<Adjustment>) {
        for about in [About::Category, About::Item] {
            for adjustment in adjustments.iter().filter(|it| it.about == about) {
                let Adjusting::Kind { kind } = adjustment.change else { continue };
                for item in self.stock.iter_mut().flat_map(|stock| &mut stock.items) {
                    if *(if about == About::Item { &item.sku } else { &item.category }) == adjustment.name {
                        item.kind = Some(kind);
                    }
                }
            }
        }
        self.adjustments = adjustments;
    }
}
