//! Changes to what is bought, and to when suppliers are paid.

use wco_ledger::{Date, DocumentId, Id, Money, OrderId, PartyId, Share, Side};

use super::{Effects, Plan, members};
use crate::timing::Lag;
use crate::{Flow, Stream};

const SIDE: Side = Side::Payable;

impl Plan<'_> {
    pub(super) fn pay_bill(&mut self, bill: DocumentId, date: Date, discount: Money, effects: &mut Effects) {
        if let Some(expected) = self.engine.outlook(SIDE).expected(bill) {
            effects.cash_days +=
                self.swap(&expected.flows, &[Flow { date, amount: discount - expected.owed }]);
            // The discount itself is profit, and not cash that is held.
            effects.cash_days += discount.to_f64() * f64::from(date - self.engine.horizon.as_of);
            effects.bill_discounts += discount;
        }
    }

    /// A bill with a discount is decided by itself, and none is held past the limit on terms.
    pub(super) fn pay_when_due(
        &mut self,
        suppliers: &[PartyId],
        share: Share,
        from: Date,
        effects: &mut Effects,
    ) {
        let (books, outlook) = (&self.engine.books, self.engine.outlook(SIDE));
        let Some(ledger) = &books.payables else { return };
        let (suppliers, limit) =
            (members(suppliers), i32::from(books.settings.assumptions.supplier_terms_limit_days));
        for expected in &outlook.open {
            let bill = ledger.document(expected.document);
            let due = bill.due.min(bill.issued + limit);
            if let &[usual] = expected.flows.as_slice()
                && suppliers(bill.party)
                && !expected.basis.is_fixed()
                && (from..due).contains(&usual.date)
                && ledger.discounts(bill).next().is_none()
            {
                let amount = books.currency().round(usual.amount * share);
                self.swap(&[Flow { amount, ..usual }], &[Flow { date: outlook.horizon.settle(due), amount }]);
            }
        }
        self.redirect(SIDE, from, effects, |party, stream| {
            let lag = Lag::On(stream.terms.min(limit));
            let is_early = stream.discount == 0.0 && stream.lag < lag;
            (is_early && suppliers(party)).then(|| (share.to_f64(), Stream { lag, ..stream.clone() }))
        });
    }

    pub(super) fn defer_orders(
        &mut self,
        orders: &[OrderId],
        days: i32,
        share: Share,
        from: Date,
        effects: &mut Effects,
    ) {
        for flow in self.payments_on(orders, share, from) {
            let later = Flow { date: self.engine.outlook(SIDE).horizon.settle(flow.date + days), ..flow };
            effects.cash_days += self.swap(&[flow], &[later]);
        }
    }

    /// The fee is paid when the order would have been.
    pub(super) fn cancel_orders(
        &mut self,
        orders: &[OrderId],
        [fee, share]: [Share; 2],
        from: Date,
        effects: &mut Effects,
    ) {
        let (books, currency) = (&self.engine.books, self.engine.books.currency());
        for flow in self.payments_on(orders, share, from) {
            self.swap(&[flow], &[Flow { amount: currency.round(flow.amount * fee), ..flow }]);
        }
        let in_time =
            orders.iter().map(|order| &books.orders[order.index()]).filter(|order| order.date >= from);
        let cancelled = currency.round(in_time.map(|order| order.open).sum::<Money>() * share);
        effects.not_bought += cancelled;
        effects.conceded += currency.round(cancelled * fee);
    }

    /// `share` of the flows of those orders that are not delivered before `from`.
    fn payments_on(&self, orders: &[OrderId], share: Share, from: Date) -> Vec<Flow> {
        let (books, all) = (&self.engine.books, &self.engine.outlook(SIDE).orders);
        let in_time = orders.iter().filter(|order| books.orders[order.index()].date >= from);
        let found = in_time.filter_map(|order| all.binary_search_by_key(&order.index(), |(at, _)| *at).ok());
        let part = |flow: &Flow| Flow { amount: books.currency().round(flow.amount * share), ..*flow };
        found.flat_map(|at| &all[at].1).map(part).collect()
    }

    /// Buying less also shrinks payables: the cash comes only when the avoided bills would have been
    /// paid. No day's purchases go under zero.
    pub(super) fn buy(&mut self, cost: Money, from: Date, days: i32, effects: &mut Effects) {
        let daily =
            cost.to_f64() * (1.0 + self.engine.books.settings.purchase_tax_rate.to_f64()) / f64::from(days);
        let (plan, skipped) = (&mut self.sides[SIDE as usize], (from - self.engine.horizon.first()).max(0));
        for invoiced in plan.invoiced.iter_mut().skip(skipped as usize).take(days.max(0) as usize) {
            *invoiced = (*invoiced + daily).max(0.0);
        }
        plan.is_stale = true;
        effects.stock += cost;
    }

    /// Gives the cash that is held longer for it, times the days.
    fn swap(&mut self, old: &[Flow], new: &[Flow]) -> f64 {
        let (horizon, mut cash_days) = (&self.engine.horizon, 0.0);
        for flow in old.iter().map(|flow| Flow { amount: -flow.amount, ..*flow }).chain(new.iter().copied()) {
            self.net.add_flows(horizon, &[flow]);
            cash_days -= flow.amount.to_f64() * f64::from(flow.date - horizon.as_of);
        }
        cash_days
    }
}
