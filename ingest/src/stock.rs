//! Stock items and their usage.

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{FindingCode, Id, InventoryKind, Item, ItemId, Level, Names, Stock, Usage};

use crate::assemble::Context;
use crate::field::Field;
use crate::log::{Kind, Log};
use crate::sheet::{Column, Row, Sheet, TOO_LARGE, bounded};
use crate::text::shown;

const MAX_LEAD_DAYS: u16 = 3650;

const NEGATIVE_STOCK: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::NegativeStock,
    what: "These items have negative stock",
    advice: "Count them, or post the receipts that are missing.",
};
const ODD_REORDER_POINT: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::ReorderPointUnread,
    what: "These reorder points are not quantities, so they are left out",
    advice: "Write a number of zero or more, or leave the cell empty.",
};
const ODD_KIND: Kind = Kind {
    level: Level::Info,
    code: FindingCode::KindUnread,
    what: "These kinds of inventory are not known, so those items go by their category",
    advice: "Use raw_material, work_in_progress or finished_goods.",
};
const UNKNOWN_SKU: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::UnknownSku,
    what: "The usage of these items is left out, because the stock list lacks them",
    advice: "Add them to inventory.csv.",
};

/// Unlike names, part numbers that differ only in case may be different parts.
type Skus = HashMap<CompactString, ItemId>;

pub fn read(
    inventory: Option<&Sheet<'_>>,
    usage: Option<&Sheet<'_>>,
    context: &Context<'_>,
    log: &mut Log,
) -> Option<Stock> {
    let (mut stock, skus) = items(inventory, context, log);
    let mut unknown = HashSet::default();
    stock.usage =
        Sheet::collect(usage, [Field::Sku, Field::Date, Field::Quantity], log, |row, [sku, date, column]| {
            let (sku, date, quantity) = (row.text(sku), row.date(date), row.number(column));
            let (sku, date, quantity) = (sku?, date.filter(|date| *date <= context.as_of)?, quantity?);
            let Some(&item) = skus.get(sku) else {
                if unknown.insert(sku.to_owned()) {
                    row.note(&UNKNOWN_SKU, || shown(sku));
                }
                return None;
            };
            let quantity =
                affordable(row, column, quantity, stock.items[item.index()].unit_cost)?.to_f64()?;
            Some(Usage { item, date, quantity, origin: row.origin })
        });
    (!stock.items.is_empty()).then_some(stock)
}

const ITEM_COLUMNS: [Field; 14] = [
    Field::Sku,
    Field::OnHand,
    Field::UnitCost,
    Field::LeadTimeDays,
    Field::AnnualRevenue,
    Field::Description,
    Field::Category,
    Field::Kind,
    Field::Supplier,
    Field::Entity,
    Field::ReorderPoint,
    Field::MinOrder,
    Field::MonthlyDemand,
    Field::MonthlyDemandSd,
];

