//! Typed edits to the books' future. A lever is a list of them, and the forecast prices them.

use std::collections::BTreeMap;

use crate::{Date, DocumentId, Money, PartyId, Share, Side};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// `share` of what these invoices would bring in after `by` arrives by then.
    Collect { invoices: Vec<DocumentId>, share: Share, by: Date },
    /// `take_up` of these parties' future business moves to `days` of credit, where that gains cash.
    Terms { side: Side, parties: Vec<PartyId>, days: i32, take_up: Share, from: Date },
    /// `take_up` of these customers' future invoices is paid on day `days`, less `rate`.
    OfferDiscount { customers: Vec<PartyId>, rate: Share, days: i32, take_up: Share, from: Date },
    /// `share` of these suppliers' bills that would be paid early is paid when due.
    PayWhenDue { suppliers: Vec<PartyId>, share: Share, from: Date },
    /// This open bill is paid on `date`, less `discount`.
    PayBill { bill: DocumentId, date: Date, discount: Money },
    /// `share` of each supplier's future bills is paid on its day, less its rate.
    TakeDiscounts { suppliers: BTreeMap<PartyId, (i32, Share)>, share: Share, from: Date },
    /// Stock worth `cost` is bought, or if negative not bought, evenly over `days`.
    Buy { cost: Money, from: Date, days: i32 },
    /// Stock worth `cost` is sold for `recovery` of that, evenly over `days`.
    SellStock { cost: Money, recovery: Share, from: Date, days: i32 },
}
