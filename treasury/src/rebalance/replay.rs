//! Moves played against the gauges in decimals, which is what says whether a plan holds.

use std::collections::BTreeSet;

use wco_ledger::Money;

use super::{Move, Network};
use crate::gauge::Kind;

pub(super) struct Replay<'a> {
    pub network: &'a Network<'a>,
    pub moves: Vec<Move>,
    /// Each gauge's, by day.
    pub room: Vec<Vec<Money>>,
}

/// Lower is better, and each field outranks those after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Score {
    /// Days on which a floor or limit is left worse than a plan may, and moves over the limit for one.
    pub faults: i64,
    pub dust: i64,
    /// These three are weighted, and in millionths.
    pub gaps: i128,
    pub over_share: i128,
    pub cost: i128,
}

fn millionths(amount: f64) -> i128 {
    (amount * 1e6).round() as i128
}

impl<'a> Replay<'a> {
    pub fn of(network: &'a Network<'a>, moves: Vec<Move>) -> Replay<'a> {
        let room = network.gauges.iter().map(|it| it.room[..network.days].to_vec()).collect();
        let mut replay = Replay { network, moves: Vec::new(), room };
        replay.swap(&[], &moves);
        replay
    }

    pub fn swap(&mut self, old: &[Move], new: &[Move]) {
        for (it, is_added) in old.iter().map(|it| (it, false)).chain(new.iter().map(|it| (it, true))) {
            if !it.amount.is_positive() {
                continue;
            }
            let (network, shift) = (self.network, self.network.shift(it));
            for &gauge in &network.lanes[it.lane].gauges {
                for (days, amount) in network.gauges[gauge].effects(network.position, &shift) {
                    let room = self.room[gauge].iter_mut().take(days.end).skip(days.start);
                    room.for_each(|room| *room += if is_added { amount } else { -amount });
                }
            }
            match self.moves.iter().position(|other| other == it).filter(|_| !is_added) {
                Some(at) => _ = self.moves.swap_remove(at),
                None => self.moves.push(*it),
            }
        }
    }

    pub fn whole_score(&self) -> Score {
        self.score(&(0..self.room.len()).collect(), &self.moves)
    }

    /// How the score would change. Only the gauges that are touched are read.
    pub fn change(&mut self, old: &[Move], new: &[Move]) -> Score {
        let gauges =
            old.iter().chain(new).flat_map(|it| &self.network.lanes[it.lane].gauges).copied().collect();
        let before = self.score(&gauges, old);
        self.swap(old, new);
        let after = self.score(&gauges, new);
        self.swap(new, old);
        Score {
            faults: after.faults - before.faults,
            dust: after.dust - before.dust,
            gaps: after.gaps - before.gaps,
            over_share: after.over_share - before.over_share,
            cost: after.cost - before.cost,
        }
    }

    /// By how much a gauge is under what a plan may leave.
    pub fn fault(&self, gauge: usize, day: usize) -> Option<Money> {
        Some(self.network.least_room(gauge, day)? - self.room[gauge][day]).filter(|it| it.is_positive())
    }

    fn score(&self, gauges: &BTreeSet<usize>, moves: &[Move]) -> Score {
        let (network, mut score) = (self.network, Score::default());
        for (gauge, day) in gauges.iter().flat_map(|&gauge| (0..network.days).map(move |day| (gauge, day))) {
            let (room, kind) = (self.room[gauge][day], &network.gauges[gauge].kind);
            score.faults += i64::from(
                (room.is_negative() || *kind == Kind::Repayable) && self.fault(gauge, day).is_some(),
            );
            if room.is_negative() {
                let part =
                    if matches!(kind, Kind::Bank(..)) { &mut score.over_share } else { &mut score.gaps };
                *part += millionths(-room.to_f64() * network.penalty(gauge, day));
            }
        }
        for it in moves.iter().filter(|it| it.amount.is_positive()) {
            let value = network.value(it);
            score.faults += i64::from(network.largest.is_some_and(|limit| value > limit));
            score.dust += i64::from(value < network.smallest);
            // Of two plans that cost the same, the one with fewer transfers wins.
            score.cost += millionths(
                value.to_f64() * network.weight(it.lane, it.days) + network.route(it).fee.to_f64(),
            ) + 10;
        }
        score
    }
}
