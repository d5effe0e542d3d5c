//! Cash outside the ledgers: what people typed, what the bank shows recurring, and the profit and loss's expenses.

pub(crate) mod entries;
mod expenses;
pub(crate) mod found;
pub(crate) mod from_profit;
pub(crate) mod replace;
mod sales_tax;
pub(crate) mod settled;

use std::collections::BTreeMap;

use wco_ledger::{
    Books, Calendar, Category, Currency, Date, Money, Month, Origin, Recurrence, ScheduleId, ScheduledItem,
};
use wco_report::{ItemSource, ItemState, ScheduleItem};

pub(crate) use expenses::{Expense, Expenses, Nature};
pub(crate) use sales_tax::SalesTax;

use crate::{DAYS, Flow, YEAR_DAYS, flow};

/// A date this far outside the horizon could still move into it.
const LONGEST_CLOSURE_DAYS: i32 = 14;
/// A payment that stopped longer ago than this is no news.
const NEWS_DAYS: i32 = 75;
pub(crate) const MONTH_DAYS: f64 = 365.25 / 12.0;

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub id: ScheduleId,
    pub name: String,
    pub category: Option<String>,
    pub source: ItemSource,
    pub state: ItemState,
    /// Of one payment, or of a month if it is spread. In is positive.
    pub amount: Money,
    /// A factor on the amount in each month, where it is not one.
    pub drift: BTreeMap<Month, f64>,
    /// One payment's standard deviation, as a share of it.
    pub variability: f64,
    pub recurrence: Recurrence,
    pub first: Date,
    pub until: Option<Date>,
    /// From a closed day, if the bank shows which way. Otherwise payroll alone moves back.
    pub moves_back: Option<bool>,
    /// It ends because a typed item takes over from it.
    pub gives_way: bool,
    /// Days on which a typed payment stands for it.
    pub skipped: Vec<Date>,
    /// It was due, and the bank does not show it yet.
    pub overdue: Option<Money>,
    pub sales_tax: Option<SalesTax>,
    pub place: Option<Place>,
    /// Its account is restricted, so it moves none of the forecast's cash.
    pub restricted: bool,
    pub movable: bool,
    /// The words that it is known by in the files, whatever it is now called.
    pub text: String,
    /// Places among the bank's lines, and among the expenses.
    pub lines: Vec<usize>,
    pub expenses: Vec<usize>,
    pub basis: String,
    pub changed_by: Option<String>,
    pub question: Option<String>,
    /// In the 13 weeks, once [`Item::date`] has run.
    pub flows: Vec<Flow>,
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub origin: Origin,
    pub account: Option<String>,
    pub currency: Currency,
}

/// From a closed day, payroll moves to the business day before and all else to the one after.
pub(crate) fn paid_on(date: Date, category: Category, calendar: &Calendar) -> Date {
    if category == Category::Payroll { calendar.on_or_before(date) } else { calendar.on_or_after(date) }
}

/// Each row of the schedule's table. Two of one name are told apart by their order.
pub(crate) fn typed(books: &Books) -> Vec<Item> {
    let mut seen = foldhash::HashMap::<String, usize>::default();
    let item = |row: &ScheduledItem| {
        let count = seen.entry(row.name.to_lowercase()).and_modify(|it| *it += 1).or_default();
        let id = ScheduleId::of(&format!("file {} {count}", row.name.to_lowercase()));
        Item {
            category: row.category.clone(),
            until: row.until,
            place: Some(Place { origin: row.origin, account: row.account.clone(), currency: row.currency }),
            restricted: row.restricted,
            movable: row.movable,
            basis: books.place(row.origin),
            ..Item::new(
                id,
                &row.name,
                ItemSource::File,
                row.amount,
                Recurrence::of(row.first, row.repeat),
                row.first,
            )
        }
    };
    books.schedule.iter().map(item).collect()
}

