//! The inventory agent: how much of each item is needed, and what is held beyond that or short of it.

mod backtest;
mod classes;
mod curve;
mod demand;
mod facts;
mod findings;
mod history;
mod kinds;
mod method;
mod multiplier;
mod orders;
mod periods;
mod policy;
mod position;
mod replay;
mod seasons;
mod series;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use wco_ledger::{Books, Fact, Finding, Id, Item, ItemId, Money, words};
use wco_report::{AbcClass, Inventory, KindTotal, StockItem, StockStatus};

pub use backtest::backtest;

use history::History;
use method::Applied;
pub(crate) use periods::MONTH_DAYS;
use policy::{Multipliers, Ordering, Outlook};
pub(crate) use position::{Position, cost};
use series::Pattern;

#[derive(Clone, Debug, Default)]
pub struct Study {
    pub(crate) section: Inventory,
    /// The most money out of place first.
    pub(crate) ranked: Vec<ItemId>,
    pub(crate) facts: Vec<Fact>,
    pub(crate) findings: Vec<Finding>,
    /// In the order of the items' ids.
    pub(crate) positions: Vec<Position>,
    applied: Option<Applied>,
    /// The list looks wrong, so no cash is counted on it.
    pub(crate) looks_wrong: bool,
}

#[tracing::instrument(name = "inventory.analyse", skip_all)]
pub fn analyse(books: &Books) -> Study {
    let Some(stock) = &books.stock else { return Study::default() };
    let history = History::of(stock);
    let service_level = books.settings.service_level.to_f64();
    let known = history.on(books.as_of);
    let lesson = replay::lesson(stock, known, service_level);
    let multipliers = Multipliers::at(service_level, lesson.as_ref());
    let ordering = Ordering::of(&books.settings);
    let applied = lesson.as_ref().map(|lesson| Applied::of(lesson, service_level));
    let coverage = kinds::Coverage::of(stock, known);
    let position = |(at, item)| {
        let outlook = Outlook::of(item, at, known, lesson.as_ref());
        let outlook = coverage.on_evidence(outlook, item, !known.rows(at).is_empty());
        Position::of(item, outlook, &multipliers, ordering, books.currency())
    };
    let mut positions: Vec<_> = stock.items.par_iter().enumerate().map(position).collect();
    orders::count(books, stock, &mut positions);
    let classes = classes::abc(stock, &positions, books.currency());
    let items: Vec<_> = stock
        .items
        .par_iter()
        .zip(&positions)
        .zip(classes)
        .map(|((item, it), class)| record(item, it, class))
        .collect();

    let value: Money = positions.iter().map(|position| position.value).sum();
    let knows_demand = positions.iter().any(|position| position.demand().is_some());
    let knows_need = positions.iter().any(|position| position.status != StockStatus::Unknown);
    let total =
        |is_known: bool, amount: fn(&Position) -> Money| is_known.then(|| positions.iter().map(amount).sum());
    let section = Inventory {
        value: Some(value),
        carrying_cost: Some(books.currency().round(value * books.settings.carrying_cost_rate)),
        excess: total(knows_need, |it| it.excess),
        slow: total(knows_need, |it| it.value_if(StockStatus::Slow)),
        dead: total(knows_demand, |it| it.value_if(StockStatus::Dead)),
        short: total(knows_need, |it| it.shortage),
        kinds: kinds::totals(books, stock, &positions),
        classes: classes::abc_totals(&items),
        demand_classes: classes::xyz_totals(&items),
        method: method::of_section(books, &positions, applied),
        service_curve: curve::of(books, stock, &positions, lesson.as_ref()),
        items: items.into(),
    };
    let mut ranked: Vec<_> = (0..positions.len()).map(ItemId::at).collect();
    ranked.sort_by_cached_key(|item| {
        let position = &positions[item.index()];
        (-(position.excess + position.shortage + position.value_if(StockStatus::Dead)), -position.value)
    });
    let implausible = findings::about_the_whole(books, stock, &positions);
    Study {
        looks_wrong: implausible.is_some(),
        findings: implausible
            .into_iter()
            .chain(findings::gaps(books, stock, known, &positions, &coverage))
            .collect(),
        facts: facts::totals(books, &section),
        section,
        ranked,
        positions,
        applied,
    }
}

fn record(item: &Item, position: &Position, class: Option<AbcClass>) -> StockItem {
    StockItem {
        sku: item.sku.to_string(),
        description: item.description.to_string(),
        kind: item.kind,
        class,
        status: position.status,
        on_hand: position.on_hand,
        on_order: Some(words::round(position.on_order, 2)).filter(|&units| units > 0.0),
        value: position.value,
        monthly_demand: position.demand().map(|demand| words::round(demand.monthly, 2)),
        safety_stock: position.policy.map(|policy| policy.safety_stock as u64),
        reorder_point: position.policy.map(|policy| policy.reorder_point as u64),
        order_quantity: position.order_quantity.map(|units| units as u64),
        xyz: position.demand().and_then(classes::xyz),
        intermittent: position
            .outlook
            .pattern
            .filter(|_| position.order_quantity.is_some())
            .map(|it| it != Pattern::Regular),
        excess: position.policy.map(|_| position.excess),
        shortage: position.policy.map(|_| position.shortage),
    }
}

impl Study {
    /// Empty without a stock list.
    pub fn kinds(&self) -> &[KindTotal] {
        &self.section.kinds
    }

    /// How much more safety stock is needed than `before`, at cost. Excess meets a rise first, and is not
    /// bought anyway, so a fall saves nothing on it.
    pub(crate) fn restock_since(&self, before: &Study, books: &Books) -> Money {
        let more = |((item, now), then): ((&Item, &Position), &Position)| {
            let units = now.policy?.safety_stock - then.policy?.safety_stock;
            let spare = then.excess_units;
            Some(cost(
                item,
                (units - spare).max(0.0) + if spare > 0.0 { 0.0 } else { units.min(0.0) },
                books.currency(),
            ))
        };
        books
            .stock
            .iter()
            .flat_map(|stock| &stock.items)
            .zip(&self.positions)
            .zip(&before.positions)
            .filter_map(more)
            .sum()
    }

    /// Ids and labels are relative to the item.
    pub(crate) fn item_facts(&self, books: &Books, item: ItemId) -> Vec<Fact> {
        let stock = books.stock.iter();
        stock
            .flat_map(|stock| {
                facts::of_item(books, stock.item(item), &self.positions[item.index()], self.applied)
            })
            .collect()
    }
}
