//! Edits to the books' future. A lever, a scenario and an override are each a list of them.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;

use crate::{Books, Date, DocumentId, Money, OrderId, PartyId, Share, Side};

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub action: Action,
    /// The first day on which it acts.
    pub from: Date,
    /// How much of it comes off.
    pub share: Share,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Open invoices or bills.
    Documents {
        side: Side,
        documents: Vec<DocumentId>,
        effect: OnDocument,
    },
    Orders {
        side: Side,
        orders: Vec<OrderId>,
        effect: OnOrder,
    },
    /// Business that is not yet ordered, with these parties or else with all.
    Business {
        side: Side,
        parties: Option<Vec<PartyId>>,
        effect: OnBusiness,
    },
    /// All business that is not yet ordered, with one party or else with all, is multiplied by `factor`.
    Volume {
        side: Side,
        party: Option<PartyId>,
        factor: Decimal,
    },
    /// This open bill is paid whole on `from`, less `discount`.
    PayBill {
        bill: DocumentId,
        discount: Money,
    },
    /// Inventory worth `cost` is bought evenly over `days`. If negative, it is not bought.
    Buy {
        cost: Money,
        days: i32,
    },
    /// Inventory worth `cost` is sold for `recovery` of that, evenly over `days`.
    Sell {
        cost: Money,
        recovery: Share,
        days: i32,
    },
    /// Cash that is in no ledger moves on `from`.
    Line(ManualLine),
    /// A scheduled payment of `amount` is made on `to`, and not on `from`.
    MovePayment {
        amount: Money,
        to: Date,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnDocument {
    /// What would come more than `days` past due comes then, or on `from` if that is later.
    Chase {
        days: i32,
    },
    /// All that is still owed on `from` is settled then, with `concession` of it credited.
    Settle {
        concession: Share,
    },
    /// What would be paid early is paid when due, or `limit_days` after it was issued if that is sooner.
    PayWhenDue {
        limit_days: i32,
    },
    Delay {
        days: i32,
    },
    /// Only `recovery` of it is ever paid.
    Default {
        recovery: Share,
    },
    /// A person says that `part` of it is paid on `from`.
    Date {
        part: Money,
        is_promise: bool,
    },
    /// An invoice is disputed, or a bill is on hold.
    Withhold {
        until: Date,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnOrder {
    /// As [`OnDocument::Chase`], once it is invoiced.
    Chase {
        days: i32,
    },
    /// It is paid later.
    Delay {
        days: i32,
    },
    /// It is delivered and paid later, unless it is delivered before `from`.
    Defer {
        days: i32,
    },
    /// Only `fee` of it is invoiced, unless it is delivered before `from`.
    Cancel {
        fee: Share,
    },
    Scale {
        factor: Decimal,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum OnBusiness {
    /// What is on terms within `now` moves to `days`, and is paid as early or late as before.
    Terms {
        now: RangeInclusive<i32>,
        days: i32,
    },
    /// It is paid within `days`, less `rate`. A customer that pays so soon anyway always takes it.
    Discount {
        rate: Share,
        days: i32,
    },
    /// It is paid on delivery, less `lost_margin` of it for the orders that go elsewhere.
    PayOnDelivery {
        lost_margin: Share,
    },
    /// As [`OnDocument::Chase`].
    Chase {
        days: i32,
    },
    /// As [`OnDocument::PayWhenDue`].
    PayWhenDue {
        limit_days: i32,
    },
    Delay {
        days: i32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ManualLine {
    pub name: String,
    /// In is positive.
    pub amount: Money,
    /// In lower case.
    pub category: Option<String>,
    /// The override or the scenario's file that it comes from, and its line there.
    pub source: String,
    pub line: u32,
}

impl Action {
    /// In full.
    pub fn starting(self, from: Date) -> Edit {
        Edit { action: self, from, share: Share::ALL }
    }
}

impl Edit {
    /// As it would be if only `part` of it came off.
    pub fn scaled(self, part: Share) -> Edit {
        Edit { share: part * self.share, ..self }
    }

    /// As it would be if nobody acted for `days`. A payment's day does not move, so it is none if that has passed.
    pub fn delayed(self, days: i32, books: &Books) -> Option<Edit> {
        if matches!(self.action, Action::PayBill { .. } | Action::MovePayment { .. }) {
            return (self.from > books.as_of + days).then_some(self);
        }
        Some(Edit { from: self.from + days, ..self })
    }

    /// With one party of its ledger left out; none if it concerns that party alone.
    pub fn without(mut self, party: PartyId, books: &Books) -> Option<Edit> {
        let is_theirs =
            |side, document| books.ledger(side).is_some_and(|it| it.document(document).party == party);
        match &mut self.action {
            Action::Documents { side, documents, .. } => documents.retain(|&it| !is_theirs(*side, it)),
            Action::Orders { orders, .. } => orders.retain(|&it| books.party_of(it) != Some(party)),
            Action::Business { parties, .. } => {
                parties.iter_mut().for_each(|all| all.retain(|&it| it != party))
            }
            Action::PayBill { bill, .. } => return (!is_theirs(Side::Payable, *bill)).then_some(self),
            Action::Volume { party: own, .. } => return (*own != Some(party)).then_some(self),
            Action::Buy { .. } | Action::Sell { .. } | Action::Line(_) | Action::MovePayment { .. } => {}
        }
        Some(self)
    }

    /// The one bill whose day it sets.
    pub fn bill(&self) -> Option<DocumentId> {
        if let Action::PayBill { bill, .. } = self.action { Some(bill) } else { None }
    }

    /// The ledger whose balance it changes for good, at the same volume of business.
    pub fn lasting_side(&self) -> Option<Side> {
        match &self.action {
            Action::Business { side, .. } => Some(*side),
            Action::Documents { side, effect, .. } => match effect {
                OnDocument::Settle { .. } => Some(*side),
                OnDocument::Chase { .. }
                | OnDocument::PayWhenDue { .. }
                | OnDocument::Delay { .. }
                | OnDocument::Default { .. }
                | OnDocument::Date { .. }
                | OnDocument::Withhold { .. } => None,
            },
            Action::Orders { .. }
            | Action::Volume { .. }
            | Action::PayBill { .. }
            | Action::Buy { .. }
            | Action::Sell { .. }
            | Action::Line(_)
            | Action::MovePayment { .. } => None,
        }
    }
}
