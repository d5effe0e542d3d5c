//! A stock report's rows into items.

use foldhash::HashMap;
use rust_decimal::Decimal;
use wco_ledger::{FindingCode, Level};

use super::record::{Record, Value};
use crate::log::{Kind, Log};
use crate::sheet::bounded;

const COST_PLACES: u32 = 12;
const NO_QUANTITY: Kind = Kind {
    level: Level::Warning,
    code: FindingCode::ValueWithoutStock,
    what: "These items have a value that no quantity in stock explains, so it is left out",
    advice: "Correct them in the stock ledger.",
};

/// One for each SKU, over all its warehouses. A stated value outranks a unit cost, which reports round.
pub fn items<'a>(details: Vec<Record<'a>>, file: &str, log: &mut Log) -> Vec<Record<'a>> {
    let (mut items, mut places) = (Vec::<Record<'a>>::new(), HashMap::default());
    for mut it in details {
        let sku = Some(it.text("sku")).filter(|sku| !sku.is_empty()).unwrap_or(it.text("description"));
        let held = it.number("on_hand").unwrap_or_default();
        let value = it.number("value").or_else(|| bounded(held.checked_mul(it.number("unit_cost")?)?));
        it.set("sku", Value::Text(sku));
        it.set_number("on_hand", held);
        value.into_iter().for_each(|value| it.set_number("value", value));
        let at = *places.entry(sku).or_insert(items.len());
        match (items.get_mut(at), value) {
            (Some(first), Some(_)) if !sku.is_empty() && first.number("value").is_some() => {
                for field in ["on_hand", "value"] {
                    first.set_number(
                        field,
                        first.number(field).unwrap_or_default() + it.number(field).unwrap_or_default(),
                    );
                }
            }
            _ => items.push(it),
        }
    }
    for it in &mut items {
        let Some((value, held)) = it.number("value").zip(it.number("on_hand")) else { continue };
        let cost = value.checked_div(held).filter(|cost| *cost >= Decimal::ZERO);
        if cost.is_none() && !value.is_zero() {
            log.note(&NO_QUANTITY, file, it.line, || crate::text::shown(it.text("sku")));
            it.set_number("value", Decimal::ZERO);
        }
        let stated = it.number("unit_cost").filter(|_| held.is_zero());
        it.set_number("unit_cost", cost.or(stated).unwrap_or_default().round_dp(COST_PLACES).normalize());
    }
    items
}
