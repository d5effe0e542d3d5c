//! Things to send, and the templates that they come from.

use std::str::FromStr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Date, EntryId, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LetterKind {
    /// With a reminder that suits the customer's lateness.
    Statement,
    CustomerTerms,
    SupplierTerms,
    /// This week's bills: pay, discount or hold.
    Payments,
    /// Purchase orders to defer or cancel.
    Orders,
}

impl LetterKind {
    pub const ALL: [LetterKind; 5] = [
        LetterKind::Statement,
        LetterKind::CustomerTerms,
        LetterKind::SupplierTerms,
        LetterKind::Payments,
        LetterKind::Orders,
    ];

    pub fn key(self) -> &'static str {
        match self {
            LetterKind::Statement => "statement",
            LetterKind::CustomerTerms => "customer_terms",
            LetterKind::SupplierTerms => "supplier_terms",
            LetterKind::Payments => "payments",
            LetterKind::Orders => "orders",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            LetterKind::Statement => "Statements and reminders",
            LetterKind::CustomerTerms => "New terms for customers",
            LetterKind::SupplierTerms => "New terms from suppliers",
            LetterKind::Payments => "This week’s payment proposal",
            LetterKind::Orders => "Changes to purchase orders",
        }
    }

    pub fn side(self) -> Side {
        match self {
            LetterKind::Statement | LetterKind::CustomerTerms => Side::Receivable,
            LetterKind::SupplierTerms | LetterKind::Payments | LetterKind::Orders => Side::Payable,
        }
    }

    /// What there is to send for a lever, by its key.
    pub fn of_step(key: &str) -> Option<LetterKind> {
        Some(match key {
            "chase_overdue" | "hold_credit" => LetterKind::Statement,
            "shorten_terms" => LetterKind::CustomerTerms,
            "longer_terms" => LetterKind::SupplierTerms,
            "take_discounts" | "pay_when_due" | "defer_bills" | "check_duplicates" => LetterKind::Payments,
            "defer_orders" | "cancel_orders" => LetterKind::Orders,
            _ => return None,
        })
    }
}

impl FromStr for LetterKind {
    type Err = &'static str;
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = LetterKind::ALL.into_iter().find(|it| it.key() == name.replace('-', "_"));
        found.ok_or("use statement, customer-terms, supplier-terms, payments or orders")
    }
}

/// All of it is plain text.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Letter {
    /// The name of the template that it comes from.
    pub template: &'static str,
    pub from: String,
    /// None for a list that stays in the company.
    pub to: Option<String>,
    pub date: Date,
    pub subject: String,
    pub body: Vec<LetterPart>,
    /// For the sender, and no part of the letter.
    pub cautions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LetterPart {
    /// Its lines.
    Paragraph(Vec<String>),
    Table(LetterTable),
}

/// The last column holds amounts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct LetterTable {
    pub heads: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    /// Each with its label.
    pub totals: Vec<(String, String)>,
}

/// A company's own wording of one template.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnTemplate {
    pub id: EntryId,
    pub name: String,
    pub text: String,
    pub by: String,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct LetterTemplate {
    pub name: &'static str,
    /// When it is used.
    pub purpose: &'static str,
    /// What may stand between braces in it.
    pub fields: Vec<&'static str>,
    pub text: String,
    /// None for the built-in wording.
    pub changed_by: Option<String>,
}
