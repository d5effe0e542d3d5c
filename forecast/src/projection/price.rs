//! A price is the difference between two projections.

use std::sync::Arc;

use enum_map::EnumMap;
use rust_decimal::dec;
use wco_ledger::{Date, Money, Share, Side};

use super::position::Position;
use super::{Projection, Series};
use crate::{Daily, RunRate, YEAR_DAYS};

/// What some edits do, on top of those before them. Every amount of cash is read from one series.
#[derive(Clone, Debug, PartialEq)]
pub struct Price {
    /// Where the cash comes to rest, apart from discounts and lost margin.
    pub cash_released: Money,
    /// The day from which the cash stays within a hundredth of that.
    pub complete: Date,
    /// What reaches the accounts: interest on that cash, and discounts taken less those given.
    pub annual_profit: Money,
    /// The rest of the cost of capital on that cash or, on inventory, of its carrying cost.
    pub notional_savings: Money,
    /// The part of that which is discounts.
    pub annual_discounts: Money,
    /// A year's margin on the sales that it drives away, which is in `annual_profit` too.
    pub lost_margin: Money,
    pub one_off_profit: Money,
    /// Credits and fees, and the loss on inventory sold under cost. Both are in `one_off_profit`.
    pub conceded: Money,
    pub inventory_loss: Money,
    /// The cost of capital on cash from open documents and orders that is held for a while but not released.
    pub timing_value: Money,
    /// None without the day's sales or cost that it needs.
    pub ccc_days: Option<f64>,
    /// How it changes each balance for good. One that shrinks is negative.
    pub owed: EnumMap<Side, Money>,
    pub inventory: Money,
    /// Its changes to the flows of the 13 weeks.
    pub daily: Daily,
    as_of: Date,
    /// For each day of a year, the cash added so far and the change in the cycle.
    by_day: Arc<[(Money, Option<f64>)]>,
}

impl Price {
    /// A year's profit and notional savings together.
    pub fn yearly(&self) -> Money {
        self.annual_profit + self.notional_savings
    }

    /// What it has added to cash by that day's close, within a year.
    pub fn cash_by(&self, date: Date) -> Money {
        self.on(date).map_or(Money::ZERO, |(cash, _)| cash)
    }

    /// Its change to the cash conversion cycle on that day, within a year.
    pub fn ccc_days_by(&self, date: Date) -> Option<f64> {
        self.on(date).map_or(Some(0.0), |(_, days)| days)
    }

    /// The most that it changes cash by, either way.
    pub fn most_moved(&self) -> Money {
        self.daily
            .balances(Money::ZERO)
            .into_iter()
            .map(Money::abs)
            .fold(self.cash_released.abs(), Money::max)
    }

    fn on(&self, date: Date) -> Option<(Money, Option<f64>)> {
        let day = usize::try_from(date - self.as_of - 1).ok()?;
        self.by_day.get(day).or(self.by_day.last()).copied()
    }
}

impl Projection {
    /// What this projection adds to `before`.
    pub fn price_over(&self, before: &Projection) -> Price {
        let books = &self.inputs.books;
        let settings = &books.settings;
        let currency = books.currency();
        let days = self.days_to_settle().max(before.days_to_settle());
        let change: Vec<_> = self
            .positions(days)
            .into_iter()
            .zip(before.positions(days))
            .map(|(now, then)| now - then)
            .collect();
        let end = change.last().copied().unwrap_or_default();
        let cash_released = end.released();

        let gained = |figure: &dyn Fn(&Projection) -> Money| figure(self) - figure(before);
        let yearly = |daily: &dyn Fn(&Projection) -> f64| {
            currency.round_f64((daily(self) - daily(before)) * f64::from(YEAR_DAYS))
        };
        let (sales, purchases) = (Side::Receivable, Side::Payable);
        let annual_discounts = yearly(&|it| {
            it.trade[purchases].estimate.discounts.thereafter - it.trade[sales].estimate.discounts.thereafter
        });
        let lost_margin = yearly(&|it| it.trade[sales].estimate.lost_margin.thereafter);
        let conceded =
            gained(&|it| it.trade[sales].documents.waived.total() + it.trade[purchases].orders.fees);
        let inventory_loss =
            gained(&|it| it.inventory_sold.cost.total() - it.inventory_sold.proceeds.total());
        // Carrying cost already includes the capital in inventory, so inventory earns that rate and not both.
        // What is sold under cost counts at what it fetches.
        let not_held = gained(&|it| it.trade[purchases].orders.cancelled) - end.inventory - inventory_loss;
        let not_owed = end.owed[purchases] - end.owed[sales];
        let saved = not_owed * settings.cost_of_capital + not_held * settings.carrying_cost_rate;
        let interest = currency.round((not_owed + not_held) * settings.interest_rate());
        let year = change.iter().take(YEAR_DAYS as usize);
        Price {
            cash_released,
            complete: self.inputs.horizon.date(days_to_rest(&change, cash_released)),
            annual_profit: interest + annual_discounts - lost_margin,
            notional_savings: currency.round(saved) - interest,
            annual_discounts,
            lost_margin,
            one_off_profit: gained(&|it| it.trade[purchases].documents.waived.total())
                - inventory_loss
                - conceded,
            conceded,
            inventory_loss,
            timing_value: crate::cost_of_capital(books, cash_days(&change, &end)),
            ccc_days: self.ccc_days(&end),
            owed: end.owed,
            inventory: end.inventory,
            daily: Series::from_totals(year.clone().map(|it| it.cash)).daily(),
            as_of: books.as_of,
            by_day: year.map(|it| (it.cash, self.ccc_days(it))).collect(),
        }
    }

    /// Receivables over a day's sales, and inventory less payables over a day's cost.
    fn ccc_days(&self, change: &Position) -> Option<f64> {
        let settings = &self.inputs.books.settings;
        let rate = self.inputs.run_rate;
        let days = |balance: Money, tax, monthly| {
            if balance.is_zero() { Some(0.0) } else { RunRate::days(balance, tax, monthly) }
        };
        Some(
            days(change.owed[Side::Receivable], settings.sales_tax_rate, rate.revenue)?
                + days(change.inventory, Share::NONE, rate.cogs)?
                - days(change.owed[Side::Payable], settings.purchase_tax_rate, rate.cogs)?,
        )
    }
}

/// One unit of the currency is allowed too, for rounding.
fn days_to_rest(change: &[Position], at: Money) -> usize {
    let allowed = (at.abs() * dec!(0.01)).max(dec!(1));
    change.iter().rposition(|it| (it.released() - at).abs().decimal() > allowed).map_or(0, |day| day + 1)
}

/// Cash times the days that it is held. What stays for good earns a yearly profit instead, so it is left out.
fn cash_days(change: &[Position], end: &Position) -> f64 {
    let mut levels = [Money::ZERO, end.released(), end.on_documents];
    levels.sort();
    let [low, _, high] = levels;
    change.iter().map(|it| (it.on_documents - it.on_documents.clamp(low, high)).to_f64()).sum()
}
