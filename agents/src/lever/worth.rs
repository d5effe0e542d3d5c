//! What a lever is worth in its first year.

use rust_decimal::Decimal;
use wco_forecast::{Price, YEAR_DAYS};
use wco_ledger::{Action, Date, Money, OnOrder, words};

use super::Lever;
use crate::analysis::Analysis;

impl Lever {
    /// At its own price, and from its own start.
    pub fn value(&self) -> Money {
        self.value_at(&self.price, 0)
    }

    /// Yearly profit and notional savings for the part of the year that it is in force, plus one-off profit, the cost of capital on cash
    /// that it holds for a while, and what it guards or strains, less effort. Dead stock was worth no more unsold, so the loss
    /// on it does not count.
    pub(crate) fn value_at(&self, price: &Price, further_delay: i32) -> Money {
        let in_force = Decimal::from((YEAR_DAYS - self.form.days_waited() - further_delay).max(0))
            / Decimal::from(YEAR_DAYS);
        let yearly = self.currency.round((price.yearly() + self.guarded) * in_force);
        yearly + price.one_off_profit + price.inventory_loss + price.timing_value
            - self.goodwill
            - self.effort
    }

    /// All that it gives up in a year.
    pub fn cost(&self) -> Money {
        let Price { annual_discounts, lost_margin, conceded, inventory_loss, .. } = self.price;
        (-annual_discounts).max(Money::ZERO)
            + lost_margin
            + conceded
            + inventory_loss
            + self.goodwill
            + self.effort
    }

    /// It moves single payments, and leaves nothing changed once they are made.
    pub(crate) fn is_timing(&self) -> bool {
        let is_deferral = |action: &Action| {
            matches!(
                action,
                Action::Orders { effect: OnOrder::Defer { .. }, .. } | Action::MovePayment { .. }
            )
        };
        self.edits.iter().all(|edit| edit.bill().is_some() || is_deferral(&edit.action))
    }

    /// The day from which its cash is released. One that releases none is complete when its work is done.
    pub fn complete(&self) -> Date {
        let deadline = self.deadline.filter(|_| self.price.cash_released.is_zero());
        deadline.unwrap_or(self.price.complete).max(self.start)
    }

    /// Its change to the cycle on that day, or else once it is complete.
    pub(crate) fn days_by(&self, date: Option<Date>) -> Option<f64> {
        Some(words::round(date.map_or(self.price.ccc_days, |date| self.price.ccc_days_by(date))?, 1))
    }

    /// Points for each party or item that it touches.
    pub(crate) fn disruption(&self) -> usize {
        self.kind.disruption.points() as usize * self.subjects
    }

    pub(super) fn effort_of(analysis: &Analysis, subjects: usize) -> Money {
        analysis.currency().round(analysis.books().settings.roadmap.effort_cost * Decimal::from(subjects))
    }
}
