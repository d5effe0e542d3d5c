//! How far a ledger's cash may fall from its forecast: a variance from first principles, then scaled to
//! the ledger's own past errors, which are far wider than independent invoices would make them.

use statrs::statistics::{Data, OrderStatistics};
use wco_ledger::PartyId;

use crate::WEEKS;

/// The normal quantile of 90%.
pub(crate) const Z: f64 = 1.2816;
/// One party's documents tend to be paid together.
const PARTY_CORRELATION: f64 = 0.3;
/// The standard error of the level of future business: before calibration, and where there can be none.
const LEVEL_ERROR: f64 = 0.05;
const UNTESTED_LEVEL_ERROR: f64 = 0.10;
/// A week that expects less than this share of the balance says nothing about the band.
pub(crate) const LEAST_SHARE_EXPECTED: f64 = 0.01;
/// A scale is pulled toward one as if by this many weeks that fitted exactly.
const PRIOR_WEEKS: f64 = 20.0;
/// Near and far weeks err for different reasons, so each of these spans has its own scale.
const SPANS: [std::ops::Range<usize>; 3] = [0..2, 2..6, 6..WEEKS];
/// Between one week's error in closing cash and the next's, until the ledger shows its own.
const USUAL_PERSISTENCE: f64 = 0.8;

type Weekly = [f64; WEEKS];

/// Of each week's cash, and of all cash up to its end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variances {
    weekly: Weekly,
    to_date: Weekly,
}

impl Variances {
    /// Invoices that arrive at random have a variance of their sum × their `lump`, on top of the doubt
    /// about the level. Without history the lump is not known, and the doubt is larger.
    pub fn of_unbilled(cash: &Weekly, lump: Option<f64>) -> Variances {
        let level = if lump.is_some() { LEVEL_ERROR } else { UNTESTED_LEVEL_ERROR };
        let variance = |cash: f64| cash * lump.unwrap_or(0.0) + (level * cash).powi(2);
        Variances { weekly: cash.map(variance), to_date: running(cash).map(variance) }
    }

    pub fn plus(&self, other: &Variances, weight: f64) -> Variances {
        self.combine(other, |a, b| a + weight * b)
    }

    fn combine(&self, other: &Variances, with: impl Fn(f64, f64) -> f64) -> Variances {
        let each = |a: Weekly, b: Weekly| std::array::from_fn(|week| with(a[week], b[week]));
        Variances { weekly: each(self.weekly, other.weekly), to_date: each(self.to_date, other.to_date) }
    }
}

pub(crate) fn running(weekly: &Weekly) -> Weekly {
    let mut total = 0.0;
    weekly.map(|amount| {
        total += amount;
        total
    })
}

/// Sums over open documents, which must come party by party.
#[derive(Default)]
pub(crate) struct OpenVariance {
    party: Option<PartyId>,
    /// The sums of the current party's standard deviations.
    deviations: Variances,
    total: Variances,
}

impl OpenVariance {
    /// A document is paid whole in one week, so a chance p gives a variance of amount² × p × (1 − p).
    pub fn add(&mut self, party: Option<PartyId>, amount: f64, chances: &Weekly) {
        if party != self.party {
            *self = OpenVariance { party, deviations: Variances::default(), total: self.total() };
        }
        let variance = |chance: f64| amount * amount * (chance * (1.0 - chance)).max(0.0);
        let own = Variances { weekly: chances.map(variance), to_date: running(chances).map(variance) };
        self.deviations = self.deviations.combine(&own, |sum, variance| sum + variance.sqrt());
        self.total = self.total.combine(&own, |sum, variance| sum + (1.0 - PARTY_CORRELATION) * variance);
    }

    pub fn total(&self) -> Variances {
        self.total
            .combine(&self.deviations, |sum, deviations| sum + PARTY_CORRELATION * deviations * deviations)
    }
}

/// One replayed forecast: actual less expected, and the variances that it would have claimed.
pub(crate) struct Miss {
    /// How many have finished.
    pub weeks: usize,
    pub balance: f64,
    pub expected_from_open: Weekly,
    pub on_open: Weekly,
    pub on_later: Weekly,
    pub open: Variances,
    pub later: Variances,
}

/// Factors on the standard deviations, for each week ahead.
#[derive(Clone, Debug)]
pub(crate) struct Calibration {
    open: f64,
    weekly: Weekly,
    to_date: Weekly,
    persistence: f64,
    /// The replayed weeks behind it.
    pub weeks: usize,
}

