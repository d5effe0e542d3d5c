//! What a scenario's shocks do to one ledger's expected cash.

use std::collections::BTreeSet;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, Money, PartyId, Shock, Side};

use crate::{DAYS, Flow, Outlook, Stream, future};

/// New safety stock is bought, or old not replaced, over this many days.
const RESTOCK_DAYS: usize = 30;

/// How far the shocks move balances once they have worked through.
#[derive(Clone, Debug)]
pub(crate) struct Drift {
    /// For each stream, how many days later it is paid.
    shifts: Vec<i32>,
    /// A day's business before any shock, since the cycle is counted in days of that.
    daily: f64,
    stock: Money,
}

impl Drift {
    pub fn none(streams: &[Stream], daily: f64) -> Drift {
        Drift { shifts: vec![0; streams.len()], daily, stock: Money::ZERO }
    }
}

impl Outlook {
    /// What the shocks add to this ledger's balance, tax included: a day's business for each day later.
    pub fn balance_drift(&self, books: &Books) -> Money {
        let days: f64 =
            self.streams.iter().zip(&self.drift.shifts).map(|(it, &days)| it.share * f64::from(days)).sum();
        books.currency().round_f64(self.drift.daily * days)
    }

    /// What they add to stock, at cost. It is bought, so only payables have it.
    pub fn stock_drift(&self) -> Money {
        self.drift.stock
    }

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
                let is_meant =
                    |it: &Stream| is_with(party, it.party) && from_days.is_none_or(|days| days == it.terms);
                self.change_terms(books, is_meant, to_days);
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
        let is_late = |stream: &Stream| is_with(customer, stream.party);
        self.change_estimate(self.part_of_estimate(books, is_late), later);
        for (stream, shift) in
            self.streams.iter_mut().zip(&mut self.drift.shifts).filter(|(it, _)| is_late(it))
        {
            (stream.lag, *shift) = (stream.lag.shifted(days), *shift + days);
        }
    }

    /// Cash moves by as many days as its terms do, but never to before the invoice. What shorter terms bring
    /// in from past the horizon is timed by the streams.
    fn change_terms(&mut self, books: &Books, is_meant: impl Fn(&Stream) -> bool, terms: i32) {
        let (horizon, timing) = (self.horizon.clone(), self.timing.clone());
        let changed = |it: &Stream| Stream { terms, lag: it.lag.shifted(terms - it.terms), ..it.clone() };
        let shift = |it: &Stream| {
            is_meant(it)
                .then(|| (timing.mean_days(changed(it).lag) - timing.mean_days(it.lag)).round() as i32)
        };
        let shifts: BTreeSet<_> = self.streams.iter().filter_map(shift).filter(|&days| days != 0).collect();
        let part = |days| (days, self.part_of_estimate(books, |it| shift(it) == Some(days)));
        for (days, flows) in shifts.into_iter().map(part).collect::<Vec<_>>() {
            self.change_estimate(flows, |flow| flow.date = horizon.settle(flow.date + days));
            let moved: Vec<_> =
                self.streams.iter().filter(|it| shift(it) == Some(days)).map(changed).collect();
            let mut tail = self.estimated_cash(books, &self.volume.estimate, &moved);
            tail.0[..DAYS.saturating_sub(days.min(0).unsigned_abs() as usize)].fill(Money::ZERO);
            self.estimate += &tail;
        }
        for (stream, total) in self.streams.iter_mut().zip(&mut self.drift.shifts) {
            if let Some(days) = shift(stream) {
                (*stream, *total) = (changed(stream), *total + days);
            }
        }
    }

    fn scale(&mut self, books: &Books, party: Option<PartyId>, factor: Decimal) {
        let scaled = |flow: &mut Flow| flow.amount = books.currency().round(flow.amount * factor);
        self.change_orders(books, party, scaled);
        self.change_estimate(self.part_of_estimate(books, |it| is_with(party, it.party)), scaled);
        let factor = factor.to_f64().unwrap_or(1.0);
        self.streams.iter_mut().filter(|it| is_with(party, it.party)).for_each(|it| it.share *= factor);
        // Shares must still add up to one, so the whole takes the change.
        let total: f64 = self.streams.iter().map(|stream| stream.share).sum();
        self.streams.iter_mut().filter(|_| total > 0.0).for_each(|stream| stream.share /= total);
        self.volume.estimate.iter_mut().chain([&mut self.volume.daily]).for_each(|amount| *amount *= total);
    }

    /// No day's purchases go under zero, so a large fall is not all had.
    fn restock(&mut self, books: &Books, cost: Money) {
        let (tax, mut change) = (1.0 + books.settings.purchase_tax_rate.to_f64(), [0.0; DAYS]);
        for (bought, change) in self.volume.estimate.iter_mut().zip(&mut change).take(RESTOCK_DAYS) {
            *change = (cost.to_f64() * tax / RESTOCK_DAYS as f64).max(-*bought);
            *bought += *change;
        }
        self.estimate += &self.estimated_cash(books, &change, &self.streams);
        // The streams and the learned estimate differ in their days, so a saving waits for a day that has as much to pay.
        let mut saved = Money::ZERO;
        for paid in &mut self.estimate.0 {
            (*paid, saved) = ((*paid + saved).min(Money::ZERO), (*paid + saved).max(Money::ZERO));
        }
        self.drift.stock += books.currency().round_f64(change.iter().sum::<f64>() / tax);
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

    /// Some streams' part of a week's estimate is their part of what all streams would pay that week.
    fn part_of_estimate(&self, books: &Books, is_own: impl Fn(&Stream) -> bool) -> Vec<Flow> {
        let own: Vec<_> = self.streams.iter().filter(|it| is_own(it)).cloned().collect();
        let (is_all, usual_part) =
            (own.len() == self.streams.len(), own.iter().map(|it| it.share).sum::<f64>());
        let [own, all] = [&own, &self.streams]
            .map(|it| future::paid_by_day(&self.volume.estimate, it, &self.horizon, &self.timing));
        let in_week = |paid: &[f64; DAYS], day: usize| paid[day / 7 * 7..][..7].iter().sum::<f64>();
        let flow = |(day, &whole): (usize, &Money)| {
            let part =
                if in_week(&all, day) > 0.0 { in_week(&own, day) / in_week(&all, day) } else { usual_part };
            let amount = if is_all { whole } else { books.currency().round_f64(whole.to_f64() * part) };
            Flow { date: self.horizon.date(day), amount }
        };
        self.estimate.0.iter().enumerate().map(flow).collect()
    }

    fn change_estimate(&mut self, mut part: Vec<Flow>, change: impl Fn(&mut Flow)) {
        self.estimate.0.iter_mut().zip(&part).for_each(|(day, flow)| *day -= flow.amount);
        part.iter_mut().for_each(change);
        self.estimate.add_flows(&self.horizon, &part);
    }
}

fn is_with(wanted: Option<PartyId>, party: Option<PartyId>) -> bool {
    wanted.is_none() || wanted == party
}
