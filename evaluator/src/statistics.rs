//! Means of scores, and 95% confidence intervals for the difference between two sets.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;
use wco_ledger::words;
use wco_report::{Dimension, Gain, Means, Score};

/// Marks are whole numbers, so even a run of equal ones has the variance of rounding.
const LEAST_VARIANCE: f64 = 1.0 / 12.0;

/// To two places. None of no scores.
pub(crate) fn means(scores: &[&Score]) -> Option<Means> {
    let mean = |dimension| words::round(marks(scores, dimension).mean(), 2);
    let [relevance, actionability, financial_impact, risk_awareness] =
        Dimension::ALL.map(|it| mean(Some(it)));
    (!scores.is_empty()).then(|| Means {
        relevance,
        actionability,
        financial_impact,
        risk_awareness,
        overall: mean(None),
    })
}

/// None is the total.
pub(crate) fn marks(scores: &[&Score], dimension: Option<Dimension>) -> Vec<f64> {
    scores.iter().map(|score| dimension.map_or(score.overall, |it| score.mark(it).into())).collect()
}

/// `new` less `old`, by Welch's t. Both must hold scores, and an interval needs `least` of each.
pub(crate) fn unpaired(new: &[&Score], old: &[&Score], dimension: Option<Dimension>, least: usize) -> Gain {
    let [new, old] = [new, old].map(|scores| marks(scores, dimension));
    let [(new_error, new_freedom), (old_error, old_freedom)] = [&new, &old].map(|marks| squared_error(marks));
    let error = new_error + old_error;
    let freedom = error.powi(2) / (new_error.powi(2) / new_freedom + old_error.powi(2) / old_freedom);
    let spread = (new.len().min(old.len()) >= least).then_some((error, freedom));
    gain(dimension, new.mean() - old.mean(), spread)
}

/// By Student's t on each pair's difference. There must be some, and an interval needs `least`.
pub(crate) fn paired(differences: &[f64], dimension: Option<Dimension>, least: usize) -> Gain {
    gain(dimension, differences.mean(), (differences.len() >= least).then(|| squared_error(differences)))
}

/// The squared standard error of a mean, and its degrees of freedom.
fn squared_error(marks: &[f64]) -> (f64, f64) {
    let count = marks.len() as f64;
    (marks.variance().max(LEAST_VARIANCE) / count, count - 1.0)
}

fn gain(dimension: Option<Dimension>, mean: f64, spread: Option<(f64, f64)>) -> Gain {
    let half_width = |(error, freedom): (f64, f64)| {
        Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975) * error.sqrt())
    };
    let interval =
        spread.and_then(half_width).map(|half| [mean - half, mean + half].map(|end| words::round(end, 2)));
    Gain { dimension, mean: words::round(mean, 2), interval }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::tests::score;

    #[test]
    fn intervals_match_the_t_table() {
        // Mean 1.4, sd 1.140, t(4) = 2.776: ± 1.416.
        assert_eq!(paired(&[1.0, 2.0, 0.0, 3.0, 1.0], None, 5).interval, Some([-0.02, 2.82]));
        assert_eq!(paired(&[1.0, 2.0], None, 5), Gain { dimension: None, mean: 1.5, interval: None });

        // Each has variance 1 over 3 scores, so the error is √(2/3) on 4 degrees: ± 2.267.
        let [new, old] = [[7, 8, 9], [3, 4, 5]].map(|marks| marks.map(|mark| score([mark; 4])));
        assert_eq!(unpaired(&new.each_ref(), &old.each_ref(), None, 3).interval, Some([1.73, 6.27]));
        // Equal marks still leave ± 2.776 × √(2/36).
        assert_eq!(unpaired(&[&new[0]; 3], &[&old[2]; 3], None, 3).interval, Some([1.35, 2.65]));
    }
}
