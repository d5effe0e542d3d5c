//! What each kind of change does to the flows.

use std::sync::Arc;

use wco_ledger::{Change, Date, Money, PartyId, Share, Side};

use super::{Effects, Plan, members};
use crate::timing::Lag;
use crate::{DAYS, Daily, Stream};

impl Plan<'_> {
    pub(super) fn make(&mut self, change: &Change, effects: &mut Effects) {
        match *change {
            Change::Collect { ref invoices, share, by } => self.collect(invoices, share, by, effects),
            Change::Settle { ref invoices, share, concession, by } => {
                self.settle(invoices, [share, concession], by, effects)
            }
            Change::Terms { side, ref parties, days, take_up, from } => {
                let parties = members(parties);
                self.redirect(side, from, effects, |party, stream| {
                    let gains =
                        if side == Side::Receivable { stream.terms > days } else { stream.terms < days };
                    let new = || Stream {
                        terms: days,
                        lag: stream.lag.shifted(days - stream.terms),
                        ..stream.clone()
                    };
                    // Whoever settles for a discount does so whatever the net terms are.
                    (gains && stream.discount == 0.0 && parties(party)).then(|| (take_up.to_f64(), new()))
                });
            }
            Change::OfferDiscount { ref customers, rate, days, take_up, from } => {
                self.offer_discount(customers, [rate, take_up], days, from, effects)
            }
            Change::HoldCredit { ref customers, lost_margin, share, from } => {
                self.hold_credit(customers, [lost_margin, share], from, effects)
            }
            Change::PayWhenDue { ref suppliers, share, from } => {
                self.pay_when_due(suppliers, share, from, effects)
            }
            Change::PayBill { bill, date, discount } => self.pay_bill(bill, date, discount, effects),
            Change::TakeDiscounts { ref suppliers, share, from } => {
                self.redirect(Side::Payable, from, effects, |party, stream| {
                    let &(days, rate) = suppliers.get(&party)?;
                    let new = Stream { lag: Lag::On(days), discount: rate.to_f64(), ..stream.clone() };
                    (stream.discount == 0.0).then_some((share.to_f64(), new))
                });
            }
            Change::DeferOrders { ref orders, days, share, from } => {
                self.defer_orders(orders, days, share, from, effects)
            }
            Change::CancelOrders { ref orders, fee, share, from } => {
                self.cancel_orders(orders, [fee, share], from, effects)
            }
            Change::Buy { cost, from, days } => self.buy(cost, from, days, effects),
            Change::SellStock { cost, recovery, from, days } => {
                self.sell_stock(cost, recovery, from, days, effects)
            }
        }
    }

    fn sell_stock(&mut self, cost: Money, recovery: Share, from: Date, days: i32, effects: &mut Effects) {
        let (horizon, currency) = (&self.engine.horizon, self.engine.books.currency());
        let (proceeds, mut sold) = (currency.round(cost * recovery), [0.0; DAYS]);
        for day in from.through(from + days - 1).filter_map(|date| horizon.day(horizon.settle(date))) {
            sold[day] += proceeds.to_f64() / f64::from(days);
        }
        self.net += &Daily::rounded(&sold, currency);
        effects.stock -= cost;
        effects.stock_loss += cost - proceeds;
    }

    /// From `from` on, moves a share of each lasting stream to the new one that `rule` gives for it.
    pub(super) fn redirect(
        &mut self,
        side: Side,
        from: Date,
        effects: &mut Effects,
        rule: impl Fn(PartyId, &Stream) -> Option<(f64, Stream)>,
    ) {
        let (balance, discounts) = self.steady_state(side);
        let plan = &mut self.sides[side as usize];
        let (streams, mut added) = (Arc::make_mut(&mut plan.streams), Vec::new());
        for stream in streams.iter_mut().filter(|stream| stream.until.is_none()) {
            if let Some((part, new)) = stream.party.and_then(|party| rule(party, stream)) {
                let (share, from) = (stream.share * part, from.max(stream.from));
                added.push(Stream { share, until: Some(from), ..stream.clone() });
                added.push(Stream { share, from, ..new });
                stream.share -= share;
            }
        }
        plan.is_stale |= !added.is_empty();
        streams.append(&mut added);
        let (new_balance, new_discounts) = self.steady_state(side);
        let currency = self.engine.books.currency();
        effects.balances[side as usize] += currency.round_f64(new_balance - balance);
        effects.annual_discounts -= side.cash(currency.round_f64(new_discounts - discounts));
    }
}
