//! A run's letters, and the company's own wording of them.

use tokio::task::block_in_place;
use wco_ledger::{About, Side};
use wco_letters::Writer;
use wco_report::{Letter, LetterKind, LetterTemplate, OwnTemplate};

use super::{adjustments, invalid, new_id};
use crate::{Error, History, OpenRun, clock};

impl OpenRun {
    /// For one party, or else for all that need one.
    pub async fn letters(&self, kind: LetterKind, party: Option<&str>) -> Result<Vec<Letter>, Error> {
        let ledgers = self.ledgers();
        let (books, flows) = (self.books(&ledgers).await?, self.flows(&ledgers).await?);
        let about = if kind.side() == Side::Receivable { About::Customer } else { About::Supplier };
        let party = party.map(|name| adjustments::find(&books, vec![about], name)).transpose()?;
        let own: Vec<OwnTemplate> = self.history.store.entries(self.company(), None).await?;
        let today = if self.report().demo { books.as_of } else { clock::today() };
        let writer = Writer { books: &books, report: self.report(), flows, own: &own, today };
        Ok(block_in_place(|| writer.letters(kind, party.as_ref().map(|(_, name)| name.as_str()))))
    }
}

impl History {
    pub async fn templates(&self) -> Result<Vec<LetterTemplate>, Error> {
        Ok(wco_letters::templates(&self.store.entries(self.only_company()?, None).await?))
    }

    /// With no text, the built-in wording comes back.
    pub async fn set_template(&self, name: &str, text: Option<&str>, by: &str) -> Result<(), Error> {
        let company = self.only_company()?;
        wco_letters::check(name, text.unwrap_or("Subject:")).map_err(invalid)?;
        let earlier: Vec<OwnTemplate> = self.store.entries(company, None).await?;
        if let Some(text) = text {
            let own = OwnTemplate {
                id: new_id(),
                name: name.to_owned(),
                text: text.to_owned(),
                by: by.to_owned(),
                at: clock::now(),
            };
            self.store.add_entry(company, own.id, &own).await?;
        }
        for it in earlier.iter().filter(|it| it.name == name) {
            self.store.withdraw(company, it.id, new_id(), by).await?;
        }
        Ok(())
    }
}
