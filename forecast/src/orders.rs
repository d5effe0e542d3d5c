//! When open orders turn into cash.

use wco_ledger::{Date, Id, Money, Order, OrderId, PartyId, Side};

use crate::learned::Claim;
use crate::open::{Forecaster, spread};
use crate::{Flow, Stream, flow, future, volume};

#[derive(Clone, Debug)]
pub(crate) struct ExpectedOrder {
    pub order: OrderId,
    /// Of its last instalment.
    pub due: Date,
    /// What is invoiced for it, with tax. Not signed.
    pub invoices: Vec<Flow>,
    pub flows: Vec<Flow>,
}

impl Forecaster<'_> {
    /// In the order of their ids.
    pub fn orders(&mut self, streams: &[Stream]) -> Vec<ExpectedOrder> {
        let usual_terms = streams.iter().map(|stream| stream.share * f64::from(stream.terms)).sum();
        let books = self.books;
        books.orders_with(self.side, None).map(|id| self.order(id, usual_terms)).collect()
    }

    /// An order without terms takes its party's, else the ledger's mean.
    fn order(&mut self, id: OrderId, usual_terms: f64) -> ExpectedOrder {
        let books = self.books;
        let order: &Order = &books.orders[id.index()];
        let party = books.party_of(id);
        let issued = volume::invoice_date(order, books.as_of);
        let currency = books.currency();
        let tax = self.with_tax;
        let whole = currency.round(order.open * tax);
        let mut flows = Vec::new();
        let mut rest = whole;
        for (share, due) in order.terms.iter().flat_map(|terms| terms.early_instalments(issued)) {
            let part = currency.round(whole * share);
            flows.extend(self.instalment(party, part, issued, due));
            rest -= part;
        }
        let partys_terms = party.and_then(|party| self.profiles[party.index()].terms.get());
        let usual_due = issued + partys_terms.unwrap_or(usual_terms).round() as i32;
        let due = order.terms.as_ref().map_or(usual_due, |terms| terms.due(issued));
        flows.extend(self.instalment(party, rest, issued, due));
        ExpectedOrder {
            order: id,
            due,
            invoices: vec![Flow { date: issued, amount: whole }],
            flows: flow::tidy(flows),
        }
    }

    fn instalment(&mut self, party: Option<PartyId>, owed: Money, issued: Date, due: Date) -> Vec<Flow> {
        let profile = party.map(|party| &self.profiles[party.index()]);
        let due = due.max(issued);
        let has_offer = self.side == Side::Payable && profile.is_some_and(|it| it.offer.is_some());
        let claim = Claim { party, issued, due, amount: owed.to_f64(), has_offer };
        if let Some(placer) = self.placer.as_mut().filter(|_| owed.is_positive()) {
            return placer.flows(&claim, owed, placer.learned.modelled(&claim));
        }
        if let Some(flows) = self.by_lateness(&claim, owed) {
            return flows;
        }
        let parts = self.timing.spread(future::usual_lag(self.side, due - issued, profile));
        spread(self.side.cash(owed), issued, &parts, self.horizon, self.books.currency())
    }
}
