//! Classes of items: ABC by how much of the business they make, and XYZ by how steady their demand is.

use std::cmp::Reverse;

use rust_decimal::Decimal;
use rust_decimal::dec;
use wco_ledger::{Currency, Money, Stock};
use wco_report::{AbcClass, ClassTotal, DemandClassTotal, StockItem, XyzClass};

use super::demand::Demand;
use super::position::{Position, cost};

/// By yearly revenue if every item has one, else by usage at cost. An item is A while the items
/// before it hold under 80%, and B while they hold under 95%.
pub(super) fn abc(stock: &Stock, positions: &[Position], currency: Currency) -> Vec<Option<AbcClass>> {
    let by_revenue = stock.items.iter().all(|item| item.annual_revenue.is_some());
    let weights = stock.items.iter().zip(positions).map(|(item, position)| match by_revenue {
        true => item.annual_revenue,
        false => position.demand().map(|demand| cost(item, demand.monthly * 12.0, currency)),
    });
    let mut ranked: Vec<_> =
        weights.enumerate().filter_map(|(at, weight)| Some((at, weight?.max(Money::ZERO)))).collect();
    ranked.sort_by_key(|&(_, weight)| Reverse(weight));
    let total: Money = ranked.iter().map(|&(_, weight)| weight).sum();

    let limits = [(total * dec!(0.8), AbcClass::A), (total * dec!(0.95), AbcClass::B)];
    let mut classes = vec![None; stock.items.len()];
    let mut before = Money::ZERO;
    for (at, weight) in ranked {
        let is_under = |limit: Decimal| before.decimal() < limit;
        classes[at] = Some(
            limits.into_iter().find(|&(limit, _)| is_under(limit)).map_or(AbcClass::C, |(_, class)| class),
        );
        before += weight;
    }
    classes
}

/// By a month's standard deviation ÷ its mean: X up to a half, Y up to one.
pub(super) fn xyz(demand: Demand) -> Option<XyzClass> {
    let sd = demand.sd.filter(|_| demand.monthly > 0.0)?;
    Some(match sd / demand.monthly {
        ..=0.5 => XyzClass::X,
        ..=1.0 => XyzClass::Y,
        _ => XyzClass::Z,
    })
}

pub(super) fn abc_totals(items: &[StockItem]) -> Vec<ClassTotal> {
    let mut totals = [AbcClass::A, AbcClass::B, AbcClass::C].map(|class| ClassTotal {
        class,
        items: 0,
        value: Money::ZERO,
    });
    for item in items {
        let Some(total) = totals.iter_mut().find(|total| Some(total.class) == item.class) else { continue };
        total.items += 1;
        total.value += item.value;
    }
    totals.into_iter().filter(|total| total.items > 0).collect()
}

pub(super) fn xyz_totals(items: &[StockItem]) -> Vec<DemandClassTotal> {
    let mut totals = [XyzClass::X, XyzClass::Y, XyzClass::Z].map(|class| DemandClassTotal {
        class,
        items: 0,
        intermittent: None,
        value: Money::ZERO,
    });
    for item in items {
        let Some(total) = totals.iter_mut().find(|total| Some(total.class) == item.xyz) else { continue };
        total.items += 1;
        total.value += item.value;
        if let Some(is_intermittent) = item.intermittent {
            *total.intermittent.get_or_insert(0) += usize::from(is_intermittent);
        }
    }
    totals.into_iter().filter(|total| total.items > 0).collect()
}
