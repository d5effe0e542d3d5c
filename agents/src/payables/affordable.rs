//! The set of discounts that saves most without overspending on any day.

/// Every subset of this many is searched. Any further, smaller offers are fitted around the best of those.
const SEARCHED: usize = 20;

/// Amounts are in the currency's smallest unit, and days count from the horizon's first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offer {
    /// Cash is lower by this from the day of the early payment until the day it would have been paid.
    pub outlay: i128,
    /// From then on it is higher by this.
    pub saving: i128,
    pub from: usize,
    pub until: usize,
}

impl Offer {
    fn effect(&self, day: usize) -> i128 {
        match day {
            day if day >= self.until => self.saving,
            day if day >= self.from => -self.outlay,
            _ => 0,
        }
    }
}

/// Whether to take each offer. `spare` is what each day can give up; none of it is negative.
pub(super) fn best(offers: &[Offer], spare: &[i128]) -> Vec<bool> {
    let could_bind = |&(day, spare): &(usize, i128)| {
        offers.iter().map(|it| it.effect(day).min(0)).sum::<i128>() + spare < 0
    };
    let (days, spare): (Vec<_>, Vec<_>) = spare.iter().copied().enumerate().filter(could_bind).unzip();
    let room = Room { days: &days, spare };

    let mut by_saving: Vec<_> = (0..offers.len()).collect();
    by_saving.sort_by_key(|&at| -offers[at].saving);
    let mut by_rate = by_saving.clone();
    let rate = |at: usize| offers[at].saving as f64 / offers[at].outlay.max(1) as f64;
    by_rate.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)));

    // In date order, later offers seldom help an earlier day, so an overspent branch ends soon.
    by_saving.truncate(SEARCHED);
    by_saving.sort_by_key(|&at| offers[at].from);
    let mut search = Search { offers, best: Vec::new(), best_saving: 0 };
    search.explore(&by_saving, &mut room.clone(), &mut Vec::new());

    let plans = [search.best, Vec::new()].map(|start| fill(offers, room.clone(), &start, &by_rate));
    let saved = |plan: &Vec<bool>| {
        offers.iter().zip(plan).map(|(offer, &taken)| offer.saving * i128::from(taken)).sum::<i128>()
    };
    plans.into_iter().rev().max_by_key(saved).unwrap_or_default()
}

/// `start`, and then whatever else fits, in the order given.
fn fill(offers: &[Offer], mut room: Room, start: &[usize], order: &[usize]) -> Vec<bool> {
    let mut taken = vec![false; offers.len()];
    for &at in start {
        room.change(&offers[at], 1);
        taken[at] = true;
    }
    for &at in order {
        if !taken[at]
            && room.days.iter().zip(&room.spare).all(|(&day, spare)| spare + offers[at].effect(day) >= 0)
        {
            room.change(&offers[at], 1);
            taken[at] = true;
        }
    }
    taken
}

/// What is left on each of the days that could run short.
#[derive(Clone)]
struct Room<'a> {
    days: &'a [usize],
    spare: Vec<i128>,
}

impl Room<'_> {
    fn change(&mut self, offer: &Offer, times: i128) {
        self.days.iter().zip(&mut self.spare).for_each(|(&day, spare)| *spare += times * offer.effect(day));
    }

    /// No day is short by more than the offers still to come could make up.
    fn can_recover(&self, offers: &[Offer], rest: &[usize]) -> bool {
        let help = |day| rest.iter().map(|&at| offers[at].effect(day).max(0)).sum::<i128>();
        self.days.iter().zip(&self.spare).all(|(&day, &spare)| spare >= 0 || spare + help(day) >= 0)
    }
}

struct Search<'a> {
    offers: &'a [Offer],
    best: Vec<usize>,
    best_saving: i128,
}

impl Search<'_> {
    fn explore(&mut self, rest: &[usize], room: &mut Room, taken: &mut Vec<usize>) {
        let at_most: i128 = taken.iter().chain(rest).map(|&at| self.offers[at].saving).sum();
        if at_most <= self.best_saving || !room.can_recover(self.offers, rest) {
            return;
        }
        let Some((&next, rest)) = rest.split_first() else {
            (self.best, self.best_saving) = (taken.clone(), at_most);
            return;
        };
        room.change(&self.offers[next], 1);
        taken.push(next);
        self.explore(rest, room, taken);
        taken.pop();
        room.change(&self.offers[next], -1);
        self.explore(rest, room, taken);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn offer() -> impl Strategy<Value = Offer> {
        (1..500_i128, 1..60_i128, 0..6_usize, 0..6_usize).prop_map(|(outlay, saving, from, days)| Offer {
            outlay,
            saving,
            from,
            until: from + days,
        })
    }

    /// None if the set overspends.
    fn saving(offers: &[Offer], spare: &[i128], is_taken: impl Fn(usize) -> bool) -> Option<i128> {
        let taken = || offers.iter().enumerate().filter(|&(at, _)| is_taken(at)).map(|(_, offer)| offer);
        let fits = spare
            .iter()
            .enumerate()
            .all(|(day, spare)| spare + taken().map(|it| it.effect(day)).sum::<i128>() >= 0);
        fits.then(|| taken().map(|offer| offer.saving).sum())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_small_set_is_the_best_of_all(offers in prop::collection::vec(offer(), 0..9), spare in prop::collection::vec(0..900_i128, 8)) {
            let taken = best(&offers, &spare);
            let brute = (0..1_usize << offers.len()).filter_map(|set| saving(&offers, &spare, |at| set >> at & 1 == 1)).max();
            prop_assert_eq!(saving(&offers, &spare, |at| taken[at]), brute);
        }

        #[test]
        fn a_large_set_never_overspends(offers in prop::collection::vec(offer(), 21..40), spare in prop::collection::vec(0..400_i128, 8)) {
            let taken = best(&offers, &spare);
            prop_assert!(saving(&offers, &spare, |at| taken[at]).is_some());
        }
    }
}
