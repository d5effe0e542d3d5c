//! How late each party pays, from one aging report.
//!
//! A party that pays 20 days late has documents open up to 20 days past due, and few beyond. So each habit is weighed
//! by how well it explains the ages of that party's open documents, starting from the mix of habits that best explains
//! the whole ledger. The weights are then tilted until past business, surviving by age, comes to the ledger's balance.

use std::collections::BTreeMap;

use wco_ledger::{Date, Id, Ledger, PartyId, Side};

use super::Pace;
use super::habits::{Curve, EARLIEST, HABITS, SLOW_SHARES, slow_open};

/// A document that is more overdue than this says nothing of habits.
pub const STALE_DAYS: i32 = 120;
const OLDEST_DAYS: i32 = 300;
/// The largest parties have habits of their own, and the rest share the ledger's.
const MOST_PARTIES: usize = 300;
/// Documents of one party are paid together, so more than this many are no more evidence.
const MOST_EVIDENCE: f64 = 20.0;
const ROUNDS: usize = 30;
/// The prior counts as this many parties.
const PRIOR_PARTIES: f64 = 1.5;
/// A balance this many standard deviations too small shows trade that is paid at once.
const FAR_TOO_SMALL: f64 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct Lateness {
    /// Payments had been made up to this day: the last business day, or the last payment run.
    pub paid_to: Date,
    /// For open documents, by the party's id.
    own: Vec<Option<Curve>>,
    pooled: Curve,
    /// Each party's share of business on each of its terms.
    pub shares: Vec<(PartyId, i32, f64)>,
    /// The share that is paid as it is invoiced, and so is in no aging report.
    pub paid_at_once: f64,
    /// The share of a day's business that is open at each age, on the books' weekday.
    pub open_by_age: Vec<f64>,
}

/// A ledger's open documents, and the habits that they suggest before the level of business is known.
pub(super) struct Fit {
    as_of: Date,
    paid_to: Date,
    parties: Vec<Party>,
    slow: f64,
    /// By terms and habit: how much would be open, for each unit of pace.
    exposure: BTreeMap<i32, Vec<f64>>,
    mix: Vec<f64>,
    party_count: usize,
    /// The balance's standard deviation, as a share of it.
    pub noise: f64,
}

struct Party {
    id: PartyId,
    /// By terms.
    amounts: BTreeMap<i32, f64>,
    /// Terms and days past due, each pair once.
    ages: Vec<(i32, i32)>,
    /// Of each habit. Empty for a small party.
    weights: Vec<f64>,
}

impl Party {
    fn balance(&self) -> f64 {
        self.amounts.values().sum()
    }
}

impl Fit {
    pub fn of(ledger: &Ledger, side: Side, pace: &Pace, [as_of, paid_to]: [Date; 2]) -> Option<Fit> {
        let mut parties = BTreeMap::<PartyId, Party>::new();
        let mut squares = 0.0;
        let is_telling = |it: &wco_ledger::Document| it.open.is_positive() && as_of - it.due <= STALE_DAYS;
        for (_, it) in ledger.open().filter(|(_, it)| is_telling(it) && !it.hold && !it.disputed) {
            let terms = it.terms_days().clamp(0, OLDEST_DAYS - STALE_DAYS);
            let blank =
                || Party { id: it.party, amounts: BTreeMap::new(), ages: Vec::new(), weights: Vec::new() };
            let party = parties.entry(it.party).or_insert_with(blank);
            *party.amounts.entry(terms).or_default() += it.open.to_f64();
            // One that came since the last run is open under any habit.
            party.ages.push((
                terms,
                if it.issued < paid_to { paid_to - it.due } else { EARLIEST - 1 - (as_of - it.issued) },
            ));
            squares += it.open.to_f64().powi(2);
        }
        let mut parties: Vec<_> = parties.into_values().collect();
        parties.sort_by(|a, b| b.balance().total_cmp(&a.balance()));
        parties.iter_mut().for_each(|it| {
            it.ages.sort_unstable();
            it.ages.dedup();
        });
        let balance = Some(parties.iter().map(Party::balance).sum::<f64>()).filter(|it| *it > 0.0)?;
        let mut fit = Fit {
            as_of,
            paid_to,
            parties,
            slow: 0.0,
            exposure: BTreeMap::new(),
            mix: Vec::new(),
            party_count: ledger.parties.len(),
            noise: squares.sqrt() / balance,
        };
        fit.weigh(side, pace);
        Some(fit)
    }

