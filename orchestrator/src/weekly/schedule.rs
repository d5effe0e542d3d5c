//! Listing, confirming, changing and adding the items of the schedule.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::task::block_in_place;
use wco_forecast::Evidence;
use wco_ledger::{
    Books, Date, ItemDates, KeptItem, Recurrence, Repeat, ScheduleEntry, ScheduleId, reads_as_cost,
};
use wco_report::{ItemState, Schedule, ScheduleItem};

use super::{checked, checked_amount, checked_category, checked_date, invalid, new_id};
use crate::{Error, Fault, History, clock};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewItem {
    pub name: String,
    /// In the company's currency, and negative for cash going out.
    #[schemars(with = "String")]
    pub amount: Decimal,
    /// Its first day.
    pub date: Date,
    pub repeat: Option<Repeat>,
    /// Its last day, if it repeats.
    pub until: Option<Date>,
    pub category: Option<String>,
    /// The roadmap may put it off when cash is short.
    #[serde(default)]
    pub movable: bool,
}

/// What is left out stays as it is. With nothing at all, the item is confirmed.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemChange {
    pub name: Option<String>,
    pub category: Option<String>,
    /// Of each payment, and negative for cash going out.
    #[schemars(with = "Option<String>")]
    pub amount: Option<Decimal>,
    /// Its next day. The later ones move with it.
    pub next: Option<Date>,
    pub repeat: Option<Repeat>,
    /// Its last day. One that has passed ends it now.
    pub until: Option<Date>,
    pub movable: Option<bool>,
}

impl History {
    /// As the next run on the latest books would have it.
    pub async fn schedule(&self) -> Result<Schedule, Error> {
        Ok(schedule_of(&self.latest_books_as_entered().await?))
    }

    pub async fn add_item(&self, new: &NewItem, by: &str) -> Result<ScheduleItem, Error> {
        let books = self.latest_books_as_entered().await?;
        let first = checked_date(Some(new.date), &books)?;
        if new.until.is_some_and(|until| until < first) {
            return Err(invalid("It would end before it begins. Give a later last day."));
        }
        let kept = KeptItem {
            name: checked("An item's name", &new.name, 100)?,
            category: checked_category(new.category.as_deref())?,
            amount: checked_amount(new.amount, &books)?,
            dates: ItemDates { first, recurrence: Recurrence::of(first, new.repeat) },
        };
        if kept.amount.is_positive()
            && reads_as_cost([&kept.name, kept.category.as_deref().unwrap_or_default()])
        {
            return Err(invalid(format!(
                "{} reads as a cost, so write it with a minus sign. If it does come in, give it the category `income`.",
                kept.name
            )));
        }
        let item = ScheduleId::of(&new_id().0.to_string());
        let movable = new.movable.then_some(true);
        self.enter(books, ScheduleEntry { until: new.until, kept: Some(kept), movable, ..blank(item, by) })
            .await
    }

    pub async fn change_item(&self, id: &str, change: &ItemChange, by: &str) -> Result<ScheduleItem, Error> {
        let books = self.latest_books_as_entered().await?;
        let item = find(&books, id)?;
        let is_confirmation = *change == ItemChange::default();
        let amount = change.amount.map(|it| checked_amount(it, &books)).transpose()?;
        if amount.is_some_and(|it| it.is_positive() != item.amount.is_positive()) {
            let sign = if item.amount.is_positive() {
                "comes in, so its amount is positive"
            } else {
                "goes out, so its amount is negative"
            };
            return Err(invalid(format!("{} {sign}. To turn it round, end it and add another.", item.name)));
        }
        let mut entry = ScheduleEntry {
            name: change.name.as_deref().map(|it| checked("An item's name", it, 100)).transpose()?,
            category: checked_category(change.category.as_deref())?,
            // One that varies goes on following the bank.
            amount: amount.or((is_confirmation && item.is_fixed).then_some(item.amount)),
            dates: new_dates(&item, change, &books)?,
            until: change.until,
            movable: change.movable,
            ..blank(item.id.clone(), by)
        };
        if is_confirmation || entry.amount.is_some() || entry.dates.is_some() {
            let usual = || Some(ItemDates { first: item.next?, recurrence: item.recurrence.clone() });
            entry.kept = entry.dates.clone().or_else(usual).map(|dates| KeptItem {
                name: item.name.clone(),
                category: item.category.clone(),
                amount: item.amount,
                dates,
            });
        }
        self.enter(books, entry).await
    }

    /// Takes back all that was said of it, so that an item that was added goes.
    pub async fn reset_item(&self, id: &str, by: &str) -> Result<(), Error> {
        let books = self.latest_books_as_entered().await?;
        let item = find(&books, id)?;
        for entry in books.schedule_entries.iter().filter(|it| it.item == item.id) {
            self.store.withdraw(&books.settings.id, entry.id, new_id(), by).await?;
        }
        Ok(())
    }

    async fn enter(&self, mut books: Books, entry: ScheduleEntry) -> Result<ScheduleItem, Error> {
        self.store.add_entry(&books.settings.id, entry.id, &entry).await?;
        let item = entry.item.clone();
        books.schedule_entries.push(entry);
        find(&books, item.as_str())
    }
}

fn schedule_of(books: &Books) -> Schedule {
    let evidence = block_in_place(|| Evidence::of(books));
    Schedule {
        as_of: books.as_of,
        currency: books.currency(),
        checked_against: evidence.checked_against,
        items: evidence.schedule(books),
    }
}

/// By its id, or by its name if no other has it.
fn find(books: &Books, id: &str) -> Result<ScheduleItem, Error> {
    let mut items = schedule_of(books).items;
    items.retain(|it| it.id.as_str() == id || it.name.to_lowercase() == id.trim().to_lowercase());
    match (items.pop(), items.is_empty()) {
        (Some(item), true) => Ok(item),
        (Some(_), false) => Err(invalid("Several items have that name. Give the id, which the list shows.")),
        (None, _) => {
            Err(Fault::Missing.saying("The schedule has no such item. The list gives each one's id."))
        }
    }
}

fn new_dates(item: &ScheduleItem, change: &ItemChange, books: &Books) -> Result<Option<ItemDates>, Error> {
    let is_over = item.state == ItemState::OneOff || item.next.is_none();
    if change.next.is_none() && change.repeat.is_none() && !(is_over && change.amount.is_some()) {
        return Ok(None);
    }
    let first = checked_date(change.next.or(item.next.filter(|_| !is_over)), books)?;
    let recurrence = match change.repeat {
        Some(repeat) => Recurrence::of(first, Some(repeat)),
        None => item.recurrence.moved(item.next.unwrap_or(first), first),
    };
    Ok(Some(ItemDates { first, recurrence }))
}

fn blank(item: ScheduleId, by: &str) -> ScheduleEntry {
    ScheduleEntry {
        id: new_id(),
        item,
        name: None,
        category: None,
        amount: None,
        dates: None,
        until: None,
        kept: None,
        movable: None,
        by: by.to_owned(),
        at: clock::now(),
    }
}