impl Item {
    pub fn new(
        id: ScheduleId,
        name: &str,
        source: ItemSource,
        amount: Money,
        recurrence: Recurrence,
        first: Date,
    ) -> Item {
        Item {
            id,
            name: name.to_owned(),
            category: None,
            source,
            state: ItemState::Forecast,
            amount,
            drift: BTreeMap::new(),
            variability: 0.0,
            recurrence,
            first,
            until: None,
            moves_back: None,
            gives_way: false,
            skipped: Vec::new(),
            overdue: None,
            sales_tax: None,
            place: None,
            restricted: false,
            movable: false,
            text: name.to_owned(),
            lines: Vec::new(),
            expenses: Vec::new(),
            basis: String::new(),
            changed_by: None,
            question: None,
            flows: Vec::new(),
        }
    }

    pub fn category(&self) -> Category {
        Category::of(self.category.as_deref())
    }

    pub fn is_forecast(&self) -> bool {
        self.state == ItemState::Forecast && !self.restricted
    }

    pub fn has_just_stopped(&self, today: Date) -> bool {
        self.state == ItemState::Stopped && today - self.first <= NEWS_DAYS && self.amount.is_negative()
    }

    /// Signed. None for one that does not repeat.
    pub fn monthly(&self) -> Option<f64> {
        Some(self.amount.to_f64() * self.recurrence.times_a_year()? / 12.0)
    }

    /// Its own days from `from` to `to`, before any move to a business day.
    pub fn dues(&self, from: Date, to: Date) -> Vec<Date> {
        let mut days =
            self.recurrence.days(from.max(self.first), self.until.map_or(to, |until| until.min(to)));
        days.retain(|day| !self.skipped.contains(day));
        days
    }

    pub fn paid_on(&self, due: Date, calendar: &Calendar) -> Date {
        match self.moves_back {
            Some(true) => calendar.on_or_before(due),
            Some(false) => calendar.on_or_after(due),
            None => paid_on(due, self.category(), calendar),
        }
    }

    fn amount_in(&self, month: Month, currency: Currency) -> Money {
        self.drift.get(&month).map_or(self.amount, |factor| currency.round_f64(self.amount.to_f64() * factor))
    }

    /// Sets its flows for the 13 weeks after `today`. A payment is in the balance already only if the day on which
    /// it is made has come.
    pub fn date(&mut self, today: Date, books: &Books) {
        let calendar = &books.settings.calendar;
        let currency = books.currency();
        let last = today + DAYS as i32;
        let mut flows = Vec::new();
        if self.is_forecast() && self.recurrence == Recurrence::Spread {
            for days in self.dues(today + 1, last).chunk_by(|a, b| a.month() == b.month()) {
                let month = days[0].month();
                let open =
                    month.first_day().through(month.last_day()).filter(|&day| calendar.is_open(day)).count();
                let amount =
                    currency.round_f64(self.amount_in(month, currency).to_f64() / open.max(1) as f64);
                flows.extend(
                    days.iter().filter(|&&day| calendar.is_open(day)).map(|&date| Flow { date, amount }),
                );
            }
        } else if self.is_forecast() {
            let dues = self.dues(today - LONGEST_CLOSURE_DAYS, last + LONGEST_CLOSURE_DAYS).into_iter();
            let flow = |due: Date| Flow {
                date: self.paid_on(due, calendar),
                amount: self.amount_in(due.month(), currency),
            };
            flows.extend(dues.map(flow).filter(|it| today < it.date && it.date <= last));
            flows.extend(self.overdue.map(|amount| Flow { date: calendar.on_or_after(today + 1), amount }));
        }
        self.flows = flows;
    }

    pub fn record(&self, books: &Books) -> ScheduleItem {
        let calendar = &books.settings.calendar;
        let dues = self.dues(books.as_of - LONGEST_CLOSURE_DAYS, books.as_of + 2 * YEAR_DAYS).into_iter();
        let next = dues.into_iter().find(|&due| self.paid_on(due, calendar) > books.as_of);
        ScheduleItem {
            id: self.id.clone(),
            name: self.name.clone(),
            category: self.category.clone(),
            source: self.source,
            state: self.state,
            amount: next.map_or(self.amount, |due| self.amount_in(due.month(), books.currency())),
            is_fixed: self.variability == 0.0 && self.drift.is_empty(),
            recurrence: self.recurrence.clone(),
            next,
            in_forecast: flow::total(&self.flows),
            movable: self.movable,
            basis: self.basis.clone(),
            changed_by: self.changed_by.clone(),
            question: self.question.clone(),
        }
    }
}
