//! What each kind of change does to the flows.

use std::collections::{BTreeMap, BTreeSet};

use wco_ledger::{Change, Date, DocumentId, Money, PartyId, Share, Side};

use super::{Effects, Plan};
use crate::timing::Lag;
use crate::{DAYS, Daily, Flow, Stream};

impl Plan<'_> {
    pub(super) fn make(&mut self, change: &Change, effects: &mut Effects) {
        match *change {
            Change::Collect { ref invoices, share, by } => self.collect(invoices, share, by, effects),
            Change::Terms { side, ref parties, days, take_up, from } => {
                let parties: BTreeSet<_> = parties.iter().collect();
                self.redirect(side, from, effects, |party, stream| {
                    let gains =
                        if side == Side::Receivable { stream.terms > days } else { stream.terms < days };
                    let new = Stream {
                        terms: days,
                        lag: stream.lag.shifted(days - stream.terms),
                        ..stream.clone()
                    };
                    // Whoever settles for a discount does so whatever the net terms are.
                    (gains && stream.discount == 0.0 && parties.contains(&party))
                        .then_some((take_up.to_f64(), new))
                });
            }
            Change::OfferDiscount { ref customers, rate, days, take_up, from } => {
                let (outlook, customers) =
                    (self.engine.outlook(Side::Receivable), BTreeSet::from_iter(customers));
                self.redirect(Side::Receivable, from, effects, |party, stream| {
                    let is_prompt = outlook.days_to_pay(stream) <= f64::from(days);
                    let (takers, lag) =
                        if is_prompt { (1.0, stream.lag) } else { (take_up.to_f64(), Lag::On(days)) };
                    let new = Stream { lag, discount: rate.to_f64(), ..stream.clone() };
                    (stream.discount == 0.0 && customers.contains(&party)).then_some((takers, new))
                });
            }
            Change::PayWhenDue { ref suppliers, share, from } => {
                self.pay_when_due(suppliers, share, from, effects)
            }
            Change::PayBill { bill, date, discount } => {
                if let Some(expected) = self.engine.outlook(Side::Payable).expected(bill) {
                    self.replace(Side::Payable, bill, vec![Flow { date, amount: discount - expected.owed }]);
                    effects.bill_discounts += discount;
                }
            }
            Change::TakeDiscounts { ref suppliers, share, from } => {
                self.redirect(Side::Payable, from, effects, |party, stream| {
                    let &(days, rate) = suppliers.get(&party)?;
                    let new = Stream { lag: Lag::On(days), discount: rate.to_f64(), ..stream.clone() };
                    (stream.discount == 0.0).then_some((share.to_f64(), new))
                });
            }
            Change::Buy { cost, from, days } => self.buy(cost, from, days, effects),
            Change::SellStock { cost, recovery, from, days } => {
                let (horizon, currency) = (&self.engine.horizon, self.engine.books.currency());
                let proceeds = currency.round(cost * recovery);
                let mut sold = [0.0; DAYS];
                for day in from.through(from + days - 1).filter_map(|date| horizon.day(horizon.settle(date)))
                {
                    sold[day] += proceeds.to_f64() / f64::from(days);
                }
                self.net += &Daily::rounded(&sold, currency);
                effects.stock -= cost;
                effects.stock_loss += proceeds - cost;
            }
        }
    }

    /// The cash brought forward is what is released. It stays released only if the customer's later
    /// invoices come sooner too, so a habitually late customer's lateness falls by as much.
    fn collect(&mut self, invoices: &[DocumentId], share: Share, by: Date, effects: &mut Effects) {
        let (books, outlook) = (&self.engine.books, self.engine.outlook(Side::Receivable));
        let Some(ledger) = &books.receivables else { return };
        let (horizon, mut gained) = (&self.engine.horizon, BTreeMap::<PartyId, Money>::new());
        let by = horizon.settle(by);
        for &invoice in invoices {
            let mut flows = self.flows(Side::Receivable, invoice).to_vec();
            let mut sooner = Money::ZERO;
            for flow in flows.iter_mut().filter(|flow| flow.date > by) {
                let part = books.currency().round(flow.amount * share);
                flow.amount -= part;
                sooner += part;
            }
            flows.push(Flow { date: by, amount: sooner });
            self.replace(Side::Receivable, invoice, flows);
            effects.balances[Side::Receivable as usize] -= sooner;
            *gained.entry(ledger.document(invoice).party).or_default() += sooner;
        }
        let total_billed = outlook.profiles.iter().map(|profile| profile.billed).sum::<Money>().to_f64();
        // The effects of this second part are those counted above, kept up.
        self.redirect(Side::Receivable, horizon.first(), &mut Effects::default(), |party, stream| {
            let (gained, profile) = (gained.get(&party)?, outlook.profile(party));
            let late = profile.usual_lateness().filter(|&late| late > 0 && stream.discount == 0.0)?;
            let tied_up = outlook.daily_volume() * profile.billed.to_f64() / total_billed * f64::from(late);
            let reformed = (gained.to_f64() / tied_up).min(share.to_f64());
            Some((reformed, Stream { lag: stream.lag.shifted(-late), ..stream.clone() }))
        });
    }

    fn pay_when_due(&mut self, suppliers: &[PartyId], share: Share, from: Date, effects: &mut Effects) {
        let (books, outlook) = (&self.engine.books, self.engine.outlook(Side::Payable));
        let Some(ledger) = &books.payables else { return };
        let suppliers: BTreeSet<_> = suppliers.iter().collect();
        for expected in &outlook.open {
            let bill = ledger.document(expected.document);
            let is_free = suppliers.contains(&bill.party)
                && !self.sides[Side::Payable as usize].moved.contains_key(&expected.document);
            if let (true, &[usual]) = (is_free, expected.flows.as_slice())
                && (from..bill.due).contains(&usual.date)
            {
                let held = books.currency().round(usual.amount * share);
                let when_due = Flow { date: self.engine.horizon.settle(bill.due), amount: held };
                self.replace(
                    Side::Payable,
                    expected.document,
                    vec![Flow { amount: usual.amount - held, ..usual }, when_due],
                );
            }
        }
        self.redirect(Side::Payable, from, effects, |party, stream| {
            let is_early = stream.discount == 0.0 && stream.lag < Lag::On(stream.terms);
            let new = Stream { lag: Lag::On(stream.terms), ..stream.clone() };
            (is_early && suppliers.contains(&party)).then_some((share.to_f64(), new))
        });
    }

    /// Buying less also shrinks payables: the cash comes only when the avoided bills would have been
    /// paid. No day's purchases go under zero.
    fn buy(&mut self, cost: Money, from: Date, days: i32, effects: &mut Effects) {
        let tax = 1.0 + self.engine.books.settings.purchase_tax_rate.to_f64();
        let invoiced = &mut self.sides[Side::Payable as usize].invoiced;
        for day in from.through(from + days - 1).filter_map(|date| self.engine.horizon.day(date)) {
            invoiced[day] = (invoiced[day] + cost.to_f64() * tax / f64::from(days)).max(0.0);
        }
        effects.stock += cost;
    }

    fn replace(&mut self, side: Side, document: DocumentId, flows: Vec<Flow>) {
        let undone: Vec<_> =
            self.flows(side, document).iter().map(|&flow| Flow { amount: -flow.amount, ..flow }).collect();
        self.net.add_flows(&self.engine.horizon, undone.iter().chain(&flows));
        self.sides[side as usize].moved.insert(document, flows.into());
    }

    /// From `from` on, moves a share of each lasting stream to the new one that `rule` gives for it.
    fn redirect(
        &mut self,
        side: Side,
        from: Date,
        effects: &mut Effects,
        rule: impl Fn(PartyId, &Stream) -> Option<(f64, Stream)>,
    ) {
        let (balance, discounts) = self.steady_state(side);
        let streams = &mut self.sides[side as usize].streams;
        let mut added = Vec::new();
        for stream in streams.iter_mut().filter(|stream| stream.until.is_none()) {
            if let Some((part, new)) = stream.party.and_then(|party| rule(party, stream)) {
                let (share, from) = (stream.share * part, from.max(stream.from));
                added.push(Stream { share, until: Some(from), ..stream.clone() });
                added.push(Stream { share, from, ..new });
                stream.share -= share;
            }
        }
        streams.append(&mut added);
        let (new_balance, new_discounts) = self.steady_state(side);
        let currency = self.engine.books.currency();
        effects.balances[side as usize] += currency.round_f64(new_balance - balance);
        effects.annual_discounts -= side.cash(currency.round_f64(new_discounts - discounts));
    }
}
