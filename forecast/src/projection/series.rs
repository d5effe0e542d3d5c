//! Money by day, for as long as there is any.

use std::ops::Add;

use wco_ledger::{Books, Money, Side};

use crate::future::Estimate;
use crate::{Daily, Flow, Horizon};

/// From the first day after the books' date. Every day past its end is zero.
#[derive(Clone, Debug, Default)]
pub(crate) struct Series(Vec<Money>);

impl Series {
    pub fn from_totals(to_date: impl Iterator<Item = Money>) -> Series {
        let mut before = Money::ZERO;
        Series(to_date.map(|total| total - std::mem::replace(&mut before, total)).collect())
    }

    /// Its cash in the first `days`. The running total is rounded, so that the days add up to the rounded whole.
    pub fn of_estimate(estimate: &Estimate, side: Side, books: &Books, days: usize) -> Series {
        Series::from_totals(estimate.cash().to_date(books.currency()).take(days).map(|paid| side.cash(paid)))
    }

    pub fn days(&self) -> usize {
        self.0.len()
    }

    pub fn on(&self, day: usize) -> Money {
        self.0.get(day).copied().unwrap_or_default()
    }

    pub fn total(&self) -> Money {
        self.0.iter().copied().sum()
    }

    /// The total up to each day, for ever.
    pub fn to_date(&self) -> impl Iterator<Item = Money> {
        let mut total = Money::ZERO;
        (0..).map(move |day| {
            total += self.on(day);
            total
        })
    }

    pub fn daily(&self) -> Daily {
        Daily(std::array::from_fn(|day| self.on(day)))
    }

    pub fn add_flows<'a>(&mut self, horizon: &Horizon, flows: impl IntoIterator<Item = &'a Flow>) {
        flows.into_iter().for_each(|flow| *self.entry(horizon.offset(flow.date)) += flow.amount);
    }

    pub fn replace(&mut self, horizon: &Horizon, old: &[Flow], new: &[Flow]) {
        old.iter().for_each(|flow| *self.entry(horizon.offset(flow.date)) -= flow.amount);
        self.add_flows(horizon, new);
    }

    fn entry(&mut self, day: usize) -> &mut Money {
        if day >= self.0.len() {
            self.0.resize(day + 1, Money::ZERO);
        }
        &mut self.0[day]
    }
}

impl Add<&Series> for Series {
    type Output = Series;
    fn add(mut self, other: &Series) -> Series {
        other.0.iter().enumerate().rev().for_each(|(day, &amount)| *self.entry(day) += amount);
        self
    }
}
