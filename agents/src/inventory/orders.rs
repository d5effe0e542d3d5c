//! What is on order for each item.

use foldhash::HashMap;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, Item, Side, Stock};

use super::position::Position;

/// One supplier's orders that name no item, with what its items lack and use in a month. All are at cost.
#[derive(Default)]
struct Pool {
    ordered: f64,
    lacking: f64,
    used: f64,
}

/// An order that names no item meets what its supplier's items lack first, and the rest is split by their use.
pub(super) fn count(books: &Books, stock: &Stock, positions: &mut [Position]) {
    let mut by_item = HashMap::<&str, f64>::default();
    let mut pools = HashMap::<_, Pool>::default();
    for order in books.all_orders().filter(|order| order.side == Side::Payable && order.open.is_positive()) {
        match (&order.sku, stock.suppliers.find(&order.party)) {
            (Some(sku), _) => *by_item.entry(sku).or_default() += order.open.to_f64(),
            (None, Some(supplier)) => pools.entry(supplier).or_default().ordered += order.open.to_f64(),
            (None, None) => {}
        }
    }
    let price = |item: &Item| item.unit_cost.to_f64().unwrap_or_default();
    let deliver = |position: &mut Position, item: &Item, value: f64| {
        let units = Some(value / price(item)).filter(|units| units.is_finite() && *units > 0.0);
        units.into_iter().for_each(|units| position.expect_delivery(units, item, books.currency()));
    };
    for (item, position) in stock.items.iter().zip(&mut *positions) {
        if let Some(&value) = by_item.get(item.sku.as_str()) {
            deliver(position, item, value);
        }
        if let Some(pool) = item.supplier.and_then(|it| pools.get_mut(&it)) {
            pool.lacking += position.shortage.to_f64();
            pool.used += position.monthly() * price(item);
        }
    }
    for (item, position) in stock.items.iter().zip(positions) {
        let Some(pool) = item.supplier.and_then(|it| pools.get(&it)) else { continue };
        let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let for_lack = pool.ordered.min(pool.lacking);
        let by_use = (pool.ordered - for_lack) * share(position.monthly() * price(item), pool.used);
        deliver(position, item, for_lack * share(position.shortage.to_f64(), pool.lacking) + by_use);
    }
}
