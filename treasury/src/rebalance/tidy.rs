//! From the solver's answer to transfers that a person would make: exact to the cent, few, and with no dust.

use rust_decimal::{Decimal, RoundingStrategy};
use wco_ledger::Money;

use super::Move;
use super::replay::{Replay, Score};

const PASSES: usize = 4;
/// Transfers further apart are joined only to save a fee, or to be rid of dust.
const NEAR_DAYS: usize = 6;
/// How many of a move's neighbours it is tried with.
const NEIGHBOURS: usize = 8;

/// Moves to take out, and those to put in their place.
type Edit = (Vec<Move>, Vec<Move>);

impl Replay<'_> {
    pub fn tidied(mut self) -> Self {
        self.trim();
        for _ in 0..PASSES {
            if !self.improve() {
                break;
            }
        }
        while let Some(dust) =
            self.moves.iter().copied().find(|it| self.network.value(it) < self.network.smallest)
        {
            self.swap(&[dust], &[]);
            self.trim();
        }
        self.patch();
        self.fund_payroll_early();
        self
    }

    /// Dust that was dropped, or a cent that was trimmed, leaves a gap that a transfer from elsewhere may still fill.
    fn patch(&mut self) {
        let network = self.network;
        for (account, day) in (0..network.days)
            .flat_map(|day| (0..network.position.accounts.len()).map(move |account| (account, day)))
        {
            let lack = -self.room[account][day];
            if !lack.is_positive() || (day > 0 && self.room[account][day - 1] <= -lack) {
                continue;
            }
            let into = |it: &&Move| network.route(it).to.account() == Some(account) && it.days[1] <= day;
            let larger = self
                .moves
                .iter()
                .filter(into)
                .map(|&it| (vec![it], vec![Move { amount: it.amount + lack, ..it }]));
            let new = network
                .lanes
                .iter()
                .enumerate()
                .filter(|(_, it)| it.route.to.account() == Some(account))
                .filter_map(|(lane, it)| {
                    let (currency, rate) = it.route.currencies[1];
                    let least = network
                        .smallest
                        .decimal()
                        .checked_div(rate)?
                        .round_dp_with_strategy(currency.decimals(), RoundingStrategy::AwayFromZero);
                    let days = it.days.iter().rfind(|it| it.0[1] <= day)?.0;
                    Some((Vec::new(), vec![Move { lane, days, amount: lack.max(currency.round(least)) }]))
                });
            let edits: Vec<Edit> = larger.chain(new).collect();
            let scored = edits.into_iter().map(|edit| (self.change(&edit.0, &edit.1), edit));
            let sound = scored.filter(|(it, _)| it.faults <= 0 && it.dust <= 0 && it.gaps < 0);
            if let Some((_, (old, new))) = sound.min_by_key(|(it, _)| (it.gaps, it.over_share, it.cost)) {
                self.swap(&old, &new);
            }
        }
    }

    /// Rounding may leave a gauge a little under. Each step shrinks a move, so it ends.
    fn trim(&mut self) {
        let network = self.network;
        for it in self.moves.clone() {
            let over = network.largest.map(|limit| network.value(&it) - limit).filter(|it| it.is_positive());
            over.into_iter().for_each(|over| self.shrink(it, over, network.value(&it)));
        }
        let places =
            (0..network.days).flat_map(|day| (0..network.gauges.len()).map(move |gauge| (gauge, day)));
        while let Some((gauge, day, lack)) =
            places.clone().find_map(|(gauge, day)| Some((gauge, day, self.fault(gauge, day)?)))
        {
            let taken = self.moves.iter().filter_map(|it| {
                let effects =
                    network.gauges[gauge].effects(network.position, &network.shift(it)).collect::<Vec<_>>();
                effects
                    .into_iter()
                    .find(|(days, amount)| days.contains(&day) && amount.is_negative())
                    .map(|(_, amount)| (*it, -amount))
            });
            let Some((latest, effect)) = taken.max_by_key(|(it, _)| (it.days, it.amount)) else { return };
            self.shrink(latest, lack, effect);
        }
    }

    /// By the share that `part` is of `whole`, rounded up.
    fn shrink(&mut self, it: Move, part: Money, whole: Money) {
        let currency = self.network.route(&it).currencies[1].0;
        let cut = if whole == it.amount {
            part.decimal()
        } else {
            it.amount * part.share_of(whole).unwrap_or(Decimal::ONE).min(Decimal::ONE)
        };
        let cut =
            currency.round(cut.round_dp_with_strategy(currency.decimals(), RoundingStrategy::AwayFromZero));
        self.swap(&[it], &[Move { amount: it.amount - cut, ..it }]);
    }

    /// Gives each move its best edit, and says whether any was made.
    fn improve(&mut self) -> bool {
        let (mut all, mut has_changed) = (self.moves.clone(), false);
        all.sort_by_key(|it| (it.days, it.lane));
        for it in all {
            let edits = if self.moves.contains(&it) { self.edits(it) } else { Vec::new() };
            let mut best = (Score::default(), None);
            for edit in edits {
                let change = self.change(&edit.0, &edit.1);
                if change < best.0 && change.gaps <= 0 {
                    best = (change, Some(edit));
                }
            }
            if let Some((old, new)) = best.1 {
                self.swap(&old, &new);
                has_changed = true;
            }
        }
        has_changed
    }

    fn edits(&self, it: Move) -> Vec<Edit> {
        let (network, route) = (self.network, self.network.route(&it));
        let (currency, rate) = route.currencies[1];
        let (cent, is_dust) =
            (currency.round(Decimal::new(1, currency.decimals())), network.value(&it) < network.smallest);
        let smallest = currency.round(network.smallest.decimal().checked_div(rate).unwrap_or_default());
        let gaps = network.lanes[it.lane]
            .gauges
            .iter()
            .filter_map(|&gauge| self.room[gauge][it.days[1]..].iter().find(|it| it.is_negative()));
        let sizes = [Money::ZERO, it.amount - cent, it.amount + cent]
            .into_iter()
            .chain(gaps.map(|&gap| it.amount - gap).map(|it| currency.round(it.decimal())));
        let sizes = sizes.chain([smallest, smallest + cent].into_iter().filter(|_| is_dust));
        let mut edits: Vec<Edit> = sizes.map(|amount| (vec![it], vec![Move { amount, ..it }])).collect();
        let ends = |it: &Move| [network.route(it).from.account(), network.route(it).to.account()];
        let is_reverse = |other: &Move| {
            ends(other) == [route.to.account(), route.from.account()] && route.currencies[0].0 == currency
        };
        let mut others: Vec<_> = self
            .moves
            .iter()
            .filter(|other| **other != it && (ends(other)[1] == route.to.account() || is_reverse(other)))
            .collect();
        others.sort_by_key(|other| (other.days[1].abs_diff(it.days[1]), other.lane));
        for &other in others.into_iter().take(NEIGHBOURS) {
            if is_reverse(&other) {
                let both = it.amount.min(other.amount);
                edits.push((
                    vec![it, other],
                    [it, other].map(|it| Move { amount: it.amount - both, ..it }).into(),
                ));
            } else if is_dust || route.fee.is_positive() || other.days[1].abs_diff(it.days[1]) <= NEAR_DAYS {
                edits.push((vec![it, other], vec![Move { amount: it.amount + other.amount, ..other }]));
            }
        }
        edits.extend(self.moves.iter().filter_map(|&onward| self.shortcut(it, onward)));
        edits
    }

    /// Cash that only passes through an account goes straight on, in one currency.
    fn shortcut(&self, it: Move, onward: Move) -> Option<Edit> {
        let (network, [first, second]) = (self.network, [it, onward].map(|it| self.network.route(&it)));
        let is_plain = [first, second].iter().all(|it| it.currencies[0].0 == it.currencies[1].0);
        (is_plain && it.days[1] == onward.days[0] && first.to.account()? == second.from.account()?)
            .then_some(())?;
        let lane = network.lanes.iter().position(|it| {
            [it.route.from.account(), it.route.to.account()] == [first.from.account(), second.to.account()]
        })?;
        let (days, amount) = (
            network.lanes[lane].days.iter().rfind(|it| it.0[1] <= onward.days[1])?.0,
            it.amount.min(onward.amount),
        );
        let [one, other] = [it, onward].map(|it| Move { amount: it.amount - amount, ..it });
        Some((vec![it, onward], vec![one, other, Move { lane, days, amount }]))
    }

    /// Cash for a payday comes a business day sooner where it can, whatever yield that gives up.
    fn fund_payroll_early(&mut self) {
        let network = self.network;
        let is_for_payroll = |it: &Move| {
            network
                .route(it)
                .to
                .account()
                .is_some_and(|account| network.position.accounts[account].is_payday(it.days[1]))
        };
        for it in self.moves.iter().copied().filter(is_for_payroll).collect::<Vec<_>>() {
            let Some(&(days, _)) = network.lanes[it.lane].days.iter().rfind(|(days, _)| days[1] < it.days[1])
            else {
                continue;
            };
            let twin = self.moves.iter().copied().find(|other| (other.lane, other.days) == (it.lane, days));
            let old: Vec<_> = [it].into_iter().chain(twin).collect();
            let new = [Move { days, amount: old.iter().map(|it| it.amount).sum(), ..it }];
            if let Score { faults: ..=0, gaps: ..=0, over_share: ..=0, .. } = self.change(&old, &new) {
                self.swap(&old, &new);
            }
        }
    }
}
