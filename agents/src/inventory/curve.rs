//! What each service level costs in stock.

use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, Stock};
use wco_report::ServicePoint;

use super::policy::Multipliers;
use super::position::Position;
use super::replay::Lesson;

const LEVELS: [f64; 7] = [0.8, 0.85, 0.9, 0.95, 0.97, 0.98, 0.99];

/// The lowest level first. Only the multipliers change along it. Empty if no item in use has a reorder point.
pub(super) fn of(
    books: &Books,
    stock: &Stock,
    positions: &[Position],
    lesson: Option<&Lesson>,
) -> Vec<ServicePoint> {
    let setting = books.settings.service_level.to_f64();
    let mut levels: Vec<_> = LEVELS.into_iter().filter(|level| (level - setting).abs() > 1e-9).collect();
    levels.insert(levels.partition_point(|&level| level < setting), setting);
    let multipliers: Vec<_> = levels.iter().map(|&level| Multipliers::at(level, lesson)).collect();

    let mut safety = vec![0.0; levels.len()];
    let mut half_orders = None;
    for (item, position) in stock.items.iter().zip(positions) {
        let Some(order) = position.policy.and(position.order_quantity) else { continue };
        let unit_cost = item.unit_cost.to_f64().unwrap_or_default();
        *half_orders.get_or_insert(0.0) += order / 2.0 * unit_cost;
        for (total, multipliers) in safety.iter_mut().zip(&multipliers) {
            *total +=
                position.outlook.policy(item, multipliers).map_or(0.0, |it| it.safety_stock * unit_cost);
        }
    }
    let point = |(service_level, safety): (f64, f64)| {
        Some(ServicePoint {
            service_level,
            is_setting: service_level == setting,
            safety_stock: books.currency().round_f64(safety),
            average_stock: books.currency().round_f64(safety + half_orders?),
        })
    };
    levels.into_iter().zip(safety).filter_map(point).collect()
}
