//! ABC classes: the few items that make most of the business, and the many that make little.

use rust_decimal::Decimal;
use rust_decimal::dec;
use wco_ledger::{Currency, Money, Stock};
use wco_report::AbcClass;

use super::demand::Demand;
use super::position::cost;

/// By yearly revenue if every item has one, else by usage at cost. An item is A while the items
/// before it hold under 80%, and B while they hold under 95%.
pub(super) fn classes(
    stock: &Stock,
    demands: &[Option<Demand>],
    currency: Currency,
) -> Vec<Option<AbcClass>> {
    let by_revenue = stock.items.iter().all(|item| item.annual_revenue.is_some());
    let weights = stock.items.iter().zip(demands).map(|(item, demand)| match by_revenue {
        true => item.annual_revenue,
        false => demand.map(|demand| cost(item, demand.monthly * 12.0, currency)),
    });
    let mut ranked: Vec<_> =
        weights.enumerate().filter_map(|(at, weight)| Some((at, weight?.max(Money::ZERO)))).collect();
    ranked.sort_by_key(|&(_, weight)| -weight);
    let total: Money = ranked.iter().map(|&(_, weight)| weight).sum();

    let mut classes = vec![None; stock.items.len()];
    let mut before = Money::ZERO;
    for (at, weight) in ranked {
        let is_under = |share: Decimal| before.decimal() < total * share;
        let limits = [(dec!(0.8), AbcClass::A), (dec!(0.95), AbcClass::B)];
        classes[at] = Some(
            limits.into_iter().find(|&(share, _)| is_under(share)).map_or(AbcClass::C, |(_, class)| class),
        );
        before += weight;
    }
    classes
}
