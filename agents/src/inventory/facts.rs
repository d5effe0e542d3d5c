//! The stock's figures, each with its method.

use wco_ledger::{Books, Fact, InventoryKind, Item, Money, RowFilter, Value, words};
use wco_report::Inventory;

use super::method::{self, Applied};
use super::position::Position;

pub(super) fn totals(books: &Books, section: &Inventory) -> Vec<Fact> {
    let figures = [
        ("value", "Stock at cost", section.value, "Each item's quantity × its unit cost, rounded"),
        (
            "excess",
            "Excess stock",
            section.excess,
            "What each item that still moves holds above its reorder point plus one order, at cost",
        ),
        (
            "slow",
            "Slow stock",
            section.slow,
            "The whole value of items in excess that have over six months' cover",
        ),
        (
            "dead",
            "Dead stock",
            section.dead,
            "The value of items that the usage or the stock list shows to have no demand",
        ),
        (
            "short",
            "Stock short of reorder points",
            section.short,
            "What each item lacks of its reorder point after what is on order, at cost",
        ),
    ];
    let fact = |(name, label, amount, method): (&str, &str, Option<Money>, &str)| {
        let fact = Fact::new(format!("inventory.{name}"), label, Value::Money(amount?), method);
        Some(fact.from_rows(RowFilter::Stock { measure: name.to_owned() }))
    };
    let carrying = section.carrying_cost.map(|cost| {
        let method = format!(
            "Stock × the carrying cost rate of {}",
            words::percent(books.settings.carrying_cost_rate.to_f64())
        );
        Fact::new("inventory.carrying_cost", "Carrying cost a year", Value::Money(cost), method)
            .from_facts(["inventory.value"])
    });
    let days = section.kinds.iter().filter_map(|it| {
        let kind = it.kind?;
        let label = format!("{}: days of inventory", InventoryKind::label(it.kind));
        let method = "Its value ÷ monthly cost of goods sold × 30";
        let fact = Fact::new(format!("inventory.{}.dio", kind.key()), label, Value::Days(it.dio?), method);
        Some(fact.from_facts(["monthly.cogs"]))
    });
    figures.into_iter().filter_map(fact).chain(carrying).chain(days).collect()
}

pub(super) fn of_item(
    books: &Books,
    item: &Item,
    position: &Position,
    applied: Option<Applied>,
) -> Vec<Fact> {
    let demand = position.demand();
    let policy = position.policy;
    let applied = applied.filter(|_| position.outlook.is_learnt);
    let (mean, spread) = method::of_demand(demand, applied);
    let safety = method::of_safety_stock(books, demand, applied);
    let order = method::of_order_quantity(books);
    let units = |quantity: Option<f64>| quantity.map(Value::quantity);
    let figures = [
        ("on_hand", "on hand", units(Some(position.on_hand)), "From the stock list"),
        ("value", "value", Some(Value::Money(position.value)), "Quantity × unit cost"),
        ("monthly_demand", "monthly demand", units(demand.map(|it| it.monthly)), &mean),
        ("monthly_demand_sd", "its standard deviation", units(demand.and_then(|it| it.sd)), &spread),
        (
            "season",
            "coming lead time over a usual one",
            Some(position.outlook.season).filter(|&it| it != 1.0).map(Value::ratio),
            "From the seasons and trend in its own usage and the whole list's. Demand and safety stock are multiplied by it",
        ),
        (
            "on_order",
            "on order",
            units(Some(position.on_order).filter(|&it| it > 0.0)),
            "Open orders that name it ÷ unit cost, and a share of its supplier's that name no item",
        ),
        ("lead_time", "lead time", item.lead_time_days.map(Value::days), "From the stock list"),
        ("safety_stock", "safety stock", units(policy.map(|it| it.safety_stock)), &safety),
        (
            "reorder_point",
            "reorder point",
            units(policy.map(|it| it.reorder_point)),
            "Monthly demand × lead days ÷ 30, plus safety stock, rounded up",
        ),
        ("order_quantity", "order quantity", units(position.order_quantity), &order),
        (
            "cover",
            "cover",
            position.months_of_cover().map(|months| Value::days(months * 30.0)),
            "On hand ÷ monthly demand × 30",
        ),
        (
            "excess",
            "excess",
            position.policy.map(|_| Value::Money(position.excess)),
            "(On hand − the highest reorder point of the next six months − order quantity) × unit cost. A dead item is counted apart",
        ),
    ];
    let fact = |(id, label, value, method): (&str, &str, Option<Value>, &str)| {
        Some(Fact::new(id, label, value?, method).from_rows(RowFilter::Item { sku: item.sku.to_string() }))
    };
    figures.into_iter().filter_map(fact).collect()
}
