//! What may be invested or repaid: cash that is in the bank, and none that is only forecast.

use wco_ledger::Money;

use super::{Move, Network};
use crate::gauge::{Gauge, Kind};
use crate::position::Shift;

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
            Some(Gauge::new(floor.subject.clone(), Kind::Idle(accounts), floor.currency, room))
        };
        position.policy.into_iter().flat_map(|_| position.gauges()).filter_map(idle).collect()
    }

    /// What a borrowing base, a bank's share or an investment's own floor forces to be put aside. It is due like any
    /// payment, so after the first day it may rest on the forecast.
    pub(super) fn owed(&self) -> Money {
        let lack = |gauge: &Gauge| match &gauge.kind {
            Kind::Availability | Kind::Bank(..) => self.deepest(gauge),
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
            let Kind::Idle(accounts) = &gauge.kind else { continue };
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