    /// With the share of slow documents that explains the ledger best.
    fn weigh(&mut self, side: Side, pace: &Pace) {
        let mut by_terms = BTreeMap::new();
        let fresh = pace.total(self.paid_to, self.as_of);
        for &terms in self.parties.iter().flat_map(|it| it.amounts.keys()) {
            let open = |share: &dyn Fn(i32) -> f64| -> f64 {
                (1..=terms + STALE_DAYS).map(|age| pace.on(self.paid_to - age) * share(age - terms)).sum()
            };
            by_terms.entry(terms).or_insert_with(|| {
                (
                    HABITS.iter().map(|habit| open(&|late| habit.open(late))).collect::<Vec<_>>(),
                    open(&slow_open),
                )
            });
        }
        let prior = prior(side);
        let tried = SLOW_SHARES.map(|slow| {
            let mixed = |(habits, of_slow): &(Vec<f64>, f64)| -> Vec<f64> {
                habits.iter().map(|open| ((1.0 - slow) * open + slow * of_slow + fresh).max(1e-9)).collect()
            };
            let exposure: BTreeMap<_, _> = by_terms.iter().map(|(terms, it)| (*terms, mixed(it))).collect();
            let large = || self.parties.iter().take(MOST_PARTIES);
            let likelihoods: Vec<_> = large().map(|party| self.likelihoods(party, slow, &exposure)).collect();
            let sizes: Vec<_> = large().map(|it| it.balance().sqrt()).collect();
            let (evidence, mix) = likeliest_mix(&likelihoods, &sizes, &prior);
            (evidence, slow, exposure, likelihoods, mix)
        });
        let Some((_, slow, exposure, likelihoods, mix)) =
            tried.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return;
        };
        for (party, (_, own)) in self.parties.iter_mut().zip(likelihoods) {
            party.weights = own.iter().zip(&mix).map(|(likelihood, share)| likelihood * share).collect();
        }
        self.slow = slow;
        self.exposure = exposure;
        self.mix = mix;
    }

    /// The logarithm of the largest, and each habit's as a share of that.
    fn likelihoods(&self, party: &Party, slow: f64, exposure: &BTreeMap<i32, Vec<f64>>) -> (f64, Vec<f64>) {
        let count = party.ages.len() as f64;
        let of_habit = |(at, habit): (usize, &super::habits::Habit)| {
            let open =
                |&(_, late): &(i32, i32)| ((1.0 - slow) * habit.open(late) + slow * slow_open(late)).ln();
            let exposed = party.ages.iter().map(|(terms, _)| exposure[terms][at].ln());
            (party.ages.iter().map(open).sum::<f64>() - exposed.sum::<f64>())
                * (MOST_EVIDENCE / count).min(1.0)
        };
        let logs: Vec<_> = HABITS.iter().enumerate().map(of_habit).collect();
        let best = logs.iter().copied().fold(f64::MIN, f64::max);
        (best, logs.into_iter().map(|it| (it - best).exp()).collect())
    }

    /// A party's weights, leaning toward the habits that imply less business if `tilt` is above zero.
    fn tilted(&self, party: &Party, tilt: f64) -> Vec<f64> {
        let weights = if party.weights.is_empty() { &self.mix } else { &party.weights };
        let rate = |at: usize| {
            party.amounts.iter().map(|(terms, open)| open / self.exposure[terms][at]).sum::<f64>()
        };
        let logs: Vec<_> =
            weights.iter().enumerate().map(|(at, it)| it.max(1e-300).ln() - tilt * rate(at)).collect();
        let best = logs.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = logs.iter().map(|it| (it - best).exp()).sum();
        logs.into_iter().map(|it| (it - best).exp() / total).collect()
    }

    /// The business on these terms that its balance implies, for each unit of pace.
    fn rate(&self, weights: &[f64], terms: i32, open: f64) -> f64 {
        open / weights.iter().zip(&self.exposure[&terms]).map(|(weight, it)| weight * it).sum::<f64>()
    }

    /// `level` is the business for each unit of pace, with its standard deviation as a share, if it is known.
    pub fn lateness(&self, level: Option<(f64, f64)>) -> Lateness {
        let (large, small) = self.parties.split_at(self.parties.len().min(MOST_PARTIES));
        let rates = |party: &Party, weights: &[f64]| -> f64 {
            party.amounts.iter().map(|(&terms, &open)| self.rate(weights, terms, open)).sum()
        };
        let of_small: f64 = small.iter().map(|party| rates(party, &self.mix)).sum();
        let implied =
            |tilt| of_small + large.iter().map(|party| rates(party, &self.tilted(party, tilt))).sum::<f64>();
        let paid_at_once = level
            .map(|(level, noise)| (1.0 - implied(0.0) / level, noise))
            .filter(|&(short, noise)| short > (FAR_TOO_SMALL * noise).max(0.25))
            .map_or(0.0, |(short, _)| short);
        let tilt = level.filter(|_| paid_at_once == 0.0).map_or(0.0, |(level, noise)| {
            let wanted = |tilt| (implied(tilt) - level) / (noise * level).powi(2);
            let mut ends = [wanted(0.0).min(0.0), wanted(0.0).max(0.0)];
            for _ in 0..16 {
                let middle = f64::midpoint(ends[0], ends[1]);
                ends[usize::from(wanted(middle) < middle)] = middle;
            }
            ends[0]
        });

        let mut lateness = Lateness {
            paid_to: self.paid_to,
            own: vec![None; self.party_count],
            pooled: Curve::of(&self.mix, self.slow),
            shares: Vec::new(),
            paid_at_once,
            open_by_age: vec![0.0; OLDEST_DAYS as usize],
        };
        for party in &self.parties {
            let weights = if party.weights.is_empty() { self.mix.clone() } else { self.tilted(party, tilt) };
            lateness.own[party.id.index()] =
                (!party.weights.is_empty()).then(|| Curve::of(&weights, self.slow));
            let shares = party
                .amounts
                .iter()
                .map(|(&terms, &open)| (party.id, terms, self.rate(&weights, terms, open)));
            lateness.shares.extend(shares);
        }
        lateness.add_up(self.as_of);
        lateness
    }
}

