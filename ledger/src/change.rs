//! Typed edits to the books' future. A lever is a list of them, and the forecast prices them.

use std::collections::BTreeMap;

use crate::{Books, Date, DocumentId, Money, OrderId, PartyId, Share, Side};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// `share` of what these invoices would bring in after `by` arrives by then.
    Collect { invoices: Vec<DocumentId>, share: Share, by: Date },
    /// `share` of what these invoices still owe on `by` is settled then, with `concession` of it credited.
    Settle { invoices: Vec<DocumentId>, share: Share, concession: Share, by: Date },
    /// `take_up` of these parties' future business moves to `days` of credit, where that gains cash.
    Terms { side: Side, parties: Vec<PartyId>, days: i32, take_up: Share, from: Date },
    /// `take_up` of these customers' future invoices is paid on day `days`, less `rate`.
    OfferDiscount { customers: Vec<PartyId>, rate: Share, days: i32, take_up: Share, from: Date },
    /// `share` of these customers' future business is paid on delivery, less `lost_margin` of it for the orders
    /// that go elsewhere.
    HoldCredit { customers: Vec<PartyId>, lost_margin: Share, share: Share, from: Date },
    /// `share` of these suppliers' bills that would be paid early is paid when due.
    PayWhenDue { suppliers: Vec<PartyId>, share: Share, from: Date },
    /// This open bill is paid on `date`, less `discount`.
    PayBill { bill: DocumentId, date: Date, discount: Money },
    /// `share` of each supplier's future bills is paid on its day, less its rate.
    TakeDiscounts { suppliers: BTreeMap<PartyId, (i32, Share)>, share: Share, from: Date },
    /// `share` of each of these purchase orders is delivered and paid `days` later.
    DeferOrders { orders: Vec<OrderId>, days: i32, share: Share, from: Date },
    /// `share` of each of these purchase orders is cancelled, for `fee` of its value.
    CancelOrders { orders: Vec<OrderId>, fee: Share, share: Share, from: Date },
    /// Stock worth `cost` is bought, or if negative not bought, evenly over `days`.
    Buy { cost: Money, from: Date, days: i32 },
    /// Stock worth `cost` is sold for `recovery` of that, evenly over `days`.
    SellStock { cost: Money, recovery: Share, from: Date, days: i32 },
}

impl Change {
    /// As it would be if only `part` of it came off. A bill is paid whole or not at all, so that stays.
    pub fn scaled(mut self, part: Share, books: &Books) -> Change {
        match &mut self {
            Change::Collect { share, .. }
            | Change::Settle { share, .. }
            | Change::Terms { take_up: share, .. }
            | Change::OfferDiscount { take_up: share, .. }
            | Change::HoldCredit { share, .. }
            | Change::PayWhenDue { share, .. }
            | Change::TakeDiscounts { share, .. }
            | Change::DeferOrders { share, .. }
            | Change::CancelOrders { share, .. } => *share = part * *share,
            Change::Buy { cost, .. } | Change::SellStock { cost, .. } => {
                *cost = books.currency().round(*cost * part)
            }
            Change::PayBill { .. } => {}
        }
        self
    }

    /// As it would be if nobody acted for `days`; none if its day has passed by then.
    pub fn delayed(mut self, days: i32, books: &Books) -> Option<Change> {
        match &mut self {
            Change::Collect { by: day, .. }
            | Change::Settle { by: day, .. }
            | Change::Terms { from: day, .. }
            | Change::OfferDiscount { from: day, .. }
            | Change::HoldCredit { from: day, .. }
            | Change::PayWhenDue { from: day, .. }
            | Change::TakeDiscounts { from: day, .. }
            | Change::DeferOrders { from: day, .. }
            | Change::CancelOrders { from: day, .. }
            | Change::Buy { from: day, .. }
            | Change::SellStock { from: day, .. } => *day = *day + days,
            Change::PayBill { date, .. } if *date <= books.as_of + days => return None,
            Change::PayBill { .. } => {}
        }
        Some(self)
    }

    /// With one party of its ledger left out; none if it concerns that party alone.
    pub fn without(mut self, party: PartyId, books: &Books) -> Option<Change> {
        let is_theirs =
            |side, document| books.ledger(side).is_some_and(|it| it.document(document).party == party);
        match &mut self {
            Change::Collect { invoices, .. } | Change::Settle { invoices, .. } => {
                invoices.retain(|&invoice| !is_theirs(Side::Receivable, invoice));
            }
            Change::Terms { parties, .. }
            | Change::OfferDiscount { customers: parties, .. }
            | Change::HoldCredit { customers: parties, .. }
            | Change::PayWhenDue { suppliers: parties, .. } => parties.retain(|&it| it != party),
            Change::TakeDiscounts { suppliers, .. } => drop(suppliers.remove(&party)),
            Change::PayBill { bill, .. } if is_theirs(Side::Payable, *bill) => return None,
            _ => {}
        }
        Some(self)
    }

    /// The ledger whose balance it changes for good.
    pub fn side(&self) -> Option<Side> {
        match self {
            Change::Collect { .. }
            | Change::Settle { .. }
            | Change::OfferDiscount { .. }
            | Change::HoldCredit { .. } => Some(Side::Receivable),
            Change::PayWhenDue { .. } | Change::TakeDiscounts { .. } => Some(Side::Payable),
            Change::Terms { side, .. } => Some(*side),
            _ => None,
        }
    }
}
