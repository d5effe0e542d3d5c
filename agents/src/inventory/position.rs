//! One item's stock against what it needs. Quantities are in the item's own unit.

use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use statrs::distribution::{ContinuousCDF, Normal};
use wco_ledger::{Currency, Item, Money, Share};
use wco_report::StockStatus;

use super::demand::{Demand, MONTH_DAYS};

pub(super) const SLOW_MONTHS: f64 = 6.0;

#[derive(Clone, Debug)]
pub(super) struct Position {
    pub on_hand: f64,
    pub value: Money,
    pub demand: Option<Demand>,
    pub policy: Option<Policy>,
    pub status: StockStatus,
    /// Above the reorder point plus one order; none on a dead item, which is counted apart.
    pub excess_units: f64,
    pub excess: Money,
    /// What it costs to come up to the reorder point.
    pub shortage: Money,
}

/// Rounded up to whole units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Policy {
    pub safety_stock: f64,
    pub reorder_point: f64,
}

/// The standard deviations of cover that a service level needs: 1.645 for 95%.
pub(super) fn service_factor(service_level: Share) -> f64 {
    Normal::standard().inverse_cdf(service_level.to_f64())
}

impl Policy {
    /// Safety stock = z × monthly sd × √(lead days ÷ 30). Reorder point = mean demand over the lead time,
    /// plus that. It takes demand to be normal, which lumpy demand is not.
    fn normal_approximation(demand: Demand, lead_days: u16, z: f64) -> Option<Policy> {
        let lead_months = f64::from(lead_days) / f64::from(MONTH_DAYS);
        let sd = demand.sd.or((demand.monthly == 0.0).then_some(0.0))?;
        let safety = z * sd * lead_months.sqrt();
        // A float's last digit must not cost a whole unit.
        let whole = |units: f64| (units - 1e-9).ceil().max(0.0);
        Some(Policy {
            safety_stock: whole(safety),
            reorder_point: whole(demand.monthly * lead_months + safety),
        })
    }
}

impl Position {
    pub fn of(item: &Item, demand: Option<Demand>, z: f64, currency: Currency) -> Position {
        let on_hand = item.on_hand.to_f64().unwrap_or_default();
        let policy = demand
            .zip(item.lead_time_days)
            .and_then(|(demand, lead)| Policy::normal_approximation(demand, lead, z));
        let (mut excess_units, mut short_units) = (0.0, 0.0);
        let status = match (demand, policy) {
            (Some(demand), _) if demand.monthly == 0.0 => {
                if on_hand > 0.0 {
                    StockStatus::Dead
                } else {
                    StockStatus::Healthy
                }
            }
            (Some(demand), Some(policy)) => {
                let one_order = item.min_order.unwrap_or(0.0).max(demand.monthly);
                let is_slow = on_hand > SLOW_MONTHS * demand.monthly;
                // A new item's first weeks do not show how much of its launch stock it needs.
                if is_slow || !demand.is_new {
                    excess_units = (on_hand - policy.reorder_point - one_order).floor().max(0.0);
                }
                short_units = (policy.reorder_point - on_hand).max(0.0);
                match (short_units > 0.0, excess_units > 0.0) {
                    (true, _) => StockStatus::Short,
                    (_, false) => StockStatus::Healthy,
                    _ if is_slow => StockStatus::Slow,
                    _ => StockStatus::Excess,
                }
            }
            _ => StockStatus::Unknown,
        };
        let value = currency.round(item.on_hand * item.unit_cost);
        let [excess, shortage] = [excess_units, short_units].map(|units| cost(item, units, currency));
        Position { on_hand, value, demand, policy, status, excess_units, excess, shortage }
    }

    pub fn value_if(&self, status: StockStatus) -> Money {
        if self.status == status { self.value } else { Money::ZERO }
    }

    pub fn months_of_cover(&self) -> Option<f64> {
        self.demand.filter(|demand| demand.monthly > 0.0).map(|demand| self.on_hand / demand.monthly)
    }
}

/// Held to the limit on amounts, since demand and cost are each within theirs but their product may not be.
pub(super) fn cost(item: &Item, units: f64, currency: Currency) -> Money {
    let limit = Decimal::from(Money::LIMIT);
    let exact = Decimal::from_f64(units).and_then(|units| units.checked_mul(item.unit_cost));
    currency.round(exact.unwrap_or(limit).clamp(-limit, limit))
}
