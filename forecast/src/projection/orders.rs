//! Open orders, and what each edit does to one.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, Date, Edit, Id, Money, OnOrder, OrderId};

use super::Series;
use crate::orders::ExpectedOrder;
use crate::{Horizon, Outlook, flow};

#[derive(Clone, Debug, Default)]
pub(crate) struct Orders {
    /// In the order of their ids.
    pub all: Vec<ExpectedOrder>,
    pub cash: Series,
    /// With tax, and not signed.
    pub invoiced: Series,
    /// Net of tax, as are the fees for it.
    pub cancelled: Money,
    pub fees: Money,
}

impl Orders {
    pub fn of(all: Vec<ExpectedOrder>, horizon: &Horizon) -> Orders {
        let mut orders = Orders::default();
        orders.cash.add_flows(horizon, all.iter().flat_map(|order| &order.flows));
        orders.invoiced.add_flows(horizon, all.iter().flat_map(|order| &order.invoices));
        Orders { all, ..orders }
    }

    pub fn edit(&mut self, books: &Books, outlook: &Outlook, ids: &[OrderId], effect: OnOrder, edit: &Edit) {
        let horizon = &outlook.horizon;
        let currency = books.currency();
        for id in ids {
            let Ok(at) = self.all.binary_search_by_key(id, |expected| expected.order) else { continue };
            let order = &books.orders[id.index()];
            let old = self.all[at].clone();
            let moved = |flows: &[_], to: &dyn Fn(Date) -> Date| {
                flow::moved(flows, edit.share, currency, to).unwrap_or_else(|| flows.to_vec())
            };
            let scaled = |factor: Decimal| {
                let factor = (Decimal::ONE + (factor - Decimal::ONE) * edit.share.decimal()).to_f64();
                [&old.invoices, &old.flows].map(|flows| flow::scaled(flows, factor.unwrap_or(1.0), currency))
            };
            let [invoices, flows] = match effect {
                OnOrder::Defer { .. } | OnOrder::Cancel { .. } if order.date < edit.from => continue,
                OnOrder::Chase { days } => {
                    let by = horizon.settle(edit.from.max(old.due + days));
                    [old.invoices.clone(), moved(&old.flows, &|date| date.min(by))]
                }
                OnOrder::Delay { days } => {
                    [old.invoices.clone(), moved(&old.flows, &|date| horizon.delayed(date, days))]
                }
                OnOrder::Defer { days } => [
                    moved(&old.invoices, &|date| date + days),
                    moved(&old.flows, &|date| horizon.delayed(date, days)),
                ],
                OnOrder::Cancel { fee } => {
                    let tax = outlook.evidence.with_tax(books, outlook.side);
                    let cancelled = currency.round(flow::total(&old.invoices) * edit.share / tax);
                    self.cancelled += cancelled;
                    self.fees += currency.round(cancelled * fee);
                    scaled(fee.decimal())
                }
                OnOrder::Scale { factor } => scaled(factor),
            };
            self.cash.replace(horizon, &old.flows, &flows);
            self.invoiced.replace(horizon, &old.invoices, &invoices);
            self.all[at] = ExpectedOrder { invoices, flows, ..old };
        }
    }
}
