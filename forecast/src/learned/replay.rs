//! Replays every method on past weeks, to weigh the models, choose a method and size the bands.

use rayon::prelude::*;
use wco_ledger::{Side, words};
use wco_report::{Method, MethodError};

use super::features::Rows;
use super::hazard::{Fit, Hazard, Style};
use super::record::Record;
use super::{Chances, Claim, Mix, Simple, Weeks, unbilled};
use crate::WEEKS;
use crate::history::Invoicing;
use crate::spread::{Calibration, Miss, OpenVariance, Variances};

const MOST_ORIGINS: i32 = 26;
/// The first origin has this many weeks to learn from.
const WARM_UP_WEEKS: i32 = 4;
/// A model's weight is its error to this power, so one that is 5% worse gets about a third as much.
const SHARPNESS: i32 = -20;

pub(super) struct Replay {
    /// One for each of the models, which are fitted to all of the record.
    pub weights: Vec<f64>,
    pub models: Vec<Hazard>,
    pub method: Method,
    pub errors: Vec<MethodError>,
    pub calibration: Calibration,
}

/// A past day from which to forecast, and what followed.
struct Origin {
    /// The first week after it. As many weeks as that is under zero have finished.
    from: i32,
    /// In the order of their parties.
    open: Vec<Claim>,
    mix: Mix,
    invoiced: [f64; WEEKS],
    actual: Cash,
}

#[derive(Clone, Copy, Default)]
struct Cash {
    from_open: [f64; WEEKS],
    from_later: [f64; WEEKS],
}

pub(super) fn replay(record: &Record, side: Side, weeks: &Weeks) -> Replay {
    let first = (weeks.of(record.first_day) + WARM_UP_WEEKS).max(-MOST_ORIGINS);
    let origins: Vec<_> = (first..0).map(|from| Origin::at(record, weeks, from)).collect();
    let rows = Rows::by_week(record, weeks);
    let run = |style| {
        let mut fit = Fit::new(style, &rows);
        let mut forecast = |origin: &Origin| {
            fit.take(rows.week.partition_point(|&week| week < origin.from), origin.from);
            origin.forecast(side, weeks, |claim| fit.model.chances(claim, weeks, origin.from))
        };
        let forecasts: Vec<_> = origins.iter().map(&mut forecast).collect();
        fit.take(rows.week.len(), 0);
        (forecasts, fit.model)
    };
    let (forecasts, models): (Vec<_>, Vec<_>) = Style::ALL.into_par_iter().map(run).unzip();
    let weights = weights(
        forecasts.iter().map(|each| error(&origins, each.iter().map(|it| &it.0), Cash::open)).collect(),
    );
    let blended = |at: usize| {
        let add = |(cash, variances): (Cash, Variances), (each, &weight): (&Vec<(Cash, Variances)>, &f64)| {
            (cash.plus(&each[at].0, weight), variances.plus(&each[at].1, weight))
        };
        forecasts.iter().zip(&weights).fold(Default::default(), add)
    };
    let (blend, variances): (Vec<_>, Vec<_>) = (0..origins.len()).map(blended).unzip();

    let simples: Vec<_> = origins.iter().map(|origin| Simple::at(record, weeks, origin.from)).collect();
    let by = |method| {
        let each = origins.iter().zip(&simples).map(|(origin, simple)| {
            origin.forecast(side, weeks, |claim| simple.chances(method, claim, weeks)).0
        });
        (method, each.collect::<Vec<_>>())
    };
    let all: Vec<_> = [(Method::Learned, blend)].into_iter().chain(Simple::METHODS.map(by)).collect();
    let errors: Vec<_> = all
        .iter()
        .map(|(method, it)| MethodError { method: *method, error: error(&origins, it.iter(), Cash::open) })
        .collect();
    // Where all is paid within days, open documents cannot tell the methods apart, but later ones can.
    // After that, a tie goes to the simplest.
    let rank = |&at: &usize| {
        [errors[at].error, error(&origins, all[at].1.iter(), Cash::all)]
            .map(|error| (error * 1e3).round() as u64)
    };
    let best = (1..all.len()).chain([0]).min_by_key(rank).unwrap_or(0);
    let best = if errors[best].error.is_finite() { best } else { 0 };

    let misses = origins
        .iter()
        .zip(&all[best].1)
        .zip(&variances)
        .map(|((origin, cash), open)| origin.miss(cash, open));
    Replay {
        weights,
        models,
        method: all[best].0,
        errors: errors
            .into_iter()
            .filter(|it| it.error.is_finite())
            .map(|it| MethodError { error: words::round(it.error, 4), ..it })
            .collect(),
        calibration: Calibration::of(&misses.collect::<Vec<_>>()),
    }
}

