//! Things to send, written from a run's books and plan. Pure: nothing here sends or stores.

mod mail;
mod payments;
mod statement;
mod steps;
mod template;

use wco_ledger::{Books, Date};
use wco_report::{ExpectedFlows, Letter, LetterKind, OwnTemplate, Report};

pub use mail::{draft, plain_text};
pub use template::{check, templates};

pub struct Writer<'a> {
    pub books: &'a Books,
    /// With people's decisions on it.
    pub report: &'a Report,
    pub flows: &'a [ExpectedFlows],
    /// The oldest first.
    pub own: &'a [OwnTemplate],
    pub today: Date,
}

impl Writer<'_> {
    /// For one party, by its name in the books, or else for all that need one.
    pub fn letters(&self, kind: LetterKind, party: Option<&str>) -> Vec<Letter> {
        match kind {
            LetterKind::Statement => self.statements(party),
            LetterKind::CustomerTerms => self.terms("shorten_terms", kind, party),
            LetterKind::SupplierTerms => self.terms("longer_terms", kind, party),
            LetterKind::Payments => Vec::from_iter(self.payments(party)),
            LetterKind::Orders => self.orders(party),
        }
    }
}
