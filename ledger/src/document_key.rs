//! What identifies a document, whichever file or line it was read from.

use crate::{Date, Document, Ledger, Side};

/// Instalments differ by their due date. Documents with a blank or repeated number may share a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DocumentKey<'a> {
    pub side: Side,
    pub entity: Option<&'a str>,
    pub party: &'a str,
    pub number: &'a str,
    pub due: Date,
}

impl<'a> DocumentKey<'a> {
    pub fn of(side: Side, ledger: &'a Ledger, document: &'a Document) -> DocumentKey<'a> {
        DocumentKey {
            side,
            entity: document.entity.map(|entity| ledger.entities.name(entity)),
            party: ledger.parties.name(document.party),
            number: &document.number,
            due: document.due,
        }
    }
}
