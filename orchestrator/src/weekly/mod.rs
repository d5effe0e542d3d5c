//! The weekly loop: what people know, how the last forecast did, and sending the next.

mod adjustments;
mod letters;
mod notes;
mod overrides;
mod review;
mod rules;
mod schedule;
mod submit;

use rust_decimal::Decimal;
use uuid::Uuid;
use wco_forecast::YEAR_DAYS;
use wco_ledger::{Books, CompanyId, Date, EntryId, Money};
use wco_report::RunId;
use wco_storage::Entry;

pub use adjustments::NewAdjustment;
pub use notes::NewNote;
pub use overrides::{NewOverride, OverrideKind};
pub use review::variance;
pub use rules::{NewComment, NewRule};
pub use schedule::{ItemChange, NewItem};

use crate::{Error, Fault, History, earlier};

pub(crate) fn new_id() -> EntryId {
    EntryId(Uuid::now_v7())
}

/// Trimmed, and on one line.
pub(crate) fn checked(what: &'static str, text: &str, most: usize) -> Result<String, Error> {
    let text = text
        .split(|it: char| it.is_whitespace() || it.is_control())
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    if (1..=most).contains(&text.chars().count()) { Ok(text) } else { Err(Error::Length { what, most }) }
}

fn invalid(message: impl Into<String>) -> Error {
    Fault::Invalid.saying(message)
}

fn checked_amount(amount: Decimal, books: &Books) -> Result<Money, Error> {
    let currency = books.currency();
    if !amount.is_zero() && amount.abs() <= Money::LIMIT.into() && currency.round(amount).decimal() == amount
    {
        return Ok(currency.round(amount));
    }
    Err(invalid(format!(
        "{amount} is not an amount of {currency}. Give one that is not zero, with at most {} decimals.",
        currency.decimals()
    )))
}

/// In the two years after the books' date.
fn checked_date(date: Option<Date>, books: &Books) -> Result<Date, Error> {
    let [first, last] = [books.as_of + 1, books.as_of + 2 * YEAR_DAYS];
    date.filter(|date| (first..=last).contains(date)).ok_or_else(|| {
        invalid(format!("It needs a date after the latest books'. Give one from {first} to {last}."))
    })
}

fn checked_category(text: Option<&str>) -> Result<Option<String>, Error> {
    text.map(|it| checked("A category", &it.to_lowercase(), 40)).transpose()
}

impl History {
    pub(crate) fn only_company(&self) -> Result<&CompanyId, Error> {
        self.company()?.ok_or(Error::NoRuns)
    }

    /// Those of the newest run, without overrides.
    pub(crate) async fn latest_books(&self) -> Result<Books, Error> {
        let company = self.only_company()?;
        self.books(company, self.latest_id(company).await?).await
    }

    /// With earlier statements, and all that people have entered up to now.
    async fn latest_books_as_entered(&self) -> Result<Books, Error> {
        let mut books = self.latest_books().await?;
        let now = RunId(Uuid::max());
        earlier::add_statements(&mut books, &self.store, now).await?;
        earlier::add_entries(&mut books, &self.store, now).await?;
        Ok(books)
    }

    pub(crate) async fn withdraw<T: Entry>(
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
