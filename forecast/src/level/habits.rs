//! The ways in which a party may pay: so many days late, give or take, with a few documents that are slow.

use std::sync::LazyLock;

use statrs::distribution::{ContinuousCDF, Normal};

/// Days past due, from the first on which anything is paid.
pub const EARLIEST: i32 = -45;
pub const DAYS: usize = 285;
const MEANS: [i32; 30] = [
    -20, -14, -10, -7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17, 20, 24, 28, 33, 39, 46,
    55, 70,
];
const DEVIATIONS: [f64; 3] = [0.3, 3.0, 7.0];
/// The shares of documents that may be slow, whatever the party's habit.
pub const SLOW_SHARES: [f64; 5] = [0.0005, 0.01, 0.03, 0.08, 0.2];
/// A slow document waits this many days on average, however long it has waited.
pub const SLOW_DAYS: f64 = 60.0;

pub struct Habit {
    pub mean: i32,
    pub deviation: f64,
    /// The share that is still open at the close of each day past due.
    open: Vec<f64>,
}

pub static HABITS: LazyLock<Vec<Habit>> = LazyLock::new(|| {
    let habit = |mean: i32, deviation: f64| {
        let open = |late: i32| Normal::standard().sf((f64::from(late - mean) + 0.5) / deviation);
        Habit { mean, deviation, open: (EARLIEST..).take(DAYS).map(open).collect() }
    };
    MEANS.into_iter().flat_map(|mean| DEVIATIONS.map(|deviation| habit(mean, deviation))).collect()
});

impl Habit {
    /// At the close of so many days past due.
    pub fn open(&self, late: i32) -> f64 {
        usize::try_from(late - EARLIEST).map_or(1.0, |at| self.open.get(at).copied().unwrap_or_default())
    }
}

/// The same of a slow document.
pub fn slow_open(late: i32) -> f64 {
    (-f64::from(late.max(0)) / SLOW_DAYS).exp()
}

/// One party's chances, as the share that is open at the close of each day past due.
#[derive(Clone, Debug)]
pub struct Curve(Vec<f64>);

impl Curve {
    /// `weights` are for each of [`HABITS`], and need not add up to one.
    pub fn of(weights: &[f64], slow: f64) -> Curve {
        let total: f64 = weights.iter().sum();
        let mut open: Vec<_> = (EARLIEST..).take(DAYS).map(|late| slow * slow_open(late)).collect();
        for (habit, weight) in HABITS.iter().zip(weights).filter(|(_, weight)| **weight > 1e-6 * total) {
            open.iter_mut()
                .zip(&habit.open)
                .for_each(|(sum, own)| *sum += (1.0 - slow) * weight / total * own);
        }
        Curve(open)
    }

    pub fn open(&self, late: i32) -> f64 {
        usize::try_from(late - EARLIEST).map_or(1.0, |at| self.0.get(at).copied().unwrap_or_default())
    }

    /// The chance of payment on each day past due, given that it was open after `late`. They leave out the few
    /// that are slower than the curve is long.
    pub fn after(&self, late: i32) -> impl Iterator<Item = (i32, f64)> {
        let open = self.open(late);
        let days = (late + 1).max(EARLIEST)..EARLIEST + DAYS as i32;
        days.map(move |day| (day, (self.open(day - 1) - self.open(day)) / open)).filter(|it| it.1 > 1e-6)
    }

    /// The day past due by which half is paid.
    pub fn middle(&self) -> i32 {
        EARLIEST + self.0.partition_point(|&open| open > 0.5) as i32
    }
}
