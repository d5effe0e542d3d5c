//! Turns learned weekly chances into dated flows.

use wco_ledger::{Currency, Date, Money, Side};

use crate::learned::{Chances, Claim, Learned};
use crate::{DAYS, Flow, Horizon};

/// A smaller part of an invoice waits to join the next, which keeps its flows few.
const LEAST_PART: f64 = 0.005;
/// A day this much less likely than the party's likeliest is not used.
const LEAST_RELATIVE_SHARE: f64 = 0.25;

pub(crate) struct Placer<'a> {
    pub learned: &'a Learned,
    side: Side,
    horizon: &'a Horizon,
    currency: Currency,
    /// What each day should have had so far, less what it has.
    owed_to_day: [f64; DAYS],
}

impl<'a> Placer<'a> {
    pub fn new(learned: &'a Learned, side: Side, horizon: &'a Horizon, currency: Currency) -> Placer<'a> {
        Placer { learned, side, horizon, currency, owed_to_day: [0.0; DAYS] }
    }

    /// Receipts are spread by their chances. A bill is paid whole on one day, since we choose the day.
    pub fn flows(&mut self, claim: &Claim, owed: Money, modelled: Chances) -> Vec<Flow> {
        let whole = |date| vec![Flow { date, amount: self.side.cash(owed) }];
        // How late we pay others is no reason to count on a new supplier's patience.
        let is_new_supplier = self.side == Side::Payable
            && claim.party.and_then(|party| self.learned.days.habit(party)).is_none();
        if let Some(day) = is_new_supplier.then_some(claim.due).or(self.learned.fixed_day(claim)) {
            return whole(self.horizon.settle(day));
        }
        let chances = self.learned.chosen(claim, modelled);
        if self.side == Side::Payable {
            let Some(week) = self.learned.week_of_bill(claim, &chances) else {
                return whole(claim.due.max(self.horizon.last() + 1));
            };
            let shares = self.learned.days.shares(claim, week);
            let likeliest = (0..7).rev().max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0);
            let date = self.horizon.date(7 * week + likeliest).max(if claim.has_offer {
                claim.due
            } else {
                claim.issued
            });
            return whole(self.horizon.settle(date));
        }
        let (mut flows, mut share, mut placed, mut so_far) = (Vec::new(), 0.0, 0.0, Money::ZERO);
        for (week, chance) in chances.into_iter().enumerate() {
            share += chance;
            if share - placed >= LEAST_PART {
                let total = if share > 1.0 - LEAST_PART {
                    owed
                } else {
                    self.currency.round_f64(claim.amount * share)
                };
                let date = self.day(claim, week, claim.amount * (share - placed));
                flows.extend((total != so_far).then_some(Flow { date, amount: total - so_far }));
                (placed, so_far) = (share, total);
            }
        }
        flows
    }

    /// A week's part lands on one day: of the party's likely ones, that which is most owed. So days add up
    /// as their chances do, and are not all the pool's commonest.
    fn day(&mut self, claim: &Claim, week: usize, amount: f64) -> Date {
        let (shares, owed) =
            (self.learned.days.shares(claim, week), &mut self.owed_to_day[7 * week..7 * week + 7]);
        owed.iter_mut().zip(shares).for_each(|(owed, share)| *owed += amount * share);
        let least = LEAST_RELATIVE_SHARE * shares.into_iter().fold(0.0, f64::max);
        let day = (0..7)
            .rev()
            .filter(|&day| shares[day] >= least)
            .max_by(|&a, &b| owed[a].total_cmp(&owed[b]))
            .unwrap_or(0);
        owed[day] -= amount;
        self.horizon.settle(self.horizon.date(7 * week + day).max(claim.issued))
    }
}
