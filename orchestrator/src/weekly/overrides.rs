//! Entering, listing and removing what people know.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;
use wco_forecast::DAYS;
use wco_ledger::{Books, Currency, Date, DocumentName, Knowledge, Overridden, Override, Side, words};

use wco_report::{Outcome, Recommendation, Report, Ruling};

use super::{checked, checked_amount, checked_category, checked_date, invalid, new_id};
use crate::{Error, History, clock};

/// A dated override outlives its day by this long, so that it is seen if it is broken.
const GRACE_DAYS: i32 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OverrideKind {
    Promise,
    Dispute,
    Expected,
    Hold,
    Line,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewOverride {
    pub kind: OverrideKind,
    /// An invoice's or bill's number, or a line's name.
    pub subject: String,
    /// These three are needed only where two open documents have that number. A part of a name will do.
    pub party: Option<String>,
    pub entity: Option<String>,
    pub side: Option<Side>,
    pub date: Option<Date>,
    /// The part that is promised, or a line's cash, with in positive. In the company's currency.
    #[schemars(with = "Option<String>")]
    pub amount: Option<Decimal>,
    /// Of a line, as in the schedule.
    pub category: Option<String>,
    pub reason: String,
    /// By default two weeks after its date, or else 13 weeks after the latest books'.
    pub until: Option<Date>,
}

impl History {
    /// As they stand against the latest books, whose currency is given too.
    pub async fn overrides(&self) -> Result<(Vec<Overridden>, Currency), Error> {
        let books = self.latest_books_as_entered().await?;
        Ok((books.overrides, books.settings.currency))
    }

    /// It must fit the latest books, and counts from the next run.
    pub async fn add_override(&self, new: &NewOverride, by: &str) -> Result<(Override, Currency), Error> {
        let books = self.latest_books().await?;
        let knowledge = knowledge(new, &books)?;
        let until =
            new.until.unwrap_or(knowledge.date().map_or(books.as_of + DAYS as i32, |date| date + GRACE_DAYS));
        if until < books.as_of {
            return Err(invalid(format!(
                "It would expire before the books' date, {}. Give a later day.",
                books.as_of
            )));
        }
        if let Some(date) = knowledge.date().filter(|&date| until < date) {
            return Err(invalid(format!(
                "It would expire before its own day, {date}. Give a later day, or none."
            )));
        }
        let reason = checked("The reason", &new.reason, 300)?;
        let entry = Override { id: new_id(), knowledge, by: by.to_owned(), reason, at: clock::now(), until };
        self.store.add_entry(&books.settings.id, entry.id, &entry).await?;
        Ok((entry, books.currency()))
    }

    /// The schedule forgets a payment once its day has passed, so each one that an accepted step puts off is kept as
    /// a line. Any other decision on the step takes back those whose first day is still to come.
    pub(crate) async fn keep_moved_payments(
        &self,
        report: &Report,
        advice: &Recommendation,
        ruling: &Ruling,
    ) -> Result<(), Error> {
        let company = &report.company_id;
        let moved = || advice.worklist.items.iter().filter_map(|it| Some((it, it.moved_from?, it.date?)));
        if moved().next().is_none() {
            return Ok(());
        }
        let today = self.store.runs(company, 1).await?.first().map_or(report.as_of, |it| it.as_of);
        let mut kept = Vec::new();
        for entry in self.store.entries::<Override>(company, None).await? {
            match entry.knowledge {
                Knowledge::Line { moved_from: Some(day), .. } if day > today => {
                    self.store.withdraw(company, entry.id, new_id(), &ruling.by).await?;
                }
                Knowledge::Line { name, moved_from: Some(day), .. } => kept.push((name, day)),
                _ => {}
            }
        }
        for (item, from, date) in moved().filter(|_| ruling.outcome == Outcome::Accepted) {
            if kept.contains(&(item.name.clone(), from)) {
                continue;
            }
            let scheduled = report.forecast.schedule.iter().find(|it| it.name == item.name);
            let category = scheduled.and_then(|it| it.category.clone());
            let knowledge = Knowledge::Line {
                name: item.name.clone(),
                amount: -item.amount,
                date,
                category,
                moved_from: Some(from),
            };
            let reason = format!("An accepted step puts it off from {}", words::date(from));
            let entry = Override {
                id: new_id(),
                knowledge,
                by: ruling.by.clone(),
                reason,
                at: ruling.at,
                until: date + GRACE_DAYS,
            };
            self.store.add_entry(company, entry.id, &entry).await?;
        }
        Ok(())
    }

    pub async fn remove_override(&self, name: &str, by: &str) -> Result<Override, Error> {
        self.withdraw("override", name, by, |it: &Override| it.id).await
    }
}

fn knowledge(new: &NewOverride, books: &Books) -> Result<Knowledge, Error> {
    let currency = books.currency();
    let date = || checked_date(new.date, books);
    let amount = new.amount.map(|it| checked_amount(it, books)).transpose()?;
    if amount.is_some() && !matches!(new.kind, OverrideKind::Promise | OverrideKind::Line) {
        return Err(invalid("Only a promise or a line has an amount. Leave it out."));
    }
    Ok(match new.kind {
        OverrideKind::Promise => {
            let document = document(new, books, Some(Side::Receivable))?;
            if amount.is_some_and(|part| part.is_negative() || part > document.open) {
                let open = words::exact_money(document.open, currency);
                return Err(invalid(format!(
                    "{open} is open on {}. Promise a part of that, or give no amount.",
                    document.number
                )));
            }
            Knowledge::Promise { document, date: date()?, amount }
        }
        OverrideKind::Dispute => Knowledge::Dispute { document: document(new, books, new.side)? },
        OverrideKind::Expected => {
            Knowledge::Expected { document: document(new, books, new.side)?, date: date()? }
        }
        OverrideKind::Hold => Knowledge::Hold { document: document(new, books, Some(Side::Payable))? },
        OverrideKind::Line => Knowledge::Line {
            name: checked("A line's name", &new.subject, 100)?,
            amount: amount
                .ok_or_else(|| invalid("A line needs an amount, with a minus sign for cash going out."))?,
            date: date()?,
            category: checked_category(new.category.as_deref())?,
            moved_from: None,
        },
    })
}

fn document(new: &NewOverride, books: &Books, only: Option<Side>) -> Result<DocumentName, Error> {
    let (number, mut found) =
        (checked("A document's number", &new.subject, 100)?, Vec::<DocumentName>::new());
    for (side, ledger) in Side::BOTH
        .into_iter()
        .filter(|&it| only.is_none_or(|only| only == it))
        .filter_map(|it| Some((it, books.ledger(it)?)))
    {
        for (_, it) in
            ledger.open().filter(|(_, it)| it.open.is_positive() && it.number.eq_ignore_ascii_case(&number))
        {
            let (party, entity) = (
                ledger.parties.name(it.party).to_owned(),
                it.entity.map(|it| ledger.entities.name(it).to_owned()),
            );
            match found
                .iter_mut()
                .find(|other| (other.side, &other.party, &other.entity) == (side, &party, &entity))
            {
                Some(instalment) => instalment.open += it.open,
                None => found.push(DocumentName {
                    side,
                    party,
                    number: it.number.to_string(),
                    entity,
                    open: it.open,
                }),
            }
        }
    }
    narrow(&mut found, new.party.as_deref(), |it| &it.party);
    narrow(&mut found, new.entity.as_deref(), |it| it.entity.as_deref().unwrap_or_default());
    let noun = match only {
        Some(Side::Receivable) => "invoice",
        Some(Side::Payable) => "bill",
        None => "invoice or bill",
    };
    let whose = new.party.as_ref().map(|party| format!(" of {party}")).unwrap_or_default();
    let describe = |it: &DocumentName| {
        format!(
            "{}{} in {}",
            it.party,
            it.entity.as_ref().map(|it| format!(" ({it})")).unwrap_or_default(),
            it.side.table().name()
        )
    };
    match found.as_slice() {
        [one] => Ok(one.clone()),
        [] => Err(invalid(format!(
            "No open {noun}{whose} is numbered {number} in the books of {}, so nothing was saved. Check the number.",
            words::date(books.as_of)
        ))),
        several => Err(invalid(format!(
            "{number} is open for {}. Name the party, the entity or the ledger.",
            words::list(&several.iter().take(5).map(describe).collect::<Vec<_>>())
        ))),
    }
}

/// To those of that very name if there are any, and else to those whose name holds it.
fn narrow(found: &mut Vec<DocumentName>, wanted: Option<&str>, name: fn(&DocumentName) -> &str) {
    let Some(wanted) = wanted.map(|it| it.trim().to_lowercase()) else { return };
    let has_exact = found.iter().any(|it| name(it).to_lowercase() == wanted);
    found.retain(|it| {
        if has_exact { name(it).to_lowercase() == wanted } else { name(it).to_lowercase().contains(&wanted) }
    });
}
