//! Judges methods by their replayed forecasts, as they could have been judged when any week began.

use wco_report::Method;

use crate::WEEKS;

/// A member's weight is its error to this power, so one that is 5% worse gets about a third as much.
const SHARPNESS: i32 = -20;
/// Aging buckets are in the blend already, with the weight that they have earned. To drop the other members for a
/// narrower win than this follows noise, and forecasts worse than either.
const AGING_MARGIN: f64 = 0.05;

/// By week from an origin. Not signed.
#[derive(Clone, Copy, Default)]
pub(super) struct Cash {
    pub from_open: [f64; WEEKS],
    pub from_later: [f64; WEEKS],
}

/// The cash that really moved from the week `from` on.
pub(super) struct Outcome {
    pub from: i32,
    pub cash: Cash,
}

impl Cash {
    pub fn open(&self) -> [f64; WEEKS] {
        self.from_open
    }

    pub fn all(&self) -> [f64; WEEKS] {
        std::array::from_fn(|week| self.from_open[week] + self.from_later[week])
    }

    pub fn plus(&self, other: &Cash, weight: f64) -> Cash {
        let add = |a: [f64; WEEKS], b: [f64; WEEKS]| std::array::from_fn(|week| a[week] + weight * b[week]);
        Cash {
            from_open: add(self.from_open, other.from_open),
            from_later: add(self.from_later, other.from_later),
        }
    }
}

/// How many weeks of a forecast that starts at the week `from` have finished when the week `now` begins.
pub(super) fn finished_weeks(from: i32, now: i32) -> usize {
    usize::try_from(now - from).map_or(0, |weeks| weeks.min(WEEKS))
}

/// The sum of each finished week's miss, over what was paid. None if nothing was.
pub(super) fn error(
    forecasts: &[Cash],
    outcomes: &[Outcome],
    now: i32,
    part: fn(&Cash) -> [f64; WEEKS],
) -> Option<f64> {
    let mut missed = 0.0;
    let mut paid = 0.0;
    for (forecast, outcome) in forecasts.iter().zip(outcomes) {
        let weeks = part(forecast).into_iter().zip(part(&outcome.cash));
        for (expected, actual) in weeks.take(finished_weeks(outcome.from, now)) {
            missed += (expected - actual).abs();
            paid += actual;
        }
    }
    (paid > 0.0).then(|| missed / paid)
}

/// For the members of a blend. They add up to one, and are equal while nothing has been paid.
pub(super) fn weights<'a>(
    members: impl Iterator<Item = &'a [Cash]>,
    outcomes: &[Outcome],
    now: i32,
) -> Vec<f64> {
    let errors: Vec<_> = members.map(|it| error(it, outcomes, now, Cash::open).unwrap_or(0.0)).collect();
    let least = errors.iter().copied().fold(f64::INFINITY, f64::min);
    let merit = |error: &f64| if *error > least { (error / least).powi(SHARPNESS) } else { 1.0 };
    let total: f64 = errors.iter().map(merit).sum();
    errors.iter().map(|error| merit(error) / total).collect()
}

/// The rival with the least sum of errors on open documents and on all cash, or the first while nothing has been
/// paid. All cash counts because the method also times later invoices, and where everything is paid within days,
/// open documents cannot tell the methods apart.
pub(super) fn best<'a>(
    rivals: [(Method, &'a [Cash]); 4],
    outcomes: &[Outcome],
    now: i32,
) -> (Method, &'a [Cash]) {
    let score = |&(method, forecasts): &(Method, &[Cash])| {
        let errors =
            [Cash::open, Cash::all].into_iter().filter_map(|part| error(forecasts, outcomes, now, part));
        errors.sum::<f64>() * if method == Method::AgingBuckets { 1.0 + AGING_MARGIN } else { 1.0 }
    };
    rivals.into_iter().min_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(rivals[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From open documents, in the first two weeks.
    fn cash(first: f64, second: f64) -> Cash {
        let mut cash = Cash::default();
        cash.from_open[..2].copy_from_slice(&[first, second]);
        cash
    }

    #[test]
    fn a_member_that_is_a_twentieth_worse_gets_a_third_of_the_weight_of_the_best() {
        let outcomes = [Outcome { from: -1, cash: cash(1000.0, 0.0) }];
        let percent = |forecasts: [f64; 2], now| {
            let members = forecasts.map(|it| [cash(it, 0.0)]);
            let weights = weights(members.iter().map(|it| it.as_slice()), &outcomes, now);
            weights.iter().map(|it| (it * 100.0).round()).collect::<Vec<_>>()
        };
        // 1.05 to the power −20 is 0.377.
        assert_eq!(percent([1105.0, 900.0], 0), [27.0, 73.0]);
        assert_eq!(percent([1000.0, 900.0], 0), [100.0, 0.0]);
        assert_eq!(percent([1000.0, 900.0], -1), [50.0, 50.0]);
    }

    #[test]
    fn the_choice_knows_only_finished_weeks_and_aging_buckets_must_win_clearly() {
        let outcomes = [Outcome { from: -2, cash: cash(1000.0, 1000.0) }];
        let chosen = |now, aging: f64| {
            let rivals = [
                (Method::Learned, &[cash(900.0, 900.0)][..]),
                (Method::DueDate, &[cash(900.01, 0.0)]),
                (Method::DueDatePlusDelay, &[cash(0.0, 1000.0)]),
                (Method::AgingBuckets, &[cash(900.0, aging)]),
            ];
            best(rivals, &outcomes, now).0
        };
        assert_eq!(
            [-2, -1, 0].map(|now| chosen(now, 950.0)),
            [Method::Learned, Method::DueDate, Method::AgingBuckets]
        );
        // A miss of 195 against 200.
        assert_eq!(chosen(0, 905.0), Method::Learned);
    }
}
