//! What a lever adds to liquidity: its cash, less what it takes out of the borrowing base.

use rust_decimal::Decimal;
use wco_ledger::{Action, DocumentId, Edit, Id, InventoryKind, Money, PartyId, Side};
use wco_report::KindTotal;

use super::base::{Base, Customer};
use crate::{Engine, Price};

/// Today's borrowing base, as levers shrink it one after another.
pub struct Collateral<'a> {
    base: Base<'a>,
    customers: Vec<Customer>,
    borrowing_base: Money,
}

impl<'a> Collateral<'a> {
    /// None without a facility whose base is known.
    pub fn of(engine: &'a Engine, stock: &'a [KindTotal]) -> Option<Collateral<'a>> {
        let base = Base { engine, facility: engine.books.settings.facility.as_ref()?, stock };
        let (certificate, customers) = base.on(engine.books.as_of)?;
        Some(Collateral { base, customers, borrowing_base: certificate.borrowing_base })
    }

    /// Collecting 100 that is eligible, at an advance rate of 85%, adds 15 while the base is under the limit.
    pub fn release(&mut self, edits: &[Edit], price: &Price) -> Money {
        let facility = self.base.facility;
        let before = self.borrowing_base;
        let from_receivables =
            price.owed[Side::Receivable] * facility.receivables_advance * self.eligible_share(edits);
        let change = self
            .base
            .engine
            .books
            .currency()
            .round(from_receivables + price.inventory * self.inventory_rate(edits));
        self.borrowing_base = (before + change).max(Money::ZERO);
        price.cash_released + self.borrowing_base.min(facility.limit) - before.min(facility.limit)
    }

    /// Only dead stock is sold. What is bought or not bought has the mean rate of the eligible stock that can be.
    fn inventory_rate(&self, edits: &[Edit]) -> Decimal {
        let facility = self.base.facility;
        if !facility.lends_on_dead_stock && edits.iter().any(|it| matches!(it.action, Action::Sell { .. })) {
            return Decimal::ZERO;
        }
        let mut bought = self.base.inventory();
        bought.retain(|it| it.kind != Some(InventoryKind::WorkInProgress));
        let advance: Money = bought.iter().map(|it| it.advance).sum();
        let eligible = bought.iter().map(|it| it.value - it.ineligible).sum();
        advance.share_of(eligible).unwrap_or(facility.inventory_advance.decimal())
    }

    /// Of the receivables that the edits release for good.
    fn eligible_share(&self, edits: &[Edit]) -> Decimal {
        let mut parts = Vec::new();
        for edit in edits.iter().filter(|edit| edit.lasting_side() == Some(Side::Receivable)) {
            if let Action::Documents { documents, .. } = &edit.action {
                parts.extend(documents.iter().filter_map(|&invoice| self.of_invoice(invoice)));
            } else if let Action::Business { parties: Some(customers), .. } = &edit.action {
                let billed = |party| self.base.engine.outlook(Side::Receivable).profile(party).billed;
                parts.extend(customers.iter().map(|&party| (billed(party), self.of_customer(party))));
            }
        }
        let eligible: Decimal = parts.iter().map(|&(amount, share)| amount * share).sum();
        eligible
            .checked_div(parts.iter().map(|&(amount, _)| amount).sum::<Money>().decimal())
            .unwrap_or(Decimal::ONE)
    }

    fn of_invoice(&self, id: DocumentId) -> Option<(Money, Decimal)> {
        let books = &self.base.engine.books;
        let invoice = books.receivables.as_ref()?.document(id);
        let is_too_old = books.as_of - invoice.issued > i32::from(self.base.facility.ineligible_after_days);
        Some((invoice.open, if is_too_old { Decimal::ZERO } else { self.of_customer(invoice.party) }))
    }

    fn of_customer(&self, party: PartyId) -> Decimal {
        let customer = self.customers[party.index()];
        let otherwise = if customer.too_old.is_positive() { Decimal::ZERO } else { Decimal::ONE };
        customer.eligible.share_of(customer.invoiced - customer.too_old).unwrap_or(otherwise)
    }
}
