//! The borrowing base: what the lender counts of receivables and stock, today and at each week's end.

use wco_ledger::{Date, Facility, Id, InventoryKind, Ledger, Money, PartyId, Share, Side};
use wco_report::{Certificate, InventoryAdvance, KindTotal};

use crate::{DAYS, Engine, Flow, flow};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Customer {
    pub invoiced: Money,
    pub too_old: Money,
    credits: Money,
    pub eligible: Money,
}

pub(super) struct Base<'a> {
    pub engine: &'a Engine,
    pub facility: &'a Facility,
    /// Empty without a stock list.
    pub stock: &'a [KindTotal],
}

impl Base<'_> {
    /// Base = eligible receivables × their advance rate + each kind of eligible inventory × its own, less reserves.
    /// Inventory and contra balances stay as they are today. None if a table that it advances against was not supplied.
    pub fn on(&self, day: Date) -> Option<(Certificate, Vec<Customer>)> {
        let books = &self.engine.books;
        let facility = self.facility;
        let lends_on_stock =
            InventoryKind::ALL.into_iter().any(|it| facility.advance_on(Some(it)) > Share::NONE);
        if (self.stock.is_empty() && lends_on_stock)
            || (books.receivables.is_none() && facility.receivables_advance > Share::NONE)
        {
            return None;
        }
        let (certificate, customers) = self.receivables(day);
        let inventory = self.inventory();
        let advances = books.currency().round(certificate.eligible * facility.receivables_advance)
            + inventory.iter().map(|it| it.advance).sum();
        let certificate = Certificate {
            stock: inventory.iter().map(|it| it.value).sum(),
            reserves: facility.reserves.min(advances),
            borrowing_base: (advances - facility.reserves).max(Money::ZERO),
            ..certificate
        };
        Some((certificate, customers))
    }

    pub fn inventory(&self) -> Vec<InventoryAdvance> {
        let advance = |&KindTotal { kind, value, dead, .. }: &KindTotal| {
            let value = value.max(Money::ZERO);
            let ineligible = if self.facility.lends_on_dead_stock { Money::ZERO } else { dead.min(value) };
            let rate = self.facility.advance_on(kind);
            let advance = self.engine.books.currency().round((value - ineligible) * rate);
            InventoryAdvance { kind, value, ineligible, rate: rate.decimal(), advance }
        };
        self.stock.iter().map(advance).collect()
    }

    /// In this order: age, cross-aging, credits and payables to the same name, then concentration.
    pub fn receivables(&self, day: Date) -> (Certificate, Vec<Customer>) {
        let books = &self.engine.books;
        let mut lines = Certificate::default();
        let Some(ledger) = &books.receivables else { return (lines, Vec::new()) };
        let mut customers = self.balances(ledger, day);
        // The lender's certificate starts from the whole ledger.
        lines.barred = books.intercompany.open(Side::Receivable).map(|it| it.open.max(Money::ZERO)).sum();
        lines.receivables = lines.barred;
        for (at, customer) in customers.iter_mut().enumerate() {
            let party = PartyId::at(at);
            let young = customer.invoiced - customer.too_old;
            let is_known = at < ledger.parties.len();
            let is_cross_aged = customer.too_old.is_positive()
                && self
                    .facility
                    .cross_age
                    .is_some_and(|share| customer.too_old.decimal() >= customer.invoiced * share);
            lines.receivables += customer.invoiced;
            lines.too_old += customer.too_old;
            if is_known && books.has_defaulted(party) {
                lines.barred += young;
            } else if is_cross_aged {
                lines.cross_aged += young;
            } else {
                let contra = if is_known { self.owed_to(ledger.parties.name(party)) } else { Money::ZERO };
                let credits = customer.credits.min(young);
                let contra = contra.min(young - credits);
                (lines.credits, lines.contra) = (lines.credits + credits, lines.contra + contra);
                customer.eligible = young - credits - contra;
            }
        }
        let total: Money = customers.iter().map(|it| it.eligible).sum();
        let cap = self.facility.concentration.map_or(total, |share| books.currency().round(total * share));
        customers.iter_mut().take(ledger.parties.len()).for_each(|it| it.eligible = it.eligible.min(cap));
        lines.eligible = customers.iter().map(|it| it.eligible).sum();
        lines.concentration = total - lines.eligible;
        (lines, customers)
    }

    fn owed_to(&self, name: &str) -> Money {
        let supplier = self.engine.books.payables.as_ref().and_then(|ledger| ledger.parties.find(name));
        supplier
            .map_or(Money::ZERO, |it| self.engine.outlook(Side::Payable).profile(it).balance.max(Money::ZERO))
    }

    /// What each customer is expected to owe at that day's close. The last place is for customers not yet known.
    fn balances(&self, ledger: &Ledger, day: Date) -> Vec<Customer> {
        let books = &self.engine.books;
        let mut customers = vec![Customer::default(); ledger.parties.len() + 1];
        for (id, document) in ledger.open() {
            let customer = &mut customers[document.party.index()];
            if document.open.is_negative() {
                customer.credits -= document.open;
                continue;
            }
            // A credit is used up as the invoice that it is set against is paid.
            let (paid, used) = match self.engine.expected(Side::Receivable, id) {
                Some(it) if it.owed == document.open => (until(&it.flows, day), Money::ZERO),
                Some(it) => {
                    let paid = until(&it.flows, day);
                    (
                        paid,
                        books
                            .currency()
                            .round((document.open - it.owed) * paid.share_of(it.owed).unwrap_or_default()),
                    )
                }
                None => (Money::ZERO, if day > books.as_of { document.open } else { Money::ZERO }),
            };
            let left = document.open - paid - used;
            (customer.invoiced, customer.credits) = (customer.invoiced + left, customer.credits - used);
            if day - document.issued > i32::from(self.facility.ineligible_after_days) {
                customer.too_old += left;
            }
        }
        if day > books.as_of {
            self.add_future(day, &mut customers);
        }
        customers
    }

    /// Orders belong to their customers, and the estimate is shared as recent business was.
    fn add_future(&self, day: Date, customers: &mut [Customer]) {
        let Engine { books, horizon, projection, .. } = self.engine;
        let sales = &projection.trade[Side::Receivable];
        let currency = books.currency();
        let unknown = customers.len() - 1;
        let oldest = day - i32::from(self.facility.ineligible_after_days);
        for order in &sales.orders.all {
            let customer = &mut customers[books.party_of(order.order).map_or(unknown, Id::index)];
            let left = (until(&order.invoices, day) - until(&order.flows, day)).max(Money::ZERO);
            customer.invoiced += left;
            customer.too_old += left.min(until(&order.invoices, oldest - 1));
        }
        let days = horizon.day(day).map_or(DAYS, |day| day + 1);
        let invoiced_from = |first| (first..days).map(|day| sales.estimate.invoiced.on(day)).sum::<f64>();
        let left = invoiced_from(0) - (0..days).map(|day| sales.estimate.settled.on(day)).sum::<f64>();
        let young = invoiced_from(horizon.offset(oldest));
        for stream in sales.business.streams.iter().filter(|stream| stream.until.is_none()) {
            let customer = &mut customers[stream.party.map_or(unknown, Id::index)];
            customer.invoiced += currency.round_f64(left.max(0.0) * stream.share);
            customer.too_old += currency.round_f64((left - young).max(0.0) * stream.share);
        }
    }
}

fn until(flows: &[Flow], day: Date) -> Money {
    flow::total(flows.iter().filter(|flow| flow.date <= day))
}
