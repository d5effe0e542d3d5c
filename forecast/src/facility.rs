//! The borrowing base and what can still be drawn, at the books' date.

use wco_ledger::{Books, Facility, Id, Ledger, Money};
use wco_report::FacilityPosition;

use crate::Outlook;

/// Base = eligible receivables × their advance rate + stock × its advance rate.
/// Availability = the lesser of the limit and the base, less what is drawn.
///
/// A table that the base advances against and that was not supplied leaves both unknown.
pub fn facility_position(
    books: &Books,
    payables: &Outlook,
    stock: Option<Money>,
) -> Option<FacilityPosition> {
    let facility = books.settings.facility.as_ref()?;
    let eligible =
        books.receivables.as_ref().map(|ledger| eligible_receivables(books, ledger, payables, facility));
    let advances = [(eligible, facility.receivables_advance), (stock, facility.inventory_advance)];
    let advanced = advances.into_iter().filter(|(_, rate)| !rate.decimal().is_zero());
    let borrowing_base: Option<Money> =
        advanced.map(|(assets, rate)| Some(books.currency().round(assets?.max(Money::ZERO) * rate))).sum();
    Some(FacilityPosition {
        limit: facility.limit,
        drawn: facility.drawn,
        eligible_receivables: eligible,
        borrowing_base,
        availability: borrowing_base.map(|base| base.min(facility.limit) - facility.drawn),
    })
}

#[derive(Clone, Default)]
struct Customer {
    invoiced: Money,
    too_old: Money,
    credits: Money,
}

/// In this order: age, cross-aging, credits and payables to the same name, then concentration.
fn eligible_receivables(books: &Books, ledger: &Ledger, payables: &Outlook, facility: &Facility) -> Money {
    let mut customers = vec![Customer::default(); ledger.parties.len()];
    for (_, document) in ledger.open() {
        let customer = &mut customers[document.party.index()];
        if document.open.is_negative() {
            customer.credits -= document.open;
        } else {
            customer.invoiced += document.open;
            if books.as_of - document.issued > i32::from(facility.ineligible_after_days) {
                customer.too_old += document.open;
            }
        }
    }
    let eligible = |(customer, (party, name)): (&Customer, (_, &str))| {
        let is_cross_aged = customer.too_old.is_positive()
            && facility
                .cross_age
                .is_some_and(|share| customer.too_old.decimal() >= customer.invoiced * share);
        let supplier = books.payables.as_ref().and_then(|ledger| ledger.parties.find(name));
        let contra =
            supplier.map_or(Money::ZERO, |supplier| payables.profile(supplier).balance.max(Money::ZERO));
        let net = customer.invoiced - customer.too_old - customer.credits - contra;
        if is_cross_aged || books.has_defaulted(party) { Money::ZERO } else { net.max(Money::ZERO) }
    };
    let balances: Vec<Money> = customers.iter().zip(ledger.parties.iter()).map(eligible).collect();
    let total: Money = balances.iter().copied().sum();
    let cap = facility.concentration.map_or(total, |share| books.currency().round(total * share));
    balances.into_iter().map(|balance| balance.min(cap)).sum()
}
