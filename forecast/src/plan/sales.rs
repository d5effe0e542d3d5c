//! Changes to what customers pay, and when.

use wco_ledger::{Date, DocumentId, Id, Money, PartyId, Share, Side};

use super::{Effects, Plan, members};
use crate::timing::Lag;
use crate::{DAYS, Flow, Stream};

const SIDE: Side = Side::Receivable;

impl Plan<'_> {
    /// The cash brought forward is what is released. It stays released only if the customer's later
    /// invoices come sooner too, so a habitually late customer's lateness falls by as much.
    pub(super) fn collect(&mut self, invoices: &[DocumentId], share: Share, by: Date, effects: &mut Effects) {
        let (horizon, outlook) = (&self.engine.horizon, self.engine.outlook(SIDE));
        let (by, mut later) = (horizon.settle(by), vec![0.0; outlook.profiles.len()]);
        let sooner =
            self.take_after(invoices, by, share, |party, amount| later[party.index()] += amount.to_f64());
        self.net.add_flows(horizon, &[Flow { date: by, amount: sooner }]);
        effects.balances[SIDE as usize] -= sooner;

        let total_billed = outlook.profiles.iter().map(|profile| profile.billed).sum::<Money>().to_f64();
        // The effects of this second part are those counted above, kept up.
        self.redirect(SIDE, horizon.first(), &mut Effects::default(), |party, stream| {
            let (gained, profile) = (later[party.index()] * share.to_f64(), outlook.profile(party));
            let late = profile
                .usual_lateness()
                .filter(|&late| late > 0 && gained > 0.0 && stream.discount == 0.0)?;
            let tied_up = outlook.daily_volume() * profile.billed.to_f64() / total_billed * f64::from(late);
            Some((
                (gained / tied_up).min(share.to_f64()),
                Stream { lag: stream.lag.shifted(-late), ..stream.clone() },
            ))
        });
    }

    /// All that is still owed is settled, the part that the forecast does not expect within its weeks too.
    pub(super) fn settle(
        &mut self,
        invoices: &[DocumentId],
        [share, concession]: [Share; 2],
        by: Date,
        effects: &mut Effects,
    ) {
        let (horizon, currency) = (&self.engine.horizon, self.engine.books.currency());
        let (by, outlook) = (horizon.settle(by), self.engine.outlook(SIDE));
        self.take_after(invoices, by, share, |_, _| ());
        let owed = invoices
            .iter()
            .filter_map(|&invoice| outlook.expected(invoice))
            .map(|it| it.owed - it.flows.iter().filter(|flow| flow.date <= by).map(|flow| flow.amount).sum());
        let settled = currency.round(owed.sum::<Money>() * share);
        let credited = currency.round(settled * concession);
        self.net.add_flows(horizon, &[Flow { date: by, amount: settled - credited }]);
        effects.balances[SIDE as usize] -= settled;
        effects.conceded += credited;
    }

    /// Takes `share` out of the invoices' flows after `by`, and gives its sum. `note` hears each invoice's whole.
    fn take_after(
        &mut self,
        invoices: &[DocumentId],
        by: Date,
        share: Share,
        mut note: impl FnMut(PartyId, Money),
    ) -> Money {
        let (books, outlook) = (&self.engine.books, self.engine.outlook(SIDE));
        let Some(ledger) = &books.receivables else { return Money::ZERO };
        // The last place is for all days past the horizon.
        let mut by_day = [Money::ZERO; DAYS + 1];
        for expected in invoices.iter().filter_map(|&invoice| outlook.expected(invoice)) {
            let party = ledger.document(expected.document).party;
            for flow in expected.flows.iter().filter(|flow| flow.date > by) {
                by_day[self.engine.horizon.day(flow.date).unwrap_or(DAYS)] += flow.amount;
                note(party, flow.amount);
            }
        }
        let (mut whole, mut taken) = (Money::ZERO, Money::ZERO);
        for (day, amount) in by_day.into_iter().enumerate() {
            whole += amount;
            let part = books.currency().round(whole * share) - taken;
            self.net.0.get_mut(day).into_iter().for_each(|net| *net -= part);
            taken += part;
        }
        taken
    }

    pub(super) fn offer_discount(
        &mut self,
        customers: &[PartyId],
        [rate, take_up]: [Share; 2],
        days: i32,
        from: Date,
        effects: &mut Effects,
    ) {
        let (outlook, customers) = (self.engine.outlook(SIDE), members(customers));
        self.redirect(SIDE, from, effects, |party, stream| {
            let is_prompt = outlook.days_to_pay(stream) <= f64::from(days);
            let (takers, lag) = if is_prompt { (1.0, stream.lag) } else { (take_up.to_f64(), Lag::On(days)) };
            let new = Stream { lag, discount: rate.to_f64(), ..stream.clone() };
            (stream.discount == 0.0 && customers(party)).then_some((takers, new))
        });
    }

    /// A lost order costs its margin alone, since it need not be made.
    pub(super) fn hold_credit(
        &mut self,
        customers: &[PartyId],
        [lost_margin, share]: [Share; 2],
        from: Date,
        effects: &mut Effects,
    ) {
        let (customers, mut own) = (members(customers), Effects::default());
        self.redirect(SIDE, from, &mut own, |party, stream| {
            let new = Stream { terms: 0, lag: Lag::On(0), discount: lost_margin.to_f64(), ..stream.clone() };
            (stream.discount == 0.0 && customers(party)).then_some((share.to_f64(), new))
        });
        effects.balances[SIDE as usize] += own.balances[SIDE as usize];
        effects.lost_margin -= own.annual_discounts;
    }
}
