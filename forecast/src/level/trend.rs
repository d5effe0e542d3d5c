//! Growth and seasons from a few months of figures.
//!
//! The logarithm of a business day's amount is taken as a trend, a wandering level, a yearly season and noise: a
//! Gaussian process. A year or two cannot show how large each part is, so every mix is weighed by how well it
//! explains the months. A flat company is then forecast flat, and a seasonal one by its seasons.

use wco_ledger::Month;

/// Standard deviations, each with its prior chance: of the season, of a month's change in level, and of noise.
const SEASONS: [(f64, f64); 5] = [(0.0, 0.2), (0.05, 0.25), (0.1, 0.25), (0.2, 0.2), (0.35, 0.1)];
const WANDERS: [(f64, f64); 3] = [(0.005, 0.6), (0.025, 0.3), (0.07, 0.1)];
const NOISES: [(f64, f64); 5] = [(0.015, 0.1), (0.035, 0.35), (0.06, 0.3), (0.11, 0.15), (0.25, 0.1)];
/// The standard deviation of a year's growth.
const GROWTH: f64 = 0.12;
/// The part of a season that belongs to one month alone, as a shutdown does.
const SHARP_SHARE: f64 = 0.2;
const LEAST_WEIGHT: f64 = 0.002;

#[derive(Clone, Debug)]
pub(crate) struct Trend {
    last: Month,
    mean: f64,
    /// Months before the last.
    ages: Vec<i32>,
    /// Each with its weight, and its coefficient for each month.
    mixes: Vec<(Mix, f64, Vec<f64>)>,
}

#[derive(Clone, Copy, Debug)]
struct Mix {
    season: f64,
    wander: f64,
    noise: f64,
}

impl Mix {
    fn covariance(self, one: i32, other: i32) -> f64 {
        let apart = f64::from((one - other).abs());
        let smooth = (-3.0 * (std::f64::consts::PI * apart / 12.0).sin().powi(2)).exp();
        let season = (1.0 - SHARP_SHARE) * smooth + SHARP_SHARE * f64::from((one - other) % 12 == 0);
        1.0 + GROWTH.powi(2) * f64::from(one * other) / 144.0
            + 12.0 * self.wander.powi(2) * (-apart / 24.0).exp()
            + self.season.powi(2) * season
    }
}

impl Trend {
    /// Of a business day's amount in each month, in order. None unless all are above zero.
    pub fn of(rates: &[(Month, f64)]) -> Option<Trend> {
        let last = rates.last().filter(|_| rates.iter().all(|it| it.1 > 0.0))?.0;
        let mean = rates.iter().map(|it| it.1.ln()).sum::<f64>() / rates.len() as f64;
        let values: Vec<_> = rates.iter().map(|it| it.1.ln() - mean).collect();
        let ages: Vec<_> = rates.iter().map(|it| last - it.0).collect();
        let mut mixes = Vec::new();
        for (season, of_season) in SEASONS {
            for (wander, of_wander) in WANDERS {
                for (noise, of_noise) in NOISES {
                    let mix = Mix { season, wander, noise };
                    let (likelihood, coefficients) = solve(mix, &ages, &values);
                    mixes.push((mix, likelihood + (of_season * of_wander * of_noise).ln(), coefficients));
                }
            }
        }
        let best = mixes.iter().map(|it| it.1).fold(f64::MIN, f64::max);
        mixes.iter_mut().for_each(|it| it.1 = (it.1 - best).exp());
        mixes.retain(|it| it.1 >= LEAST_WEIGHT);
        let total: f64 = mixes.iter().map(|it| it.1).sum();
        mixes.iter_mut().for_each(|it| it.1 /= total);
        Some(Trend { last, mean, ages, mixes })
    }

    /// The amount to expect of a business day in any month, past or to come.
    pub fn rate(&self, month: Month) -> f64 {
        let age = self.last - month;
        let by_mix = self.mixes.iter().map(|(mix, weight, coefficients)| {
            let fitted: f64 =
                self.ages.iter().zip(coefficients).map(|(&own, it)| it * mix.covariance(age, own)).sum();
            weight * (fitted + mix.noise.powi(2) / 2.0)
        });
        (self.mean + by_mix.sum::<f64>()).exp()
    }
}

/// The log likelihood, and the covariance's inverse times the values, by a Cholesky factor.
fn solve(mix: Mix, ages: &[i32], values: &[f64]) -> (f64, Vec<f64>) {
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
    let mut factor = Vec::<Vec<f64>>::with_capacity(ages.len());
    let mut solved = Vec::with_capacity(ages.len());
    let mut likelihood = 0.0;
    for (&age, value) in ages.iter().zip(values) {
        let mut row = Vec::with_capacity(factor.len() + 1);
        for (column, above) in factor.iter().enumerate() {
            row.push((mix.covariance(age, ages[column]) - dot(&row, above)) / above[column]);
        }
        let diagonal = (mix.covariance(age, age) + mix.noise.powi(2) - dot(&row, &row)).sqrt();
        let score = (value - dot(&row, &solved)) / diagonal;
        likelihood -= score * score / 2.0 + diagonal.ln();
        solved.push(score);
        row.push(diagonal);
        factor.push(row);
    }
    for (at, row) in factor.iter().enumerate().rev() {
        solved[at] /= row[at];
        let own = solved[at];
        solved.iter_mut().zip(row).take(at).for_each(|(earlier, it)| *earlier -= it * own);
    }
    (likelihood, solved)
}

#[cfg(test)]
mod tests {
    use wco_ledger::Date;

    use super::*;

    #[test]
    fn growth_and_seasons_are_carried_on_and_noise_is_not() {
        let last = "2026-09-30".parse::<Date>().unwrap().month();
        let growing = |age: i32| 100.0 * 1.02_f64.powi(-age);
        let seasonal = |age: i32| 100.0 + 30.0 * (std::f64::consts::TAU * f64::from(age) / 12.0).sin();
        let noisy = |age: i32| [104.0, 95.0, 101.0, 97.0, 105.0, 96.0, 102.0][age.rem_euclid(7) as usize];
        let cases = [(growing as fn(i32) -> f64, 12, 106.1), (seasonal, 24, 70.0), (noisy, 14, 100.0)];
        for (rate, months, in_three_months) in cases {
            let rates: Vec<_> = (0..months).rev().map(|age| (last + -age, rate(age))).collect();
            let found = Trend::of(&rates).unwrap().rate(last + 3);
            assert!((found / in_three_months - 1.0).abs() < 0.03, "{found} for {in_three_months}");
        }
    }
}
