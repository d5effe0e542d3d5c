//! How far a ledger's cash may fall from its forecast. Variance and skew come from first principles, and are then
//! scaled to the ledger's own past errors, which are far wider than independent invoices would make them.

use statrs::statistics::{Data, OrderStatistics};
use wco_ledger::PartyId;

use crate::WEEKS;

/// The normal quantile of 90%.
pub(crate) const Z: f64 = 1.2816;
/// The share of outcomes between P10 and P90.
const COVERAGE: f64 = 0.8;
/// One party's documents tend to be paid together.
const PARTY_CORRELATION: f64 = 0.3;
/// The standard error of the level of future business: before calibration, and where there can be none.
const LEVEL_ERROR: f64 = 0.05;
const UNTESTED_LEVEL_ERROR: f64 = 0.10;
/// That of an exponential distribution. Beyond it, the cube-root approximation of a gamma's quantiles fails.
const MOST_SKEWNESS: f64 = 2.0;
/// A week that expects less than this share of the balance says nothing about the band.
pub(crate) const LEAST_SHARE_EXPECTED: f64 = 0.01;
/// A scale is pulled toward one as if by this many weeks that fitted exactly.
const PRIOR_WEEKS: f64 = 8.0;
/// Near and far weeks err for different reasons, so each of these spans has its own scale.
const SPANS: [std::ops::Range<usize>; 4] = [0..1, 1..3, 3..7, 7..WEEKS];
/// Between one week's error in closing cash and the next's, until the ledger shows its own.
const USUAL_PERSISTENCE: f64 = 0.8;

type Weekly = [f64; WEEKS];

/// The second and third central moments of an amount. Both add up over independent amounts.
#[derive(Clone, Copy, Debug, Default)]
struct Shape {
    variance: f64,
    third: f64,
}

/// Of each week's cash, and of all cash up to its end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    weekly: [Shape; WEEKS],
    to_date: [Shape; WEEKS],
}

/// How far P10 is under the expected amount, and P90 over it. Amounts are not signed, so on payables `above`
/// means that more is paid.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Margins {
    pub below: f64,
    pub above: f64,
}

/// For each week ahead.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spread {
    pub open: [Margins; WEEKS],
    pub weekly: [Margins; WEEKS],
    pub to_date: [Margins; WEEKS],
    /// The correlation of one week's error to date with the next's.
    pub persistence: f64,
}

impl Shape {
    /// Half the skewness, which for a gamma distribution is its coefficient of variation.
    fn half_skewness(self) -> f64 {
        let skewness = self.third / self.variance.powf(1.5);
        if skewness.is_finite() { skewness.clamp(-MOST_SKEWNESS, MOST_SKEWNESS) / 2.0 } else { 0.0 }
    }

    /// The error at a normal score. It takes the amount's cube root as normal, as a gamma's nearly is, and keeps
    /// the forecast at a score of zero, so that every band holds the forecast.
    fn error_at(self, score: f64) -> f64 {
        let bend = self.half_skewness() * score / 3.0;
        self.variance.sqrt() * score * (1.0 + bend + bend * bend / 3.0)
    }

    /// The inverse of [`Shape::error_at`]. Not finite without variance.
    fn score_of(self, error: f64) -> f64 {
        let deviations = error / self.variance.sqrt();
        let root = (1.0 + self.half_skewness() * deviations).cbrt();
        3.0 * deviations / (root * root + root + 1.0)
    }

    fn margins(self, scale: f64) -> Margins {
        Margins { below: -self.error_at(-Z * scale), above: self.error_at(Z * scale) }
    }
}

impl Moments {
    /// `shape` is given each week's amount, and each running total.
    fn of(weekly: &Weekly, shape: impl Fn(f64) -> Shape) -> Moments {
        Moments { weekly: weekly.map(&shape), to_date: running(weekly).map(&shape) }
    }

    pub fn plus(mut self, other: &Moments, weight: f64) -> Moments {
        self.update(other, |sum, it| {
            sum.variance += weight * it.variance;
            sum.third += weight * it.third;
        });
        self
    }

    fn update(&mut self, other: &Moments, with: impl Fn(&mut Shape, Shape)) {
        self.weekly.iter_mut().zip(other.weekly).for_each(|(own, other)| with(own, other));
        self.to_date.iter_mut().zip(other.to_date).for_each(|(own, other)| with(own, other));
    }
}

pub(crate) fn running(weekly: &Weekly) -> Weekly {
    let mut total = 0.0;
    weekly.map(|amount| {
        total += amount;
        total
    })
}

/// An open document, or the part of one whose day is not known.
pub(crate) struct OpenAmount {
    pub party: Option<PartyId>,
    pub amount: f64,
    pub chances: Weekly,
}

/// Sums over open amounts, which must come party by party.
#[derive(Clone, Debug, Default)]
pub(crate) struct OpenCash {
    party: Option<PartyId>,
    /// In place of each variance, the sum of the current party's standard deviations.
    deviations: Moments,
    total: Moments,
}

