//! A stock report's rows into items.

use foldhash::HashMap;
use rust_decimal::Decimal;
use wco_ledger::{FindingCode, Level};

use super::record::{Record, Value};
use crate::field::Field;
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
        let sku =
            Some(it.text(Field::Sku)).filter(|sku| !sku.is_empty()).unwrap_or(it.text(Field::Description));
        let held = it.number(Field::OnHand).unwrap_or_default();
        let value =
            it.number(Field::Value).or_else(|| bounded(held.checked_mul(it.number(Field::UnitCost)?)?));
        it.set(Field::Sku, Value::Text(sku));
        it.set_number(Field::OnHand, held);
        value.into_iter().for_each(|value| it.set_number(Field::Value, value));
        let at = *places.entry(sku).or_insert(items.len());
        match (items.get_mut(at), value) {
            (Some(first), Some(_)) if !sku.is_empty() && first.number(Field::Value).is_some() => {
                for field in [Field::OnHand, Field::Value] {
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
        let Some((value, held)) = it.number(Field::Value).zip(it.number(Field::OnHand)) else { continue };
        let cost = value.checked_div(held).filter(|cost| *cost >= Decimal::ZERO);
        if cost.is_none() && !value.is_zero() {
            log.note(&NO_QUANTITY, file, it.line, || crate::text::shown(it.text(Field::Sku)));
            it.set_number(Field::Value, Decimal::ZERO);
        }
        let stated = it.number(Field::UnitCost).filter(|_| held.is_zero());
        it.set_number(Field::UnitCost, cost.or(stated).unwrap_or_default().round_dp(COST_PLACES).normalize());
    }
    items
}
