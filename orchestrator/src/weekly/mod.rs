//! The weekly loop: what people know, how the last forecast did, and sending the next.

mod overrides;
mod review;
mod rules;
mod submit;

use uuid::Uuid;
use wco_ledger::{Books, CompanyId, EntryId};
use wco_storage::Entry;

pub use overrides::{NewOverride, OverrideKind};
pub use review::variance;
pub use rules::{NewComment, NewRule};
pub use submit::Sendable;

use crate::{Error, Fault, History};

fn new_id() -> EntryId {
    EntryId(Uuid::now_v7())
}

/// Trimmed, and on one line.
fn checked(what: &'static str, text: &str, most: usize) -> Result<String, Error> {
    let text = text
        .split(|it: char| it.is_whitespace() || it.is_control())
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    if (1..=most).contains(&text.chars().count()) { Ok(text) } else { Err(Error::Length { what, most }) }
}

impl History {
    pub(crate) fn only_company(&self) -> Result<&CompanyId, Error> {
        self.company()?.ok_or(Error::NoRuns)
    }

    /// Those of the newest run, without overrides.
    async fn latest_books(&self) -> Result<Books, Error> {
        let company = self.only_company()?;
        self.books(company, self.latest_id(company).await?).await
    }

    async fn withdraw<T: Entry>(
        &self,
        noun: &str,
        name: &str,
        by: &str,
        id: fn(&T) -> EntryId,
    ) -> Result<T, Error> {
        let company = self.only_company()?;
        let found = self.store.entries(company, None).await?.into_iter().find(|it| id(it).is_named(name));
        let found = found.ok_or_else(|| {
            Fault::Missing.saying(format!("This company has no such {noun}. The list gives each one's id."))
        })?;
        self.store.withdraw(company, id(&found), new_id(), by).await?;
        Ok(found)
    }
}
