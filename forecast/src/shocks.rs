//! What a scenario's shocks do to one ledger's expected cash.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, Money, PartyId, Shock, Side};

use crate::{DAYS, Daily, Flow, Outlook, Stream, future};

/// New safety stock is bought, or old not replaced, over this many days.
const RESTOCK_DAYS: usize = 30;

/// How far the shocks move balances once they have worked through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drift {
    /// This ledger's, tax included.
    pub balance: Money,
    /// At cost.
    pub stock: Money,
}

impl Outlook {
    /// A shock to the other ledger, or one that is an edit to the books, does nothing here.
    pub fn suppose(&mut self, books: &Books, shock: &Shock) {
        let is_sales = self.side == Side::Receivable;
        match *shock {
            Shock::LateReceipts { customer, days } if is_sales => self.delay(books, customer, days),
            Shock::Default { customer, recovery } if is_sales => {
                self.change_open(books, Some(customer), |flow| {
                    flow.amount = books.currency().round(flow.amount * recovery)
                });
                self.scale(books, Some(customer), Decimal::ZERO);
            }
            Shock::Terms { side, party, from_days, to_days } if side == self.side => {
                let is_meant = |stream: &Stream| {
                    is_with(party, stream.party) && from_days.is_none_or(|days| days == stream.terms)
                };
                let before = self.streams_cash(books);
                self.shift_streams(books, |stream| {
                    is_meant(stream)
                        .then(|| std::mem::replace(&mut stream.terms, to_days))
                        .map(|old| to_days - old)
                });
                self.estimate += &(&self.streams_cash(books) - &before);
            }
            Shock::Volume { side, party, factor } if side == self.side => self.scale(books, party, factor),
            Shock::Restock(cost) if !is_sales => self.restock(books, cost),
            _ => {}
        }
    }

    fn delay(&mut self, books: &Books, customer: Option<PartyId>, days: i32) {
        let horizon = self.horizon.clone();
        let later = |flow: &mut Flow| flow.date = horizon.settle(flow.date + days);
        self.change_open(books, customer, later);
        self.change_orders(books, customer, later);
        self.change_estimate(books, customer, later);
        self.shift_streams(books, |stream| is_with(customer, stream.party).then_some(days));
    }

    fn scale(&mut self, books: &Books, party: Option<PartyId>, factor: Decimal) {
        let scaled = |flow: &mut Flow| flow.amount = books.currency().round(flow.amount * factor);
        self.change_orders(books, party, scaled);
        self.change_estimate(books, party, scaled);
        let factor = factor.to_f64().unwrap_or(1.0);
        self.streams.iter_mut().filter(|it| is_with(party, it.party)).for_each(|it| it.share *= factor);
        // Shares must still add up to one, so the whole takes the change.
        let total: f64 = self.streams.iter().map(|stream| stream.share).sum();
        self.streams.iter_mut().filter(|_| total > 0.0).for_each(|stream| stream.share /= total);
        self.volume.estimate.iter_mut().chain([&mut self.volume.daily]).for_each(|amount| *amount *= total);
    }

    /// No day's purchases go under zero.
    fn restock(&mut self, books: &Books, cost: Money) {
        let (before, tax) = (self.streams_cash(books), 1.0 + books.settings.purchase_tax_rate.to_f64());
        for day in &mut self.volume.estimate[..RESTOCK_DAYS] {
            *day = (*day + cost.to_f64() * tax / RESTOCK_DAYS as f64).max(0.0);
        }
        self.estimate += &(&self.streams_cash(books) - &before);
        self.drift.stock += cost;
    }

    fn change_open(&mut self, books: &Books, party: Option<PartyId>, change: impl Fn(&mut Flow)) {
        let Some(ledger) = books.ledger(self.side) else { return };
        for expected in
            self.open.iter_mut().filter(|it| is_with(party, Some(ledger.document(it.document).party)))
        {
            expected.flows.iter_mut().for_each(&change);
            expected.is_supposed = true;
        }
    }

    fn change_orders(&mut self, books: &Books, party: Option<PartyId>, change: impl Fn(&mut Flow)) {
        let owner = |order: usize| books.ledger(self.side)?.parties.find(&books.orders[order].party);
        self.orders
            .iter_mut()
            .filter(|(order, _)| is_with(party, owner(*order)))
            .flat_map(|(_, flows)| flows)
            .for_each(change);
    }

    /// A party's part of a week's estimate is its part of what the streams would pay that week.
    fn change_estimate(&mut self, books: &Books, party: Option<PartyId>, change: impl Fn(&mut Flow)) {
        let own: Vec<_> = self.streams.iter().filter(|it| is_with(party, it.party)).cloned().collect();
        let paid = |streams| future::paid_by_day(&self.volume.estimate, streams, &self.horizon, &self.timing);
        let (usual_part, own, all) =
            (own.iter().map(|it| it.share).sum::<f64>(), paid(&own), paid(&self.streams));
        let in_week = |paid: &[f64; DAYS], day: usize| paid[day / 7 * 7..][..7].iter().sum::<f64>();
        let mut flows = Vec::new();
        for (day, amount) in self.estimate.0.iter_mut().enumerate() {
            let part =
                if in_week(&all, day) > 0.0 { in_week(&own, day) / in_week(&all, day) } else { usual_part };
            let moved =
                if party.is_none() { *amount } else { books.currency().round_f64(amount.to_f64() * part) };
            *amount -= moved;
            flows.push(Flow { date: self.horizon.date(day), amount: moved });
        }
        flows.iter_mut().for_each(change);
        self.estimate.add_flows(&self.horizon, &flows);
    }

    /// `days` says how much later each stream is paid. A balance grows by a day's business for each day.
    fn shift_streams(&mut self, books: &Books, days: impl Fn(&mut Stream) -> Option<i32>) {
        let mut mean_days = 0.0;
        for stream in &mut self.streams {
            let before = self.timing.mean_days(stream.lag);
            stream.lag = days(stream).map_or(stream.lag, |days| stream.lag.shifted(days));
            mean_days += stream.share * (self.timing.mean_days(stream.lag) - before);
        }
        self.drift.balance += books.currency().round_f64(self.volume.daily * mean_days);
    }

    fn streams_cash(&self, books: &Books) -> Daily {
        self.estimated_cash(books, &self.volume.estimate, &self.streams)
    }
}

fn is_with(wanted: Option<PartyId>, party: Option<PartyId>) -> bool {
    wanted.is_none() || wanted == party
}