impl OpenCash {
    /// A document is paid whole in one week, so each week's cash is its amount times a Bernoulli variable.
    pub fn add(&mut self, OpenAmount { party, amount, chances }: OpenAmount) {
        if party != self.party {
            *self = OpenCash { party, deviations: Moments::default(), total: self.moments() };
        }
        let own = Moments::of(&chances, |chance| {
            let variance = amount * amount * (chance * (1.0 - chance)).max(0.0);
            Shape { variance, third: variance * amount * (1.0 - 2.0 * chance) }
        });
        self.deviations.update(&own, |sum, own| sum.variance += own.variance.sqrt());
        self.total.update(&own, |sum, own| {
            sum.variance += (1.0 - PARTY_CORRELATION) * own.variance;
            sum.third += own.third;
        });
    }

    pub fn moments(&self) -> Moments {
        let mut total = self.total;
        total.update(&self.deviations, |sum, party| {
            sum.variance += PARTY_CORRELATION * party.variance.powi(2)
        });
        total
    }
}

impl FromIterator<OpenAmount> for OpenCash {
    fn from_iter<T: IntoIterator<Item = OpenAmount>>(amounts: T) -> OpenCash {
        let mut cash = OpenCash::default();
        amounts.into_iter().for_each(|amount| cash.add(amount));
        cash
    }
}

/// The chance variation in business that is not yet invoiced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampling {
    /// The mean invoice, weighted by amount.
    invoice_size: f64,
    /// Of the level of business, as a share of it.
    level_variance: f64,
}

impl Sampling {
    /// The run rate is itself a sum of such invoices, `run_rate_base` in all, so it is less sure where they are few.
    pub fn new(invoice_size: f64, run_rate_base: f64) -> Sampling {
        let of_run_rate = if invoice_size > 0.0 { (invoice_size / run_rate_base).min(1.0) } else { 0.0 };
        Sampling { invoice_size, level_variance: LEVEL_ERROR.powi(2) + of_run_rate }
    }

    /// Where the bank gives the level, which rests on many months.
    pub fn of_level(invoice_size: f64) -> Sampling {
        Sampling { invoice_size, level_variance: LEVEL_ERROR.powi(2) }
    }

    pub fn variance(self, cash: f64) -> f64 {
        cash * (self.invoice_size + self.level_variance * cash)
    }

    /// Invoices that arrive at random have a variance of their sum × their size. The sum cannot be negative, so it
    /// is given a gamma distribution's skew.
    pub fn moments(self, cash: &Weekly) -> Moments {
        Moments::of(cash, |cash| {
            let per_unit = self.invoice_size + self.level_variance * cash;
            Shape { variance: self.variance(cash), third: 2.0 * cash * per_unit * per_unit }
        })
    }
}

/// One replayed forecast: actual less expected, and the moments that it would have claimed.
pub(crate) struct Residuals {
    /// How many have finished.
    pub weeks: usize,
    pub balance: f64,
    pub expected_from_open: Weekly,
    pub on_open: Weekly,
    pub on_all: Weekly,
    pub open: Moments,
    pub all: Moments,
}

/// Factors on the normal scores of P10 and P90.
#[derive(Clone, Debug)]
pub(crate) struct Scales {
    open: f64,
    weekly: Weekly,
    to_date: Weekly,
    persistence: f64,
    /// The replayed weeks behind them.
    weeks: usize,
}

/// A replayed error as a normal score, so many weeks ahead.
#[derive(Clone, Copy)]
struct Score {
    week: usize,
    value: f64,
}

impl Scales {
    /// Each is the factor at which the band can be expected to hold eight new weeks in ten.
    pub fn of(forecasts: &[Residuals]) -> Scales {
        let mut open = Vec::new();
        let mut weekly = Vec::new();
        let mut to_date = Vec::new();
        for it in forecasts {
            for (week, so_far) in running(&it.on_all).into_iter().enumerate().take(it.weeks) {
                if it.expected_from_open[week] >= LEAST_SHARE_EXPECTED * it.balance {
                    open.push(Score { week, value: it.open.weekly[week].score_of(it.on_open[week]) });
                }
                weekly.push(Score { week, value: it.all.weekly[week].score_of(it.on_all[week]) });
                to_date.push(Score { week, value: it.all.to_date[week].score_of(so_far) });
            }
        }
        // A new error is under the kth smallest of n earlier ones with a chance of k ÷ (n + 1), not k ÷ n. The
        // weeks of one forecast share its error in the level of business, so n counts forecasts.
        let share = (COVERAGE * (1.0 + 1.0 / forecasts.len() as f64)).min(1.0);
        let by_span = |scores: &[Score]| {
            let mut factors = [1.0; WEEKS];
            for span in SPANS {
                let own = factor(scores.iter().filter(|it| span.contains(&it.week)), share);
                factors[span].fill(own);
            }
            factors
        };
        Scales {
            // Weeks of open documents are pooled and err almost independently, so they need no such allowance.
            open: factor(open.iter(), COVERAGE),
            weekly: by_span(&weekly),
            to_date: by_span(&to_date),
            persistence: persistence(&to_date),
            weeks: weekly.len(),
        }
    }
}

