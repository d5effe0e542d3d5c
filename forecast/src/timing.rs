//! How an invoice's cash is spread over the days.

use enum_map::{EnumMap, enum_map};
use wco_ledger::{Bucket, CollectionCurve, CollectionOdds, Side};

use crate::WEEKS;

/// The collection odds as a share for each of 13 weekly parts.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    parts: EnumMap<Bucket, [f64; WEEKS]>,
    /// The mean position of an invoice's cash among the parts of the `current` curve.
    mean_part: f64,
}

/// When a party pays, in days from the invoice date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lag {
    /// All of it on this day: our own payments.
    On(i32),
    /// Along the `current` curve from this day, which is the due date.
    From(i32),
    /// Along the `current` curve, placed so that this day, the customer's habit, is its mean.
    Around(i32),
}

impl Lag {
    pub fn new(side: Side, terms: i32, usual_lateness: Option<i32>) -> Lag {
        match (side, usual_lateness) {
            (Side::Payable, late) => Lag::On((terms + late.unwrap_or(0)).max(0)),
            (Side::Receivable, None) => Lag::From(terms),
            (Side::Receivable, Some(late)) => Lag::Around((terms + late).max(0)),
        }
    }
}

impl Timing {
    pub fn new(odds: &CollectionOdds) -> Timing {
        let parts = enum_map! { bucket => weekly_shares(odds.curve(bucket)) };
        let current = &parts[Bucket::Current];
        let collected: f64 = current.iter().sum();
        let moment: f64 = current.iter().enumerate().map(|(part, share)| part as f64 * share).sum();
        Timing { parts, mean_part: if collected > 0.0 { moment / collected } else { 0.0 } }
    }

    /// `(days after the first part, share)` for an invoice in this bucket.
    pub fn weekly(&self, bucket: Bucket) -> Vec<(i32, f64)> {
        (0..).step_by(7).zip(self.parts[bucket]).collect()
    }

    /// `(days after the invoice date, share)`, in order.
    pub fn spread(&self, lag: Lag) -> Vec<(i32, f64)> {
        let (start, step) = match lag {
            Lag::On(day) => return vec![(day, 1.0)],
            Lag::From(day) => (f64::from(day), 7.0),
            Lag::Around(day) => {
                // A quick payer's parts are closer together, or the first would precede the invoice.
                let step = (f64::from(day) / self.mean_part).min(7.0);
                (f64::from(day) - step * self.mean_part, step)
            }
        };
        let parts = self.parts[Bucket::Current].iter().enumerate();
        parts.map(|(part, &share)| ((start + step * part as f64).round() as i32, share)).collect()
    }
}

/// Each stated share is reached in equal weekly parts from the one before.
fn weekly_shares(curve: &CollectionCurve) -> [f64; WEEKS] {
    let mut parts = [0.0; WEEKS];
    let mut from = 0;
    let mut before = 0.0;
    for (to, share) in CollectionCurve::WEEKS.into_iter().zip(curve.shares()) {
        parts[from..to].fill((share.to_f64() - before) / (to - from) as f64);
        (from, before) = (to, share.to_f64());
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_habit_is_the_mean_of_its_spread() {
        let timing = Timing::new(&CollectionOdds::default());
        for day in [0, 1, 5, 30, 75] {
            let spread = timing.spread(Lag::Around(day));
            let collected: f64 = spread.iter().map(|(_, share)| share).sum();
            let mean = spread.iter().map(|&(days, share)| f64::from(days) * share).sum::<f64>() / collected;
            assert!((mean - f64::from(day)).abs() <= 0.5, "{day}: {mean}");
            assert!(spread[0].0 >= 0);
        }
    }
}