/// Most parties pay within a fortnight of the due date, and our own payments are the more regular.
fn prior(side: Side) -> Vec<f64> {
    let (middle, width, regular) = match side {
        Side::Receivable => (8.0, 14.0, 0.1),
        Side::Payable => (2.0, 10.0, 2.0),
    };
    let weight = |habit: &super::habits::Habit| {
        // The means are further apart the further they are from the due date.
        let spacing = (f64::from(habit.mean).abs() / 5.0).max(1.0);
        let regularity = if habit.deviation < 1.0 { regular } else { 1.0 };
        spacing * regularity / (1.0 + ((f64::from(habit.mean) - middle) / width).powi(2)).powi(2)
    };
    let total: f64 = HABITS.iter().map(weight).sum();
    HABITS.iter().map(|habit| weight(habit) / total).collect()
}

/// By expectation and maximisation, with parties counting by `sizes`. Also gives the log likelihood.
fn likeliest_mix(likelihoods: &[(f64, Vec<f64>)], sizes: &[f64], prior: &[f64]) -> (f64, Vec<f64>) {
    let count = sizes.len() as f64;
    let mean_size = sizes.iter().sum::<f64>() / count;
    let mut mix = prior.to_vec();
    let mut evidence = 0.0;
    for _ in 0..ROUNDS {
        let mut next: Vec<_> = prior.iter().map(|it| it * PRIOR_PARTIES).collect();
        evidence = 0.0;
        for ((best, own), size) in likelihoods.iter().zip(sizes) {
            let total: f64 = own.iter().zip(&mix).map(|(a, b)| a * b).sum();
            evidence += best + total.ln();
            next.iter_mut()
                .zip(own)
                .zip(&mix)
                .for_each(|((sum, a), b)| *sum += size / mean_size * a * b / total);
        }
        mix = next.into_iter().map(|it| it / (count + PRIOR_PARTIES)).collect();
    }
    (evidence, mix)
}

impl Lateness {
    /// None for a party that shares the ledger's.
    pub fn own_curve(&self, party: PartyId) -> Option<&Curve> {
        self.own.get(party.index())?.as_ref()
    }

    pub fn curve(&self, party: Option<PartyId>) -> &Curve {
        party.and_then(|party| self.own_curve(party)).unwrap_or(&self.pooled)
    }

    /// Turns the parties' rates into shares, and those into the share that is open at each age.
    fn add_up(&mut self, as_of: Date) {
        let total: f64 = self.shares.iter().map(|it| it.2).sum();
        let mut alike = BTreeMap::<_, f64>::new();
        for (party, terms, share) in &mut self.shares {
            *share *= (1.0 - self.paid_at_once) / total;
            *alike.entry((self.own[party.index()].is_some().then_some(*party), *terms)).or_default() +=
                *share;
        }
        let waited = as_of - self.paid_to;
        let open = |age: i32| -> f64 {
            let own = |((party, terms), share): (&(Option<PartyId>, i32), &f64)| {
                share * if age <= waited { 1.0 } else { self.curve(*party).open(age - waited - terms) }
            };
            alike.iter().map(own).sum()
        };
        self.open_by_age = (0..OLDEST_DAYS).map(open).collect();
    }
}
