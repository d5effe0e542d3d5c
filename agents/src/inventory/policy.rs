//! When to reorder each item, and how much. Quantities are in the item's own unit.

use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Item, Settings};

use super::demand::Demand;
use super::history::Known;
use super::multiplier;
use super::periods::MONTH_DAYS;
use super::replay::Lesson;
use super::series::{Pattern, Series};

/// Rounded up to whole units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Policy {
    pub safety_stock: f64,
    pub reorder_point: f64,
}

impl Policy {
    /// Safety stock = multiplier × monthly sd × √(lead days ÷ 30). Reorder point = mean demand over the lead
    /// time, plus that.
    pub fn of(item: &Item, demand: Demand, multiplier: f64) -> Option<Policy> {
        let lead_months = f64::from(item.lead_time_days?) / f64::from(MONTH_DAYS);
        let sd = demand.sd.or((demand.monthly == 0.0).then_some(0.0))?;
        let safety = multiplier * sd * lead_months.sqrt();
        Some(Policy {
            safety_stock: whole(safety),
            reorder_point: whole(demand.monthly * lead_months + safety),
        })
    }
}

/// What is expected of one item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    pub demand: Option<Demand>,
    pub pattern: Option<Pattern>,
    /// It follows the lesson, and not the textbook formula.
    pub is_learnt: bool,
    /// Demand in the coming lead time over a usual one's, and the same in the busiest of the next six months.
    pub season: f64,
    pub peak: f64,
}

const PEAK_MONTHS: i32 = 6;

impl Outlook {
    /// `at` is the item's place in the list.
    pub(super) fn of(item: &Item, at: usize, known: Known, lesson: Option<&Lesson>) -> Outlook {
        let plain = Demand::of(item, at, known);
        let series = plain.filter(|demand| !demand.is_new).and_then(|_| Series::of(at, known));
        let series = series.map(|it| it.with_seasons(at, known, lesson.and_then(|it| it.seasons.as_ref())));
        let pattern = series.as_ref().and_then(|series| series.pattern(series.periods()));
        let learnt = series.zip(pattern).and_then(|(series, pattern)| {
            let lesson = lesson.filter(|lesson| lesson.covers_idle || pattern != Pattern::Idle)?;
            let periods = f64::from(MONTH_DAYS) / f64::from(series.grid.days());
            let month = series.spreads(lesson.weighting).last().filter(|it| it.mean > 0.0)?.times(periods);
            let history_days = Some(series.days());
            let lead = item.lead_time_days.map_or(MONTH_DAYS, i32::from);
            let season = |months| series.season(lesson.weighting, known.as_of, months * MONTH_DAYS, lead);
            Some(Outlook {
                demand: Some(Demand { monthly: month.mean, sd: Some(month.sd), history_days, is_new: false }),
                pattern: Some(pattern),
                is_learnt: true,
                season: season(0),
                peak: (0..PEAK_MONTHS).map(season).fold(0.0, f64::max),
            })
        });
        learnt.unwrap_or(Outlook { demand: plain, pattern, is_learnt: false, season: 1.0, peak: 1.0 })
    }

    pub(super) fn policy(&self, item: &Item, multipliers: &Multipliers) -> Option<Policy> {
        self.policy_in(self.season, item, multipliers)
    }

    pub(super) fn policy_in(&self, season: f64, item: &Item, multipliers: &Multipliers) -> Option<Policy> {
        let learnt = multipliers.learnt.filter(|_| self.is_learnt);
        let usual = self.demand?;
        let demand = Demand { monthly: usual.monthly * season, sd: usual.sd.map(|it| it * season), ..usual };
        Policy::of(item, demand, learnt.unwrap_or(multipliers.textbook))
    }
}

/// For one service level.
#[derive(Clone, Debug)]
pub(super) struct Multipliers {
    pub textbook: f64,
    pub learnt: Option<f64>,
}

impl Multipliers {
    pub fn at(service_level: f64, lesson: Option<&Lesson>) -> Multipliers {
        let learnt = lesson.map(|it| it.multiplier.at(service_level));
        Multipliers { textbook: multiplier::textbook(service_level), learnt }
    }
}

/// What one order is for.
#[derive(Clone, Copy)]
pub(super) struct Ordering {
    order_cost: Option<f64>,
    carrying_cost_rate: f64,
}

impl Ordering {
    pub fn of(settings: &Settings) -> Ordering {
        Ordering {
            order_cost: settings.assumptions.order_cost.and_then(|cost| cost.to_f64()),
            carrying_cost_rate: settings.carrying_cost_rate.to_f64(),
        }
    }

    /// √(2 × yearly demand × order cost ÷ the yearly cost of carrying a unit), up to a year's demand. Without
    /// an order cost, a month's demand. Never under the minimum order; none without demand.
    pub fn quantity(self, item: &Item, demand: Demand) -> Option<f64> {
        let yearly = 12.0 * demand.monthly;
        let wanted = self.order_cost.map_or(demand.monthly, |order_cost| {
            let carrying = item.unit_cost.to_f64().unwrap_or_default() * self.carrying_cost_rate;
            if carrying > 0.0 { (2.0 * yearly * order_cost / carrying).sqrt().min(yearly) } else { yearly }
        });
        (yearly > 0.0).then(|| whole(wanted.max(item.min_order.unwrap_or(0.0))).max(1.0))
    }
}

/// Rounded up, though a float's last digit must not cost a whole unit.
pub(super) fn whole(units: f64) -> f64 {
    (units - 1e-9).ceil().max(0.0)
}
