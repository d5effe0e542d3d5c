//! Notes on a customer, a supplier or an item. No model sees them.

use schemars::JsonSchema;
use serde::Deserialize;
use wco_ledger::About;
use wco_report::PartyNote;

use super::{adjustments, checked, new_id};
use crate::{Error, History, clock};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewNote {
    pub about: About,
    pub name: String,
    pub text: String,
}

impl History {
    /// The oldest first.
    pub async fn notes(&self) -> Result<Vec<PartyNote>, Error> {
        Ok(self.store.entries(self.only_company()?, None).await?)
    }

    pub async fn add_note(&self, new: &NewNote, by: &str) -> Result<PartyNote, Error> {
        let (about, name) = adjustments::find(&self.latest_books().await?, vec![new.about], &new.name)?;
        let text = checked("A note", &new.text, 1_000)?;
        let note = PartyNote { id: new_id(), about, name, text, by: by.to_owned(), on: clock::today() };
        self.store.add_entry(self.only_company()?, note.id, &note).await?;
        Ok(note)
    }

    pub async fn remove_note(&self, id: &str, by: &str) -> Result<PartyNote, Error> {
        self.withdraw("note", id, by, |it: &PartyNote| it.id).await
    }
}