fn items(sheet: Option<&Sheet<'_>>, context: &Context<'_>, log: &mut Log) -> (Stock, Skus) {
    let (mut skus, mut suppliers) = (Skus::default(), Names::default());
    let (mut origins, mut entities) = (Vec::<wco_ledger::Origin>::new(), Names::default());
    let home = context.rates.home;
    let mut elsewhere = Vec::new();
    let mut kinds = Kinds::default();
    let mut items = Sheet::collect(sheet, ITEM_COLUMNS, log, |row, columns| {
        let [
            sku_column,
            held,
            cost,
            lead,
            revenue,
            description,
            category,
            kind,
            supplier,
            entity,
            reorder_point,
            quantities @ ..,
        ] = columns;
        let (sku, on_hand) = (row.name(sku_column), row.number(held));
        let unit_cost = row.price(cost, home).and_then(|figure| not_negative(row, cost, figure));
        let quantity = |row: &mut Row<'_>, column| {
            let quantity = row.number(column).and_then(|figure| not_negative(row, column, figure))?;
            affordable(row, column, quantity, unit_cost?)?.to_f64()
        };
        let [min_order, monthly_demand, monthly_demand_sd] = quantities.map(|column| quantity(row, column));
        let lead_time_days = row.number(lead).and_then(|days| {
            let whole = days.ceil().to_u16().filter(|whole| *whole <= MAX_LEAD_DAYS && days >= Decimal::ZERO);
            whole.or_else(|| row.bad(lead, format!("is not a lead time; use 0 to {MAX_LEAD_DAYS} days")))
        });
        let reorder_point = row.unless_unreadable(reorder_point, &ODD_REORDER_POINT, quantity);
        let annual_revenue = context.rates.money(row, revenue, home);
        let (sku, unit_cost, on_hand) = (sku?, unit_cost?, affordable(row, held, on_hand?, unit_cost?)?);
        if let Some(&first) = skus.get(sku) {
            let wco_ledger::Origin { file, line } = origins[first.index()];
            if file != row.origin.file {
                elsewhere.extend(row.sound().map(|()| (first, on_hand, unit_cost)));
                return None;
            }
            return row.bad(sku_column, format!("is also on line {line}; add an item's rows up into one"));
        }
        row.sound()?;
        skus.insert(sku.into(), ItemId::at(origins.len()));
        origins.push(row.origin);
        if on_hand < Decimal::ZERO {
            row.note(&NEGATIVE_STOCK, || shown(sku));
        }
        Some(Item {
            sku: sku.into(),
            description: row.raw(description).into(),
            category: row.raw(category).into(),
            kind: kinds.of(row, kind, category),
            supplier: row.text(supplier).map(|name| suppliers.intern(name)),
            entity: row.text(entity).map(|name| entities.intern(name)),
            on_hand,
            unit_cost,
            lead_time_days,
            min_order,
            reorder_point,
            monthly_demand,
            monthly_demand_sd,
            annual_revenue,
            origin: row.origin,
        })
    });
    elsewhere.into_iter().for_each(|(id, held, cost)| add_holding(&mut items[id.index()], held, cost));
    (Stock { items, suppliers, entities, usage: Vec::new() }, skus)
}

/// Few texts recur in many rows, so each is read once.
#[derive(Default)]
struct Kinds(HashMap<[CompactString; 2], Option<InventoryKind>>);

impl Kinds {
    fn of(&mut self, row: &mut Row<'_>, kind: Column, category: Column) -> Option<InventoryKind> {
        let texts = [kind, category].map(|column| row.raw(column));
        *self.0.entry(texts.map(Into::into)).or_insert_with(|| {
            let [stated, by_category] = texts.map(InventoryKind::of);
            if stated.is_none() && !texts[0].is_empty() {
                row.note(&ODD_KIND, || shown(texts[0]));
            }
            stated.or(by_category)
        })
    }
}

/// The same item in another file, such as another warehouse's.
fn add_holding(item: &mut Item, on_hand: Decimal, unit_cost: Decimal) {
    let value = item.on_hand * item.unit_cost + on_hand * unit_cost;
    item.on_hand += on_hand;
    let cost = value.checked_div(item.on_hand).and_then(bounded).filter(|cost| *cost >= Decimal::ZERO);
    item.unit_cost = cost.unwrap_or(item.unit_cost);
}

fn not_negative(row: &mut Row<'_>, column: Column, figure: Decimal) -> Option<Decimal> {
    if figure < Decimal::ZERO { row.bad(column, "is negative; use zero or more") } else { Some(figure) }
}

/// A quantity whose cost is within the limit on amounts.
fn affordable(row: &mut Row<'_>, column: Column, quantity: Decimal, unit_cost: Decimal) -> Option<Decimal> {
    quantity.checked_mul(unit_cost).and_then(bounded).map(|_| quantity).or_else(|| row.bad(column, TOO_LARGE))
}
