//! Where a projection stands at each day's close: its cash, and the balances that the cash came from.

use std::ops::Sub;

use enum_map::{EnumMap, enum_map};
use wco_ledger::{Money, Side};

use super::{Projection, Series, Trade};
use crate::YEAR_DAYS;
use crate::future::Steady;

/// Each amount is the change since the books' date.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Position {
    pub cash: Money,
    /// The part of that which is profit as it comes: discounts taken or given, and margin lost.
    pub profit: Money,
    /// The part that is on open documents and orders, before discounts.
    pub on_documents: Money,
    /// Receivables and payables, with tax. Orders are left out, as is the inventory that they bring.
    pub owed: EnumMap<Side, Money>,
    /// At cost.
    pub inventory: Money,
}

impl Position {
    /// The cash that has come out of working capital.
    pub fn released(&self) -> Money {
        self.cash - self.profit
    }
}

impl Sub for Position {
    type Output = Position;
    fn sub(self, other: Position) -> Position {
        Position {
            cash: self.cash - other.cash,
            profit: self.profit - other.profit,
            on_documents: self.on_documents - other.on_documents,
            owed: enum_map! { side => self.owed[side] - other.owed[side] },
            inventory: self.inventory - other.inventory,
        }
    }
}

impl Projection {
    /// The days until every edit has taken full effect and its tax is settled; at least a year.
    pub(super) fn days_to_settle(&self) -> usize {
        let of_trade = |trade: &Trade| {
            [trade.documents.cash.days(), trade.orders.cash.days(), trade.orders.invoiced.days()]
                .into_iter()
                .fold(trade.estimate.settled.days.len(), usize::max)
        };
        let others = self.scheduled.days().max(self.inventory_sold.proceeds.days());
        let for_tax = self.inputs.tax.as_ref().map_or(0, |tax| tax.longest_wait());
        (self.trade.values().map(of_trade).fold(others, usize::max) + for_tax).max(YEAR_DAYS as usize)
    }

    pub(super) fn positions(&self, days: usize) -> Vec<Position> {
        let books = &self.inputs.books;
        let net = self.net(days);
        let mut all: Vec<_> =
            net.to_date().take(days).map(|cash| Position { cash, ..Position::default() }).collect();
        let mut add = |series: &Series, to: &dyn Fn(&mut Position, Money)| {
            all.iter_mut().zip(series.to_date()).for_each(|(position, total)| to(position, total));
        };
        let rounded = |amounts: &Steady| Series::from_totals(amounts.to_date(books.currency()).take(days));
        for (side, Trade { documents, orders, estimate, .. }) in self.trade.iter() {
            add(&rounded(&estimate.invoiced), &|it, invoiced| it.owed[side] += invoiced);
            add(&rounded(&estimate.settled), &|it, settled| {
                it.owed[side] -= settled;
                it.profit -= side.cash(settled);
            });
            add(&self.estimated(side, days), &|it, cash| it.profit += cash);
            add(&orders.cash, &|it, cash| it.on_documents += cash);
            add(&documents.cash, &|it, cash| {
                it.owed[side] -= side.cash(cash);
                it.on_documents += cash;
            });
            add(&documents.waived, &|it, waived| it.owed[side] -= waived);
        }
        let purchases = &self.trade[Side::Payable];
        add(&purchases.documents.waived, &|it, discounts| {
            it.profit += discounts;
            it.on_documents -= discounts;
        });
        let mut bought = purchases.estimate.bought.clone();
        bought.scale(1.0 / (1.0 + books.settings.purchase_tax_rate.to_f64()));
        add(&rounded(&bought), &|it, cost| it.inventory += cost);
        add(&self.inventory_sold.cost, &|it, cost| it.inventory -= cost);
        all
    }
}
