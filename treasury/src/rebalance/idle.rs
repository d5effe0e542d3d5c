//! What may be invested or repaid: cash that is in the bank, and none that is only forecast.

use wco_ledger::Money;

use super::{Move, Network};
use crate::gauge::{Gauge, Kind};
use crate::position::{Position, Shift};
use crate::route::End;

/// Cash that an account will need within this many days is not worth a trip to an investment and back.
const SOON_DAYS: usize = 14;

/// The last day on which a repayment can rest on cash in the bank: the first, or that on which an investment that is
/// called on the first comes back.
pub(super) fn last_idle_day(position: &Position<'_>) -> usize {
    let is_swept = position.books().settings.facility.as_ref().is_some_and(|it| it.sweep);
    let back = |from: usize| {
        let route = position.route(End::Account(from), End::Account(position.facility_account()?))?;
        Some(route.dates(position).first()?.1)
    };
    let invested = (0..position.accounts.len()).filter(|&at| is_swept && position.is_invested(at));
    position.day(invested.filter_map(back).fold(position.first_open(), Ord::max))
}

impl Network<'_> {
    /// One for each floor: the balance, less the floor and all that leaves by the first day. With 600, a floor of
    /// 500, payments of 30 and receipts of 900, that is 70.
    pub(super) fn idle_gauges(&self, under_way: &[Shift]) -> Vec<Gauge> {
        let (position, first, owed) = (self.position, self.first_day(), self.owed());
        let idle = |floor: Gauge| {
            let Kind::Floor(accounts) = floor.kind.clone() else { return None };
            accounts.iter().find(|&&at| !position.is_invested(at))?;
            let receipts = accounts
                .iter()
                .map(|&at| position.worth(at, position.accounts[at].receipts(first), floor.currency));
            let leaving = under_way
                .iter()
                .flat_map(|it| floor.effects(position, it).map(|effect| (position.puts_aside(it), effect)))
                .filter(|(is_aside, (days, amount))| {
                    amount.is_negative() && (*is_aside || days.start <= first)
                });
            let spare =
                floor.room[first] - receipts.sum::<Money>() + leaving.map(|(_, it)| it.1).sum::<Money>();
            let later = match accounts[..] {
                [at] => position.accounts[at].amount_of(owed),
                _ => owed,
            };
            let room = |day| spare.max(Money::ZERO) + if day > first { later } else { Money::ZERO };
            Some(Gauge::new(
                floor.subject.clone(),
                Kind::Idle(accounts, self.last_idle_day),
                floor.currency,
                room,
            ))
        };
        position.policy.into_iter().flat_map(|_| position.gauges()).filter_map(idle).collect()
    }

    /// One for each account that is not invested: the least that it holds above its floor over the coming days.
    pub(super) fn lasting_gauges(&self) -> Vec<Gauge> {
        let (position, first, owed) = (self.position, self.first_day(), self.owed());
        let lasting = |at: usize| {
            let floor = &self.gauges[at];
            let least = floor.room.iter().skip(first).take(SOON_DAYS).copied().min().unwrap_or_default();
            let room = least.max(Money::ZERO) + position.accounts[at].amount_of(owed);
            Gauge::new(floor.subject.clone(), Kind::Lasting(vec![at]), floor.currency, |_| room)
        };
        let all = 0..position.accounts.len();
        let can_invest = all.clone().any(|at| position.is_invested(at));
        all.filter(|&at| can_invest && !position.is_invested(at)).map(lasting).collect()
    }

    /// What a bank's share or an investment's own floor forces to be put aside. It is due like any payment, so after
    /// the first day it may rest on the forecast.
    pub(super) fn owed(&self) -> Money {
        let lack = |gauge: &Gauge| match &gauge.kind {
            Kind::Bank(..) => self.deepest(gauge),
            Kind::Floor(accounts) if accounts.iter().all(|&at| self.position.is_invested(at)) => {
                self.home_value(self.deepest(gauge), gauge, accounts)
            }
            _ => Money::ZERO,
        };
        self.gauges.iter().map(lack).sum()
    }

    /// Cash that covers another account on the first day is not idle. A linear programme cannot say so without
    /// barring the cover too, so it is taken off afterwards. True if `moves` then put too much aside.
    pub(super) fn spend_idle_cash(&mut self, moves: &[Move]) -> bool {
        let (position, first, mut is_over) = (self.position, self.first_day(), false);
        let shifts: Vec<_> = moves.iter().map(|it| self.shift(it)).collect();
        for gauge in &mut self.gauges {
            let Kind::Idle(accounts, _) = &gauge.kind else { continue };
            let covers = shifts.iter().filter(|it| {
                !position.puts_aside(it) && it.into.is_none_or(|into| !accounts.contains(&into.account))
            });
            let sent =
                covers.filter_map(|it| it.out).filter(|it| it.day <= first && accounts.contains(&it.account));
            let spent: Money = sent.map(|it| position.worth(it.account, -it.amount, gauge.currency)).sum();
            let spent = spent.min(gauge.room[first]);
            gauge.room.iter_mut().for_each(|room| *room -= spent);
            is_over |= gauge.clone().with(position, &shifts).room.iter().any(|it| it.is_negative());
        }
        is_over
    }

    fn first_day(&self) -> usize {
        self.position.day(self.position.first_open())
    }
}
