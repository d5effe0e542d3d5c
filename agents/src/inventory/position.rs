//! One item's stock against what it needs. Quantities are in the item's own unit.

use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use wco_ledger::{Currency, Item, Money};
use wco_report::StockStatus;

use super::demand::Demand;
use super::policy::{Multipliers, Ordering, Outlook, Policy};

pub(super) const SLOW_MONTHS: f64 = 6.0;

#[derive(Clone, Debug)]
pub(crate) struct Position {
    pub on_hand: f64,
    pub value: Money,
    pub outlook: Outlook,
    pub policy: Option<Policy>,
    /// The same in the busiest of the next six months. Stock that is built for it is no excess.
    pub peak_policy: Option<Policy>,
    pub order_quantity: Option<f64>,
    /// With its share of its supplier's orders that name no item.
    pub on_order: f64,
    pub status: StockStatus,
    /// Above the reorder point plus one order; none on a dead item, which is counted apart.
    pub excess_units: f64,
    pub excess: Money,
    /// What it costs to come up to the reorder point, after what is on order.
    pub shortage: Money,
}

impl Position {
    pub(super) fn of(
        item: &Item,
        outlook: Outlook,
        multipliers: &Multipliers,
        ordering: Ordering,
        currency: Currency,
    ) -> Position {
        let on_hand = item.on_hand.to_f64().unwrap_or_default();
        let demand = outlook.demand;
        let policy = outlook.policy(item, multipliers);
        let peak_policy = outlook.policy_in(outlook.peak, item, multipliers);
        let order_quantity = demand.and_then(|demand| ordering.quantity(item, demand));
        let mut excess_units = 0.0;
        let mut short_units = 0.0;
        let status = match (demand, policy) {
            (Some(demand), _) if demand.monthly == 0.0 => {
                if on_hand > 0.0 {
                    StockStatus::Dead
                } else {
                    StockStatus::Healthy
                }
            }
            (Some(demand), Some(policy)) => {
                let one_order = order_quantity.unwrap_or(0.0);
                let is_slow = on_hand > SLOW_MONTHS * demand.monthly;
                // A new item's first weeks do not show how much of its launch stock it needs.
                if is_slow || !demand.is_new {
                    let needed = peak_policy.unwrap_or(policy).reorder_point;
                    excess_units = (on_hand - needed - one_order).floor().max(0.0);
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
        Position {
            on_hand,
            value,
            outlook,
            policy,
            peak_policy,
            order_quantity,
            on_order: 0.0,
            status,
            excess_units,
            excess,
            shortage,
        }
    }

    pub(super) fn expect_delivery(&mut self, units: f64, item: &Item, currency: Currency) {
        self.on_order += units;
        if let Some(policy) = self.policy.filter(|_| self.status == StockStatus::Short) {
            let lacking = (policy.reorder_point - self.on_hand - self.on_order).max(0.0);
            self.shortage = cost(item, lacking, currency);
            if self.shortage.is_zero() {
                self.status = StockStatus::Healthy;
            }
        }
    }

    /// In a usual month. Zero if it is not known.
    pub fn monthly(&self) -> f64 {
        self.demand().map_or(0.0, |demand| demand.monthly)
    }

    pub fn demand(&self) -> Option<Demand> {
        self.outlook.demand
    }

    pub fn value_if(&self, status: StockStatus) -> Money {
        if self.status == status { self.value } else { Money::ZERO }
    }

    pub fn months_of_cover(&self) -> Option<f64> {
        self.demand().filter(|demand| demand.monthly > 0.0).map(|demand| self.on_hand / demand.monthly)
    }
}

/// Held to the limit on amounts, since demand and cost are each within theirs but their product may not be.
pub(crate) fn cost(item: &Item, units: f64, currency: Currency) -> Money {
    let limit = Decimal::from(Money::LIMIT);
    // Most quantities are whole, and a float is slow to turn into a decimal.
    let units = if units.fract() == 0.0 && units.abs() < 1e15 {
        Some(Decimal::from(units as i64))
    } else {
        Decimal::from_f64(units)
    };
    let exact = units.and_then(|units| units.checked_mul(item.unit_cost));
    currency.round(exact.unwrap_or(limit).clamp(-limit, limit))
}
