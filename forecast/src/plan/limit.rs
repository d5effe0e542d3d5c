//! No ledger gives up more than it holds. Levers are priced on the run rate, which a partial ledger is far below.

use wco_ledger::{Change, Money, Share, Side};

use super::{Effects, Plan};

impl Plan<'_> {
    pub(super) fn make_within_ledgers(&mut self, changes: &[Change]) -> Effects {
        let (before, room) = (self.clone(), Side::BOTH.map(|side| self.room(side, changes)));
        let mut effects = self.make_all(changes);
        // Every effect is in proportion to the share of business that a change reaches.
        let reach = Side::BOTH.map(|side| {
            let (room, taken) = (room[side as usize], -effects.balances[side as usize]);
            let fits = room.share_of(taken).filter(|_| taken > room);
            fits.and_then(|share| Share::try_from(share).ok()).unwrap_or(Share::ALL)
        });
        if reach != [Share::ALL; 2] {
            *self = before;
            let part = |change: &Change| change.side().map_or(Share::ALL, |side| reach[side as usize]);
            let scaled = changes.iter().map(|change| change.clone().scaled(part(change), &self.engine.books));
            effects = self.make_all(&scaled.collect::<Vec<_>>());
        }
        for ((plan, change), room) in self.sides.iter_mut().zip(&mut effects.balances).zip(room) {
            // Rounding may still leave it a few cents over.
            *change = (*change).max(-room);
            plan.balance += *change;
        }
        effects
    }

    fn make_all(&mut self, changes: &[Change]) -> Effects {
        let mut effects = Effects::default();
        changes.iter().for_each(|change| self.make(change, &mut effects));
        effects
    }

    /// New terms cannot release what is overdue, which is left for chasing.
    fn room(&self, side: Side, changes: &[Change]) -> Money {
        let (outlook, mut room) = (self.engine.outlook(side), self.sides[side as usize].balance);
        if changes
            .iter()
            .any(|change| matches!(change, Change::Terms { side: changed, .. } if *changed == side))
        {
            let not_due = outlook.profiles.iter().map(|it| (it.balance - it.overdue).max(Money::ZERO));
            room = room.min(not_due.sum());
        }
        room.max(Money::ZERO)
    }
}
