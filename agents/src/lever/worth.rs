//! What a lever is worth in its first year, and how its cash and days build up.

use rust_decimal::Decimal;
use wco_forecast::{DAYS, Horizon, Price, YEAR_DAYS};
use wco_ledger::{Change, Date, Money};

use super::Lever;
use crate::Analysis;

impl Lever {
    /// At its own price, and from its own start.
    pub fn value(&self) -> Money {
        self.value_at(&self.price, 0)
    }

    /// Yearly profit for the part of the year that it is in force, plus one-off profit, interest on payments
    /// that move, and what it guards or strains, less effort. Dead stock was worth no more unsold, so the loss
    /// on it does not count.
    pub(crate) fn value_at(&self, price: &Price, further_delay: i32) -> Money {
        let in_force = Decimal::from((YEAR_DAYS - self.form.days_waited() - further_delay).max(0))
            / Decimal::from(YEAR_DAYS);
        let yearly = self.currency.round((price.annual_profit + self.guarded) * in_force);
        yearly + price.one_off_profit + price.stock_loss + price.interest - self.goodwill - self.effort
    }

    /// All that it gives up in a year.
    pub fn cost(&self) -> Money {
        let Price { annual_discounts, lost_margin, conceded, stock_loss, .. } = self.price;
        (-annual_discounts).max(Money::ZERO)
            + lost_margin
            + conceded
            + stock_loss
            + self.goodwill
            + self.effort
    }

    /// It moves single payments, and leaves nothing changed once they are made.
    pub(crate) fn is_timing(&self) -> bool {
        self.changes.iter().all(|it| matches!(it, Change::PayBill { .. } | Change::DeferOrders { .. }))
    }

    /// The most that it changes cash by, either way.
    pub(crate) fn cash_moved(&self) -> Money {
        let by_day = self.price.daily.balances(Money::ZERO).into_iter();
        by_day.chain([self.price.cash_released]).map(Money::abs).max().unwrap_or_default()
    }

    /// Within the forecast, the sum of its flows. From there, a straight line to its whole cash on the day that it
    /// is complete, with discounts and lost margin running on.
    pub(crate) fn cash_by(&self, horizon: &Horizon, date: Date) -> Money {
        let (price, last) = (&self.price, horizon.last());
        if date <= last {
            return price.daily.0.into_iter().take((date - horizon.as_of).max(0) as usize).sum();
        }
        let settled_on = |date: Date| {
            let years = Decimal::from((date - self.start).max(0)) / Decimal::from(YEAR_DAYS);
            let savings = price.one_off_profit + price.conceded + price.stock_loss;
            price.cash_released
                + savings
                + self.currency.round((price.annual_discounts - price.lost_margin) * years)
        };
        // What chasing keeps released is not in the forecast's flows, so it builds too and does not jump.
        let complete = self.complete.max(last + DAYS as i32);
        if date >= complete {
            return settled_on(date);
        }
        let (so_far, part) =
            (price.daily.total(), Decimal::from(date - last) / Decimal::from(complete - last));
        so_far + self.currency.round((settled_on(complete) - so_far) * part)
    }

    /// Its change to the cycle, which builds evenly from its start until it is complete.
    pub(crate) fn days_by(&self, date: Option<Date>) -> Option<f64> {
        let part = date.filter(|&date| date < self.complete).map_or(1.0, |date| {
            f64::from((date - self.start).max(0)) / f64::from((self.complete - self.start).max(1))
        });
        Some(wco_ledger::words::round(self.price.ccc_days? * part, 1))
    }

    /// Points for each party or item that it touches.
    pub(crate) fn disruption(&self) -> usize {
        self.kind.disruption.points() as usize * self.subjects
    }

    pub(super) fn effort_of(analysis: &Analysis, subjects: usize) -> Money {
        analysis.currency().round(analysis.books().settings.roadmap.effort_cost * Decimal::from(subjects))
    }
}
