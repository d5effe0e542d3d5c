//! Seeded chance, and uneven shares.

use std::ops::RangeInclusive;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SEED: u64 = 20_260_930;

/// Each part of the books has its own run of numbers, so that a change to one leaves the others alone.
#[derive(Clone, Copy)]
pub enum Part {
    Names,
    Customers,
    Suppliers,
    Bills,
    Stock,
    Troubled,
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(part: Part) -> Dice {
        let offset = match part {
            Part::Names => 0,
            Part::Customers => 1,
            Part::Suppliers => 2,
            Part::Bills => 3,
            Part::Stock => 4,
            Part::Troubled => 5,
        };
        Dice(ChaCha8Rng::seed_from_u64(SEED + offset))
    }

    pub fn roll(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.0.random_range(range)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// A factor within `spread` of one, and most often near it.
    pub fn wobble(&mut self, spread: f64) -> f64 {
        1.0 + spread * (self.between(0.0, 1.0) - self.between(0.0, 1.0))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        let nth = self.roll(1..=choices.len() as i32) as usize;
        choices[nth - 1]
    }

    /// Removes one of `choices` and gives it.
    pub fn draw<T>(&mut self, choices: &mut Vec<T>) -> T {
        choices.swap_remove(self.roll(1..=choices.len() as i32) as usize - 1)
    }
}

/// `total` in falling parts, each in proportion to (rank + 4)^−1.25. Of 320 parts, the largest is a
/// tenth or so and the top fifth about three quarters.
pub fn pareto(total: f64, count: usize) -> Vec<f64> {
    let weight = |rank: f64| 1.0 / (rank * rank.sqrt().sqrt());
    split(total, (0..count).map(|rank| weight(rank as f64 + 4.0)).collect())
}

/// `total` in proportion to `weights`.
pub fn split(total: f64, weights: Vec<f64>) -> Vec<f64> {
    let sum: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| total * weight / sum).collect()
}
