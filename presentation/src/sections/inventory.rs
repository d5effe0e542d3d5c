//! Inventory.

use std::cmp::Reverse;

use wco_ledger::{Money, words};
use wco_report::{AbcClass, Inventory, Report, ServicePoint, StockItem, StockStatus, XyzClass};

use super::lists::share;
use super::{Lists, TOP};
use crate::charts::{Bar, Fill, Scale, ServiceChart};
use crate::parts::{Block, Cell, Emphasis, Figure, Figures, Section, Table};

pub fn section(report: &Report, lists: Lists) -> Section {
    let stock = &report.inventory;
    let Some(value) = stock.value else {
        return Section::new(
            "inventory",
            "Inventory",
            [Block::Missing("The books have no inventory. Supply a valuation or a list of items.")],
        );
    };
    let money = |amount| words::money(amount, report.currency);
    let by_demand = |label, amount: Option<Money>, meaning: &str| {
        Figure::new(label, amount.map(money), "Needs demand or usage").note(meaning.to_owned())
    };
    let figures = Figures(vec![
        Figure::known("Inventory at cost", money(value))
            .fact("inventory.value")
            .note(words::count(stock.items.len(), "item")),
        Figure::new("Carrying cost", stock.carrying_cost.map(money), "Needs a carrying cost rate")
            .fact("inventory.carrying_cost")
            .note("A year".to_owned()),
        by_demand("Short", stock.short, "Under reorder points, after what is on order")
            .fact("inventory.short"),
        by_demand("Excess", stock.excess, "Above the reorder point plus one order").fact("inventory.excess"),
        by_demand("Slow", stock.slow, "Over six months’ cover; overlaps excess").fact("inventory.slow"),
        by_demand("Dead", stock.dead, "Held, with no demand").fact("inventory.dead"),
    ]);
    let chart = ServiceChart::new(&stock.service_curve, report.currency);
    let blocks = [
        Some(Block::Figures(figures)),
        kinds(stock),
        Some(classes(stock, value)),
        Some(demand_classes(stock, value)),
        chart.map(|chart| Block::ServiceCurve(Box::new(chart))),
        service_levels(stock),
        (lists == Lists::Shown).then(|| items(stock)),
    ];
    Section::new("inventory", "Inventory", blocks.into_iter().flatten())
}

fn kinds(stock: &Inventory) -> Option<Block> {
    let table = Table::of("By kind", &stock.kinds)
        .text("Kind", |it| wco_ledger::InventoryKind::label(it.kind))
        .figure("Items", |it| words::number(it.items as f64, 0))
        .figure("Value", |it| words::whole(it.value))
        .figure("Dead", |it| words::whole(it.dead))
        .figure("DIO", |it| it.dio.map(words::tenths));
    stock.kinds.iter().any(|it| it.kind.is_some()).then(|| table.block())
}

fn classes(stock: &Inventory, value: Money) -> Block {
    let scale = Scale::covering(stock.classes.iter().map(|class| class.value.to_f64()));
    Table::of("Classes", &stock.classes)
        .class("bars")
        .label("Class", |it| it.class.label())
        .bars("", |it| Some(Bar::new(scale, it.value.to_f64(), Fill::Accent)))
        .figure("Items", |it| words::number(it.items as f64, 0))
        .figure("Value", |it| words::whole(it.value))
        .figure("Share", |it| share(it.value, value).unwrap_or_default())
        .note("A items make the first 80% of revenue or usage, B the next 15% and C the rest.".to_owned())
        .block()
}

fn xyz_name(class: XyzClass) -> &'static str {
    match class {
        XyzClass::X => "X",
        XyzClass::Y => "Y",
        XyzClass::Z => "Z",
    }
}

fn demand_classes(stock: &Inventory, value: Money) -> Block {
    let classes = &stock.demand_classes;
    let scale = Scale::covering(classes.iter().map(|class| class.value.to_f64()));
    Table::of("Demand classes", classes)
        .class("bars")
        .label("Class", |it| xyz_name(it.class))
        .bars("", |it| Some(Bar::new(scale, it.value.to_f64(), Fill::Accent)))
        .figure("Intermittent", |it| it.intermittent.map_or_else(String::new, |it| words::number(it as f64, 0)))
        .figure("Items", |it| words::number(it.items as f64, 0))
        .figure("Value", |it| words::whole(it.value))
        .figure("Share", |it| share(it.value, value).unwrap_or_default())
        .note(
            "A month’s demand varies by up to half its mean for X items, up to its mean for Y, and more for Z."
                .to_owned(),
        )
        .note(classes.iter().any(|it| it.intermittent.is_some()).then(|| {
            "An intermittent item went unused in over a quarter of the last year’s months.".to_owned()
        }))
        .block()
}

fn service_levels(stock: &Inventory) -> Option<Block> {
    let setting = stock.service_curve.iter().find(|point| point.is_setting)?;
    let emphasis = |it: &ServicePoint| if it.is_setting { Emphasis::Total } else { Emphasis::None };
    let table = Table::of("Service levels", &stock.service_curve)
        .label("Service level", |it| words::percent(it.service_level))
        .figure("Safety stock", |it| words::whole(it.safety_stock))
        .figure("Average inventory", |it| words::whole(it.average_stock))
        .figure("Against the setting", |it| match it.is_setting {
            true => String::new(),
            false => words::whole(it.average_stock - setting.average_stock),
        })
        .emphasis(emphasis)
        .note(stock.method.clone());
    Some(table.block())
}

/// Such as `AX`.
fn both_classes(item: &StockItem) -> Option<String> {
    let letters = format!("{}{}", AbcClass::label(item.class?), item.xyz.map_or("", xyz_name));
    Some(if item.intermittent == Some(true) { format!("{letters}*") } else { letters })
}

fn items(stock: &Inventory) -> Block {
    let mut items: Vec<_> = stock.items.iter().collect();
    items.sort_by_key(|item| (Reverse(item.value), item.class.is_none(), item.class));
    let has_intermittent = items.iter().take(TOP).any(|item| item.intermittent == Some(true));
    let units = |quantity: f64| words::number(quantity, if quantity.abs() < 10.0 { 1 } else { 0 });
    Table::top("Items, the largest value first", &items, TOP)
        .text("Item", |it| Cell::Noted(it.sku.clone(), it.description.clone()))
        .label("Class", |it| both_classes(it))
        .label("Status", |it| {
            Some(it.status).filter(|&it| it != StockStatus::Unknown).map(StockStatus::label)
        })
        .figure("Units on hand", |it| units(it.on_hand))
        .figure("Monthly demand", |it| it.monthly_demand.map(units))
        .figure("Reorder point", |it| it.reorder_point.map(|point| units(point as f64)))
        .figure("Order quantity", |it| it.order_quantity.map_or_else(String::new, |it| units(it as f64)))
        .figure("Value", |it| words::whole(it.value))
        .figure("Excess value", |it| it.excess.map(words::whole))
        .dash("the item’s demand or lead time is not known")
        .note(has_intermittent.then(|| "* Intermittent.".to_owned()))
        .block()
}