/// Standard deviations, for each week ahead.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spread {
    pub open: Weekly,
    pub weekly: Weekly,
    pub to_date: Weekly,
    /// The correlation of one week's error to date with the next's.
    pub persistence: f64,
}

impl Calibration {
    pub const NONE: Calibration = Calibration {
        open: 1.0,
        weekly: [1.0; WEEKS],
        to_date: [1.0; WEEKS],
        persistence: USUAL_PERSISTENCE,
        weeks: 0,
    };

    /// Each factor is the one at which the band would have held eight replayed weeks in ten.
    pub fn of(misses: &[Miss]) -> Calibration {
        let (mut open, mut weekly, mut to_date) = (Vec::new(), Vec::new(), Vec::new());
        for miss in misses {
            let claimed = Calibration::NONE.spread(&miss.open, &miss.later);
            let total: Weekly = std::array::from_fn(|week| miss.on_open[week] + miss.on_later[week]);
            for (week, so_far) in running(&total).into_iter().enumerate().take(miss.weeks) {
                if miss.expected_from_open[week] >= LEAST_SHARE_EXPECTED * miss.balance {
                    open.push((week, miss.on_open[week] / claimed.open[week]));
                }
                weekly.push((week, total[week] / claimed.weekly[week]));
                to_date.push((week, so_far / claimed.to_date[week]));
            }
        }
        let by_span = |errors: &[(usize, f64)]| {
            let mut factors = [1.0; WEEKS];
            for span in SPANS {
                let own = factor(errors.iter().filter(|(week, _)| span.contains(week)));
                factors[span].fill(own);
            }
            factors
        };
        let persistence = persistence(&to_date);
        Calibration {
            open: factor(open.iter()),
            weekly: by_span(&weekly),
            to_date: by_span(&to_date),
            persistence,
            weeks: weekly.len(),
        }
    }

    pub fn spread(&self, open: &Variances, later: &Variances) -> Spread {
        let all = open.combine(later, |open, later| open + later);
        Spread {
            open: open.weekly.map(|variance| self.open * variance.sqrt()),
            weekly: std::array::from_fn(|week| self.weekly[week] * all.weekly[week].sqrt()),
            to_date: std::array::from_fn(|week| self.to_date[week] * all.to_date[week].sqrt()),
            persistence: self.persistence,
        }
    }
}

/// `errors` are in standard deviations.
fn factor<'a>(errors: impl Iterator<Item = &'a (usize, f64)>) -> f64 {
    let sizes: Vec<_> = errors.map(|(_, error)| error.abs()).filter(|size| size.is_finite()).collect();
    let count = sizes.len() as f64;
    let fitted = if sizes.is_empty() { 1.0 } else { Data::new(sizes).quantile(0.8) / Z };
    (count * fitted + PRIOR_WEEKS) / (count + PRIOR_WEEKS)
}

fn persistence(errors: &[(usize, f64)]) -> f64 {
    let pairs =
        errors.windows(2).filter(|pair| pair[1].0 == pair[0].0 + 1 && (pair[0].1 + pair[1].1).is_finite());
    let sums = |[both, squares]: [f64; 2], pair: &[(usize, f64)]| {
        [both + pair[0].1 * pair[1].1, squares + (pair[0].1.powi(2) + pair[1].1.powi(2)) / 2.0]
    };
    let [both, squares] = pairs.fold([PRIOR_WEEKS * USUAL_PERSISTENCE, PRIOR_WEEKS], sums);
    (both / squares).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use wco_ledger::Id;

    use super::*;

    #[test]
    fn two_even_chances_of_a_hundred_from_one_customer_and_from_two() {
        let mut chances = [0.0; WEEKS];
        chances[0] = 0.5;
        // 2 × 50² alone, and 2 × 0.3 × 50² more for moving together.
        for (parties, expected) in [([1, 1], 6500.0), ([1, 2], 5000.0)] {
            let mut variance = OpenVariance::default();
            parties.into_iter().for_each(|party| variance.add(Some(PartyId::at(party)), 100.0, &chances));
            assert!((variance.total().weekly[0] - expected).abs() < 1e-9);
        }
    }

    #[test]
    fn errors_three_times_the_band_widen_it_as_they_pile_up() {
        for (weeks, expected) in [(0, 1.0), (20, 2.0), (180, 2.8)] {
            assert!((factor(vec![(0, -3.0 * Z); weeks].iter()) - expected).abs() < 1e-9);
        }
    }
}
