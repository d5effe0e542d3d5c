//! Past forecasts against what followed: error, bias and how often the band held.

use wco_ledger::{Books, words};
use wco_report::{
    Band, Coverage, Errors, HistoryLevel, Horizon, LedgerBacktest, Measure, Method, MethodErrors,
    PastForecast,
};

use super::{Paid, Past, Weekly};
use crate::learned::{Record, Simple};
use crate::spread::{LEAST_SHARE_EXPECTED, Margins, running};
use crate::{DAYS, WEEKS};

/// A forecast, and what came of it.
struct Trial<'a> {
    past: &'a Past,
    finished: usize,
    from_open: Weekly,
    all: Weekly,
    /// A mean week of the 13 before it.
    recent_mean: f64,
}

pub(super) fn score(forecasts: &[Past], paid: &[Paid], record: &Record, books: &Books) -> LedgerBacktest {
    let trials: Vec<_> = forecasts.iter().map(|past| Trial::of(past, paid, record, books)).collect();
    let mut open = vec![errors(Method::Forecast, &trials, |it| (it.past.from_open, it.from_open))];
    for (at, method) in Simple::METHODS.into_iter().enumerate() {
        open.push(errors(method, &trials, |it| (it.past.simple[at], it.from_open)));
    }
    let mut all = Vec::new();
    let mut measures = vec![Measure::Open];
    if record.level == HistoryLevel::History {
        all.push(errors(Method::Forecast, &trials, |it| (it.expected_in_all(), it.all)));
        all.push(errors(Method::RecentMean, &trials, |it| ([it.recent_mean; WEEKS], it.all)));
        measures.extend([Measure::All, Measure::AllToDate]);
    }
    let first_week = |trial: &Trial<'_>| {
        let expected = trial.past.from_open[0];
        let Margins { below, above } = trial.past.spread.open[0];
        let [p10, expected, p90, actual] =
            [(expected - below).max(0.0), expected, expected + above, trial.from_open[0]]
                .map(|amount| books.currency().round_f64(amount));
        PastForecast {
            made_on: trial.past.made_on,
            expected,
            band: Band { p10: Some(p10), p90: Some(p90) },
            actual,
        }
    };
    LedgerBacktest {
        level: record.level,
        forecasts: trials.iter().map(first_week).collect(),
        open,
        all,
        coverage: measures.into_iter().map(|measure| coverage(measure, &trials)).collect(),
    }
}

impl<'a> Trial<'a> {
    fn of(past: &'a Past, paid: &[Paid], record: &Record, books: &Books) -> Trial<'a> {
        let today = past.made_on;
        let mut from_open = [0.0; WEEKS];
        let mut all = [0.0; WEEKS];
        let mut before = 0.0;
        for paid in paid {
            match usize::try_from(paid.on - today - 1) {
                Ok(day) if day < DAYS => {
                    all[day / 7] += paid.amount;
                    from_open[day / 7] += if paid.open_from <= today { paid.amount } else { 0.0 };
                }
                Err(_) if today - paid.on < DAYS as i32 => before += paid.amount,
                _ => {}
            }
        }
        let days_known = (today - record.first_day + 1).clamp(1, DAYS as i32);
        let finished = WEEKS.min(((books.as_of - today) / 7) as usize);
        Trial { past, finished, from_open, all, recent_mean: 7.0 * before / f64::from(days_known) }
    }

    fn expected_in_all(&self) -> Weekly {
        std::array::from_fn(|week| self.past.from_open[week] + self.past.from_later[week])
    }
}

/// `pair` gives what was expected and what moved.
fn errors(
    method: Method,
    trials: &[Trial<'_>],
    pair: impl Fn(&Trial<'_>) -> (Weekly, Weekly),
) -> MethodErrors {
    let over = |horizon: Horizon| {
        let weeks = trials.iter().flat_map(|trial| {
            let (expected, actual) = pair(trial);
            (horizon.first_week - 1..horizon.last_week.min(trial.finished))
                .map(move |week| (expected[week], actual[week]))
        });
        let (error, bias) = error_and_bias(weeks).unzip();
        Errors { horizon, error, bias }
    };
    MethodErrors { method, horizons: [Horizon::WHOLE].into_iter().chain(Horizon::PARTS).map(over).collect() }
}

/// Σ |expected − actual| ÷ Σ actual, and the same with signs.
fn error_and_bias(weeks: impl Iterator<Item = (f64, f64)>) -> Option<(f64, f64)> {
    let sums = |[missed, over, moved]: [f64; 3], (expected, actual): (f64, f64)| {
        [missed + (expected - actual).abs(), over + expected - actual, moved + actual]
    };
    let [missed, over, moved] = weeks.fold([0.0; 3], sums);
    (moved > 0.0).then(|| (words::round(missed / moved, 4), words::round(over / moved, 4)))
}

fn coverage(of: Measure, trials: &[Trial<'_>]) -> Coverage {
    /// So that a week which was certain, and right to the cent, counts as held.
    const ROUNDING: f64 = 0.005;
    let mut weeks = 0;
    let mut held = 0;
    for trial in trials {
        let past = trial.past;
        let all = trial.expected_in_all();
        let (expected, actual, margins) = match of {
            Measure::Open => (past.from_open, trial.from_open, past.spread.open),
            Measure::All => (all, trial.all, past.spread.weekly),
            Measure::AllToDate => (running(&all), running(&trial.all), past.spread.to_date),
        };
        let counts =
            |week: &usize| of != Measure::Open || expected[*week] >= LEAST_SHARE_EXPECTED * past.balance;
        for week in (0..trial.finished).filter(counts) {
            weeks += 1;
            let Margins { below, above } = margins[week];
            held +=
                u32::from((-below - ROUNDING..=above + ROUNDING).contains(&(actual[week] - expected[week])));
        }
    }
    Coverage { of, weeks, share: (weeks > 0).then(|| words::round(f64::from(held) / weeks as f64, 4)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misses_add_up_whichever_way_they_go_and_bias_nets_them() {
        assert_eq!(error_and_bias([(130.0, 100.0), (90.0, 100.0)].into_iter()), Some((0.2, 0.1)));
        assert_eq!(error_and_bias([(130.0, 0.0)].into_iter()), None);
    }
}
