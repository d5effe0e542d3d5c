//! What people have said of the schedule's items. It outranks the files, and they are told when the bank disagrees.

use wco_ledger::{Account, Books, Date, Recurrence, ScheduleEntry, ScheduleId, Statement, words};
use wco_report::{ItemSource, ItemState};

use super::replace::{DISAGREES, apart};
use super::{Item, settled};
use crate::bank::Bank;

/// An older row is more likely to have been left in the file than to be unpaid.
const LONGEST_CARRIED_DAYS: i32 = 45;
/// Over a longer time after the statements end, what came in and what suppliers were paid matter as much.
pub(crate) const LONGEST_UNSEEN_DAYS: i32 = 10;

pub(crate) fn apply(items: &mut [Item], books: &Books, bank: &Bank) {
    for item in items {
        let id = item.id.clone();
        books
            .schedule_entries
            .iter()
            .filter(|it| it.item == id)
            .for_each(|entry| change(item, entry, books, bank));
    }
}

/// Those that were added, and those that were confirmed or changed and are no longer in the files.
pub(crate) fn kept(books: &Books, bank: &Bank, is_there: impl Fn(&ScheduleId) -> bool) -> Vec<Item> {
    let mut items = Vec::<Item>::new();
    for entry in books.schedule_entries.iter().filter(|it| !is_there(&it.item)) {
        let Some(kept) = entry.kept.as_ref().filter(|_| items.iter().all(|it| it.id != entry.item)) else {
            continue;
        };
        let dates = kept.dates.clone();
        let mut item = Item {
            category: kept.category.clone(),
            basis: format!("Entered by {}", entry.by),
            ..Item::new(
                entry.item.clone(),
                &kept.name,
                ItemSource::Entered,
                kept.amount,
                dates.recurrence,
                dates.first,
            )
        };
        apply(std::slice::from_mut(&mut item), books, bank);
        roll_forward(&mut item, books);
        items.push(item);
    }
    items
}

fn change(item: &mut Item, entry: &ScheduleEntry, books: &Books, bank: &Bank) {
    let money = |amount: wco_ledger::Money| words::money(amount.abs(), books.currency());
    let last_line =
        item.lines.last().map(|&at| &bank.lines[at]).filter(|_| item.recurrence != Recurrence::Spread);
    item.changed_by = Some(entry.by.clone());
    item.name = entry.name.clone().unwrap_or(item.name.clone());
    item.category = entry.category.clone().or(item.category.take());
    item.movable = entry.movable.unwrap_or(item.movable);
    if item.state == ItemState::OneOff {
        item.question = None;
    }
    if entry.kept.is_some() && (item.state != ItemState::OneOff || entry.dates.is_some()) {
        if item.state == ItemState::Stopped {
            item.question =
                last_line.map(|it| format!("The bank has shown none since {}.", words::date(it.date)));
        }
        item.state = ItemState::Forecast;
        item.until = item.until.filter(|_| item.source == ItemSource::File && entry.dates.is_none());
    }
    if let Some(amount) = entry.amount {
        let differs = |it: &&crate::BankLine| apart(it.amount.to_f64(), amount.to_f64()) > DISAGREES;
        if let Some(line) = last_line.filter(differs).filter(|_| item.question.is_none()) {
            let day = words::date(line.date);
            item.question = Some(format!(
                "It is set to {}, and the bank shows {} on {day}.",
                money(amount),
                money(line.amount)
            ));
        }
        item.amount = amount;
        item.overdue = item.overdue.map(|_| amount);
        item.drift.clear();
        item.variability = 0.0;
    }
    if let Some(dates) = &entry.dates {
        item.recurrence = dates.recurrence.clone();
        item.first = dates.first;
        item.overdue = None;
    }
    if let Some(until) = entry.until {
        item.until = Some(until);
        item.overdue = None;
        item.question = last_line.filter(|it| it.date > until + 4).map(|line| {
            format!(
                "It was ended on {}, and the bank shows {} on {}.",
                words::date(until),
                money(line.amount),
                words::date(line.date)
            )
        });
        if until <= books.as_of {
            item.state = ItemState::Ended;
        }
    }
}

/// A file's one payment is taken as made, unless the statements cover its day and do not show it.
pub(crate) fn carry_unpaid(items: &mut [Item], books: &Books) {
    let Some(from) = crate::statements_reach(books) else { return };
    let to = books.statements.iter().filter_map(Statement::last_day).max().unwrap_or(from);
    let from = from.max(books.as_of - LONGEST_CARRIED_DAYS);
    for item in items.iter_mut().filter(|it| it.source == ItemSource::File && it.amount.is_negative()) {
        if matches!(item.recurrence, Recurrence::Once { on } if (from..=to).contains(&on)) {
            roll_forward(item, books);
        }
    }
}

/// The last day that the statements show, where all free cash is their closing balances.
pub(crate) fn balance_day(books: &Books) -> Option<Date> {
    let is_from_a_statement = |account: &Account| {
        let mut own = books.statements.iter().filter(|it| it.is_of(account));
        own.any(|it| it.balance_on(books.as_of) == Some(account.held.decimal()))
    };
    let last = books.statements.iter().filter_map(Statement::last_day).max();
    last.filter(|_| books.accounts.iter().filter(|it| !it.restricted).all(is_from_a_statement))
}

/// What fell due after the statements end has not yet left their balance.
pub(crate) fn carry_unseen(items: &mut [Item], books: &Books) {
    let is_recent = |day: &Date| (1..=LONGEST_UNSEEN_DAYS).contains(&(books.as_of - *day));
    let Some(day) = balance_day(books).filter(is_recent) else { return };
    let is_dated =
        |it: &&mut Item| it.is_forecast() && it.recurrence != Recurrence::Spread && it.overdue.is_none();
    for item in items.iter_mut().filter(is_dated).filter(|it| it.amount.is_negative()) {
        item.date(day, books);
        let unseen = item.flows.iter().filter(|flow| flow.date <= books.as_of);
        let is_made = settled::is_on_a_statement(books, &item.name, item.amount, day + 1);
        let is_early = matches!(item.recurrence, Recurrence::Once { .. }) && is_made;
        item.overdue = Some(crate::flow::total(unseen)).filter(|it| !it.is_zero() && !is_early);
    }
}

/// One payment whose day has passed is still to come, until the bank shows it or someone ends it.
fn roll_forward(item: &mut Item, books: &Books) {
    let Recurrence::Once { on } = item.recurrence else { return };
    let day = item.paid_on(on, &books.settings.calendar);
    if day > books.as_of || item.state != ItemState::Forecast {
        return;
    }
    if settled::is_on_a_statement(books, &item.name, item.amount, day) {
        item.state = ItemState::Ended;
    } else {
        item.overdue = Some(item.amount);
        item.question = Some(format!(
            "No statement shows it since {}, so it is rolled forward. End it if it is paid.",
            words::date(day)
        ));
    }
}
