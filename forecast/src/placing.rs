//! Turns learned weekly chances into dated flows.

use wco_ledger::{Currency, Date, Money, Side};

use crate::learned::{Chances, Claim, Learned};
use crate::{DAYS, Flow, Horizon, WEEKS};

/// A smaller part of a document waits to join the next, which keeps its flows few.
const LEAST_PART: f64 = 0.005;
/// A day this much less likely than the party's likeliest is not used.
const LEAST_RELATIVE_SHARE: f64 = 0.25;

pub(crate) struct Placer<'a> {
    pub learned: &'a Learned,
    side: Side,
    horizon: &'a Horizon,
    currency: Currency,
    /// What each day should have had so far, less what it has.
    shortfall: [f64; DAYS],
}

impl<'a> Placer<'a> {
    pub fn new(learned: &'a Learned, side: Side, horizon: &'a Horizon, currency: Currency) -> Placer<'a> {
        Placer { learned, side, horizon, currency, shortfall: [0.0; DAYS] }
    }

    /// In date order. A bill's flows add up to what is owed, so what is not expected within the 13 weeks is
    /// dated after them. The rest of an invoice may never come, and has no flow.
    pub fn flows(&mut self, claim: &Claim, owed: Money, modelled: Chances) -> Vec<Flow> {
        if let Some(day) = self.learned.fixed_day(claim) {
            return vec![Flow { date: self.horizon.settle(day), amount: self.side.cash(owed) }];
        }
        let mut flows = Vec::new();
        let mut share = 0.0;
        let mut share_placed = 0.0;
        let mut placed = Money::ZERO;
        for (week, chance) in self.learned.chosen(claim, modelled).into_iter().enumerate() {
            share += chance;
            if share - share_placed >= LEAST_PART {
                let total = if share > 1.0 - LEAST_PART {
                    owed
                } else {
                    self.currency.round_f64(claim.amount * share)
                };
                let date = self.day(claim, week, claim.amount * (share - share_placed));
                add(&mut flows, date, self.side.cash(total - placed));
                share_placed = share;
                placed = total;
            }
        }
        if self.side == Side::Payable {
            let date = self.horizon.settle(self.learned.day_after(WEEKS, claim));
            add(&mut flows, date, self.side.cash(owed - placed));
        }
        flows.shrink_to_fit();
        flows
    }

    /// A week's part lands on one day.
    fn day(&mut self, claim: &Claim, week: usize, amount: f64) -> Date {
        let shares = self.learned.day_shares(claim, week);
        let day = match self.side {
            Side::Receivable => self.furthest_short(week, shares, amount),
            // The payment plan reads a bill's day, which therefore must not depend on other bills.
            Side::Payable => (0..7).rev().max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0),
        };
        self.horizon.settle(self.horizon.date(7 * week + day).max(claim.earliest_payment()))
    }

    /// Of the party's likely days, that which is furthest short of its expected total. So the days add up as their
    /// chances do, and are not all the pool's commonest.
    fn furthest_short(&mut self, week: usize, shares: [f64; 7], amount: f64) -> usize {
        let shortfall = &mut self.shortfall[7 * week..7 * week + 7];
        shortfall.iter_mut().zip(shares).for_each(|(short, share)| *short += amount * share);
        let least = LEAST_RELATIVE_SHARE * shares.into_iter().fold(0.0, f64::max);
        let likely = (0..7).rev().filter(|&day| shares[day] >= least);
        let day = likely.max_by(|&a, &b| shortfall[a].total_cmp(&shortfall[b])).unwrap_or(0);
        shortfall[day] -= amount;
        day
    }
}

/// Parts of two weeks can wait for the same payment run.
fn add(flows: &mut Vec<Flow>, date: Date, amount: Money) {
    match flows.last_mut() {
        Some(last) if last.date == date => last.amount += amount,
        _ if amount.is_zero() => {}
        _ => flows.push(Flow { date, amount }),
    }
}
