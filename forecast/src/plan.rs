//! The forecast with levers applied, each priced after those before it.

use enum_map::{EnumMap, enum_map};
use rust_decimal::{Decimal, dec};
use wco_ledger::{Action, Edit, Money, OnBusiness, Share, Side};

use crate::projection::Projection;
use crate::{Engine, Price, Profile};

/// The first leaves a ledger exactly what it holds. Rounding can take it a cent over, and then the next is used.
const MARGINS: [Decimal; 3] = [dec!(1), dec!(0.9999), dec!(0)];

#[derive(Clone, Debug)]
pub struct Plan<'a> {
    engine: &'a Engine,
    projection: Projection,
    /// Each ledger's balance once the levers so far have taken full effect.
    owed: EnumMap<Side, Money>,
}

impl<'a> Plan<'a> {
    pub fn of(engine: &'a Engine) -> Plan<'a> {
        let owed = enum_map! { side => engine.outlook(side).balance() };
        Plan { engine, projection: engine.projection.clone(), owed }
    }

    /// What the edits would do, leaving the plan as it is.
    pub fn price(&self, edits: &[Edit]) -> Price {
        self.within_ledgers(edits).1
    }

    pub fn apply(&mut self, edits: &[Edit]) -> Price {
        let (projection, price) = self.within_ledgers(edits);
        self.projection = projection;
        self.owed.iter_mut().for_each(|(side, owed)| *owed += price.owed[side]);
        price
    }

    /// Each day's closing cash; empty without accounts.
    pub fn balances(&self) -> Vec<Money> {
        self.projection.balances()
    }

    /// Future business runs at the forecast's rate, which a partial ledger is far below. So edits that would take
    /// more out of a ledger than it still holds reach a smaller share of that business.
    fn within_ledgers(&self, edits: &[Edit]) -> (Projection, Price) {
        let priced = |edits: &[Edit]| {
            let projection = self.projection.in_total_with(edits);
            let price = projection.price_over(&self.projection);
            (projection, price)
        };
        let mut outcome = priced(edits);
        let room = enum_map! { side => self.room(side, edits) };
        let taken = outcome.1.owed.map(|_, change| -change);
        for margin in MARGINS {
            if Side::BOTH.into_iter().all(|side| -outcome.1.owed[side] <= room[side]) {
                break;
            }
            let reach = |side: Side| {
                let fits = room[side].share_of(taken[side]).filter(|_| taken[side] > room[side])?;
                Share::try_from(fits * margin).ok()
            };
            let scaled =
                |edit: &Edit| edit.clone().scaled(edit.lasting_side().and_then(reach).unwrap_or(Share::ALL));
            outcome = priced(&edits.iter().map(scaled).collect::<Vec<_>>());
        }
        outcome
    }

    /// Customers can release no more than they owe: new terms what is not yet due, and chasing what is overdue.
    fn room(&self, side: Side, edits: &[Edit]) -> Money {
        let outlook = self.engine.outlook(side);
        let limit = |edit: &Edit| {
            let (parties, effect) = match &edit.action {
                Action::Business { side: own, parties, effect } => {
                    (*own == side).then_some((parties, effect))?
                }
                Action::Documents { .. }
                | Action::Orders { .. }
                | Action::Volume { .. }
                | Action::PayBill { .. }
                | Action::Buy { .. }
                | Action::Sell { .. }
                | Action::Line(_)
                | Action::MovePayment { .. } => return None,
            };
            let theirs = |part: fn(&Profile) -> Money| {
                let part = |profile| part(profile).max(Money::ZERO);
                match parties {
                    Some(parties) => parties.iter().map(|&party| part(outlook.profile(party))).sum::<Money>(),
                    None => outlook.profiles.iter().map(part).sum(),
                }
            };
            match effect {
                OnBusiness::Terms { .. } => Some(theirs(|it| it.balance - it.overdue)),
                OnBusiness::Chase { .. } => Some(theirs(|it| it.overdue)),
                // A supplier's balance does not limit what paying it sooner ties up, since that would flatter the step.
                OnBusiness::Discount { .. } | OnBusiness::PayOnDelivery { .. } => {
                    (side == Side::Receivable).then(|| theirs(|it| it.balance))
                }
                OnBusiness::PayWhenDue { .. } | OnBusiness::Delay { .. } => None,
            }
        };
        // A lever's edits each concern parties of their own.
        let theirs = edits.iter().filter_map(limit).reduce(|one, other| one + other);
        theirs.map_or(self.owed[side], |it| it.min(self.owed[side])).max(Money::ZERO)
    }
}
