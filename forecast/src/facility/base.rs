//! The borrowing base: what the lender counts of receivables and stock, today and at each week's end.

use rust_decimal::Decimal;
use wco_ledger::{Books, Date, Facility, Id, Ledger, Money, PartyId, Side};
use wco_report::Certificate;

use crate::{DAYS, Engine, Flow, Outlook, volume};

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
    pub stock: Option<Money>,
}

impl Base<'_> {
    /// Base = eligible receivables × their advance rate + stock × its advance rate. Stock and contra balances stay
    /// as they are today. None if a table that it advances against was not supplied.
    pub fn on(&self, day: Date) -> Option<(Certificate, Vec<Customer>)> {
        let (books, facility) = (&self.engine.books, self.facility);
        let is_needed = |rate: wco_ledger::Share| !rate.decimal().is_zero();
        let stock =
            self.stock.or((!is_needed(facility.inventory_advance)).then_some(Money::ZERO))?.max(Money::ZERO);
        if books.receivables.is_none() && is_needed(facility.receivables_advance) {
            return None;
        }
        let (certificate, customers) = self.receivables(day);
        let advances =
            [certificate.eligible * facility.receivables_advance, stock * facility.inventory_advance];
        let borrowing_base = advances.into_iter().map(|it| books.currency().round(it)).sum();
        Some((Certificate { stock, borrowing_base, ..certificate }, customers))
    }

    /// In this order: age, cross-aging, credits and payables to the same name, then concentration.
    pub fn receivables(&self, day: Date) -> (Certificate, Vec<Customer>) {
        let (books, mut lines) = (&self.engine.books, Certificate::default());
        let Some(ledger) = &books.receivables else { return (lines, Vec::new()) };
        let (mut customers, affiliates) = (self.balances(ledger, day), books.affiliates(Side::Receivable));
        for (at, customer) in customers.iter_mut().enumerate() {
            let (party, young) = (PartyId::at(at), customer.invoiced - customer.too_old);
            let is_known = at < ledger.parties.len();
            let is_cross_aged = customer.too_old.is_positive()
                && self
                    .facility
                    .cross_age
                    .is_some_and(|share| customer.too_old.decimal() >= customer.invoiced * share);
            lines.receivables += customer.invoiced;
            lines.too_old += customer.too_old;
            if is_known && (affiliates.contains_key(&party) || books.has_defaulted(party)) {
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
        let (books, outlook) = (&self.engine.books, self.engine.outlook(Side::Receivable));
        let mut customers = vec![Customer::default(); ledger.parties.len() + 1];
        for (id, document) in ledger.open() {
            let customer = &mut customers[document.party.index()];
            if document.open.is_negative() {
                customer.credits -= document.open;
                continue;
            }
            // A credit is used up as the invoice that it is set against is paid.
            let (paid, used) = match outlook.expected(id) {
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
            self.add_future(books, outlook, day, &mut customers);
        }
        customers
    }

    /// Orders belong to their customers, and the estimate is shared as the last year's business was.
    fn add_future(&self, books: &Books, outlook: &Outlook, day: Date, customers: &mut [Customer]) {
        let (currency, unknown) = (books.currency(), customers.len() - 1);
        let oldest = day - i32::from(self.facility.ineligible_after_days);
        for (at, flows) in &outlook.orders {
            let (order, tax) = (&books.orders[*at], Decimal::ONE + books.settings.sales_tax_rate.decimal());
            let (issued, left) = (
                volume::invoice_date(order, books.as_of),
                currency.round(order.open * tax) - until(flows, day),
            );
            let party = books.receivables.as_ref().and_then(|ledger| ledger.parties.find(&order.party));
            let customer = &mut customers[party.map_or(unknown, Id::index)];
            if issued <= day && left.is_positive() {
                customer.invoiced += left;
                customer.too_old += if issued < oldest { left } else { Money::ZERO };
            }
        }
        let days = outlook.horizon.day(day).map_or(DAYS, |day| day + 1);
        let invoiced = &outlook.volume.estimate[..days];
        let left =
            invoiced.iter().sum::<f64>() - outlook.estimate.0[..days].iter().copied().sum::<Money>().to_f64();
        let young: f64 = invoiced[outlook.horizon.day(oldest).unwrap_or(0)..].iter().sum();
        for stream in &outlook.streams {
            let customer = &mut customers[stream.party.map_or(unknown, Id::index)];
            customer.invoiced += currency.round_f64(left.max(0.0) * stream.share);
            customer.too_old += currency.round_f64((left - young).max(0.0) * stream.share);
        }
    }
}

fn until(flows: &[Flow], day: Date) -> Money {
    flows.iter().filter(|flow| flow.date <= day).map(|flow| flow.amount).sum()
}
