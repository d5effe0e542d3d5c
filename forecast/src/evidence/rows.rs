//! The lines that an item of the schedule rests on.

use wco_ledger::{Books, Money, Month, Origin, Recurrence, ScheduleId};
use wco_report::ScheduleItem;

use super::Evidence;
use crate::{BankLine, Flow};

#[derive(Default)]
pub struct ItemRows<'a> {
    pub bank: Vec<&'a BankLine>,
    /// Each line of the profit and loss, for each month in which it has an amount.
    pub expenses: Vec<(Origin, &'a str, Month, Money)>,
}

/// An item that has a day to move, with its payments in the 13 weeks.
pub struct MovablePayment<'a> {
    pub name: &'a str,
    pub flows: &'a [Flow],
    /// A person has said that it can wait.
    pub is_marked: bool,
}

impl Evidence {
    /// A cost that is spread over its month has no day to move.
    pub fn movable(&self) -> impl Iterator<Item = MovablePayment<'_>> {
        let payments = self.items.iter().filter(|it| it.amount.is_negative());
        payments.filter(|it| it.recurrence != Recurrence::Spread).map(|it| MovablePayment {
            name: &it.name,
            flows: &it.flows,
            is_marked: it.movable,
        })
    }

    /// Those in the forecast first, and the largest of them first.
    pub fn schedule(&self, books: &Books) -> Vec<ScheduleItem> {
        let mut items: Vec<_> = self.items.iter().map(|it| it.record(books)).collect();
        items.sort_by_key(|it| (it.state, -it.in_forecast.abs(), -it.amount.abs()));
        items
    }

    pub fn rows_of(&self, id: &ScheduleId, books: &Books) -> ItemRows<'_> {
        let Some(item) = self.items.iter().find(|it| it.id == *id) else { return ItemRows::default() };
        let expenses = self.expenses.iter().flat_map(|all| {
            item.expenses.iter().flat_map(move |&at| {
                let line = &all.lines[at];
                let months = all.months.iter().zip(&line.amounts).filter(|(_, amount)| **amount != 0.0);
                months.map(|(month, amount)| {
                    (line.origin, line.name.as_str(), *month, books.currency().round_f64(*amount))
                })
            })
        });
        ItemRows {
            bank: item.lines.iter().map(|&at| &self.bank.lines[at]).collect(),
            expenses: expenses.collect(),
        }
    }
}