/// They add up to one, and are equal if the errors tell nothing.
fn weights(errors: Vec<f64>) -> Vec<f64> {
    let least = errors.iter().copied().fold(f64::INFINITY, f64::min);
    let merit = |error: &f64| if *error > least { (error / least).powi(SHARPNESS) } else { 1.0 };
    let total: f64 = errors.iter().map(merit).sum();
    errors.iter().map(|error| merit(error) / total).collect()
}

/// The sum of each finished week's miss, over what was paid. Not finite if nothing was.
fn error<'a>(
    origins: &[Origin],
    forecasts: impl Iterator<Item = &'a Cash>,
    part: fn(&Cash) -> [f64; WEEKS],
) -> f64 {
    let (mut missed, mut paid) = (0.0, 0.0);
    for (origin, forecast) in origins.iter().zip(forecasts) {
        for (expected, actual) in part(forecast).into_iter().zip(part(&origin.actual)).take(origin.finished())
        {
            (missed, paid) = (missed + (expected - actual).abs(), paid + actual);
        }
    }
    missed / paid
}

impl Origin {
    fn at(record: &Record, weeks: &Weeks, from: i32) -> Origin {
        let (today, mut open, mut actual) = (weeks.eve(from), Vec::new(), Cash::default());
        for piece in &record.pieces {
            let was_open = piece.was_open(today);
            open.extend(was_open.then_some(piece.claim()));
            let cash = if was_open { &mut actual.from_open } else { &mut actual.from_later };
            let week = piece.paid_on().and_then(|day| usize::try_from(weeks.of(day) - from).ok());
            if let Some(paid) = week.and_then(|week| cash.get_mut(week)) {
                *paid += piece.amount;
            }
        }
        let standing =
            record.pieces.iter().filter(|piece| piece.is_paid || piece.ended.is_none_or(|day| day > today));
        let daily = Invoicing::of(standing.map(|piece| (piece.issued, piece.amount)), today).daily();
        Origin {
            from,
            open,
            mix: Mix::of(&unbilled::recent(record, today), unbilled::REPLAY_SAMPLE),
            invoiced: [7.0 * daily; WEEKS],
            actual,
        }
    }

    fn finished(&self) -> usize {
        WEEKS.min(self.from.unsigned_abs() as usize)
    }

    fn forecast(&self, side: Side, weeks: &Weeks, chances: impl Fn(&Claim) -> Chances) -> (Cash, Variances) {
        let (mut from_open, mut variance) = ([0.0; WEEKS], OpenVariance::default());
        for claim in &self.open {
            let chances = chances(claim);
            variance.add(claim.party, claim.amount, &chances);
            match side {
                Side::Receivable => from_open
                    .iter_mut()
                    .zip(chances)
                    .for_each(|(cash, chance)| *cash += claim.amount * chance),
                Side::Payable => claim
                    .median_week(&chances, weeks, self.from)
                    .into_iter()
                    .for_each(|week| from_open[week] += claim.amount),
            }
        }
        (
            Cash { from_open, from_later: self.mix.paid(&self.invoiced, weeks, self.from, chances) },
            variance.total(),
        )
    }

    fn miss(&self, forecast: &Cash, open: &Variances) -> Miss {
        Miss {
            weeks: self.finished(),
            balance: self.open.iter().map(|claim| claim.amount).sum(),
            expected_from_open: forecast.from_open,
            on_open: std::array::from_fn(|week| self.actual.from_open[week] - forecast.from_open[week]),
            on_later: std::array::from_fn(|week| self.actual.from_later[week] - forecast.from_later[week]),
            open: *open,
            later: Variances::of_unbilled(&forecast.from_later, Some(self.mix.lump)),
        }
    }
}

impl Cash {
    fn open(&self) -> [f64; WEEKS] {
        self.from_open
    }

    fn all(&self) -> [f64; WEEKS] {
        std::array::from_fn(|week| self.from_open[week] + self.from_later[week])
    }

    fn plus(&self, other: &Cash, weight: f64) -> Cash {
        let add = |a: [f64; WEEKS], b: [f64; WEEKS]| std::array::from_fn(|week| a[week] + weight * b[week]);
        Cash {
            from_open: add(self.from_open, other.from_open),
            from_later: add(self.from_later, other.from_later),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_that_is_a_twentieth_worse_gets_a_third_of_the_weight_of_the_best() {
        let rounded = |errors: [f64; 2]| {
            weights(errors.into()).iter().map(|it| (it * 100.0).round()).collect::<Vec<_>>()
        };
        // 1.05 to the power −20 is 0.377.
        assert_eq!(rounded([0.105, 0.1]), [27.0, 73.0]);
        assert_eq!(rounded([0.0, 0.1]), [100.0, 0.0]);
        assert_eq!(rounded([f64::NAN; 2]), [50.0, 50.0]);
    }
}