/// What a ledger's history says of its errors.
#[derive(Clone, Debug)]
pub(crate) struct Calibration {
    pub scales: Scales,
    pub sampling: Sampling,
}

impl Calibration {
    pub fn is_tested(&self) -> bool {
        self.scales.weeks > 0
    }
}

impl Spread {
    /// `later` is the cash by week from business not yet invoiced, orders included, and is not signed. Without a
    /// calibration nothing is known of the shape of the errors, so the band is symmetric.
    pub fn of(open: &OpenCash, later: &Weekly, calibration: Option<&Calibration>) -> Spread {
        let open = open.moments();
        let Some(Calibration { scales, sampling }) = calibration else {
            let untested = Sampling { invoice_size: 0.0, level_variance: UNTESTED_LEVEL_ERROR.powi(2) };
            let all = open.plus(&untested.moments(later), 1.0);
            let symmetric = |shape| Shape { third: 0.0, ..shape }.margins(1.0);
            return Spread {
                open: open.weekly.map(symmetric),
                weekly: all.weekly.map(symmetric),
                to_date: all.to_date.map(symmetric),
                persistence: USUAL_PERSISTENCE,
            };
        };
        let all = open.plus(&sampling.moments(later), 1.0);
        Spread {
            open: open.weekly.map(|shape| shape.margins(scales.open)),
            weekly: std::array::from_fn(|week| all.weekly[week].margins(scales.weekly[week])),
            to_date: std::array::from_fn(|week| all.to_date[week].margins(scales.to_date[week])),
            persistence: scales.persistence,
        }
    }
}

/// The factor at which the band holds this share of the scores.
fn factor<'a>(scores: impl Iterator<Item = &'a Score>, share: f64) -> f64 {
    let sizes: Vec<_> = scores.map(|it| it.value.abs()).filter(|size| size.is_finite()).collect();
    let count = sizes.len() as f64;
    let fitted = if sizes.is_empty() { 1.0 } else { Data::new(sizes).quantile(share) / Z };
    (count * fitted + PRIOR_WEEKS) / (count + PRIOR_WEEKS)
}

fn persistence(scores: &[Score]) -> f64 {
    let mut products = PRIOR_WEEKS * USUAL_PERSISTENCE;
    let mut squares = PRIOR_WEEKS;
    for (this, next) in scores.iter().zip(scores.iter().skip(1)) {
        if next.week == this.week + 1 && (this.value + next.value).is_finite() {
            products += this.value * next.value;
            squares += (this.value.powi(2) + next.value.powi(2)) / 2.0;
        }
    }
    (products / squares).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, Gamma};
    use wco_ledger::Id;

    use super::*;

    fn hundred(party: usize, chance: f64) -> OpenAmount {
        let mut chances = [0.0; WEEKS];
        chances[0] = chance;
        OpenAmount { party: Some(PartyId::at(party)), amount: 100.0, chances }
    }

    #[test]
    fn two_even_chances_of_a_hundred_from_one_customer_and_from_two() {
        // 2 × 50² alone, and 2 × 0.3 × 50² more for moving together.
        for (parties, expected) in [([1, 1], 6500.0), ([1, 2], 5000.0)] {
            let open: OpenCash = parties.into_iter().map(|party| hundred(party, 0.5)).collect();
            assert!((open.moments().weekly[0].variance - expected).abs() < 1e-9);
        }
    }

    #[test]
    fn an_unlikely_payment_skews_the_band_up_and_a_likely_one_down() {
        let [unlikely, likely] = [0.2, 0.8]
            .map(|chance| OpenCash::from_iter([hundred(1, chance)]).moments().weekly[0].margins(1.0));
        assert!(unlikely.above > 1.5 * unlikely.below);
        assert!((likely.below - unlikely.above).abs() < 1e-9);
    }

    #[test]
    fn later_business_is_as_lopsided_about_its_middle_as_a_gamma_distribution() {
        // Nine invoices of 100 are expected.
        let shape = Sampling { invoice_size: 100.0, level_variance: 0.0 }.moments(&[900.0; WEEKS]).weekly[0];
        let [p10, median, p90] = [0.1, 0.5, 0.9].map(|it| Gamma::new(9.0, 0.01).unwrap().inverse_cdf(it));
        let Margins { below, above } = shape.margins(1.0);
        assert!((below / (median - p10) - 1.0).abs() < 0.04 && (above / (p90 - median) - 1.0).abs() < 0.04);
        assert!((shape.score_of(above) - Z).abs() < 1e-9 && (shape.score_of(-below) + Z).abs() < 1e-9);
    }

    #[test]
    fn errors_three_times_the_band_widen_it_as_they_pile_up() {
        for (weeks, expected) in [(0, 1.0), (8, 2.0), (72, 2.8)] {
            let scores = vec![Score { week: 0, value: -3.0 * Z }; weeks];
            assert!((factor(scores.iter(), COVERAGE) - expected).abs() < 1e-9);
        }
    }
}
