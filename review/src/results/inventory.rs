//! Inventory against its new reorder points.

use foldhash::{HashMap, HashSet};
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, words};

use super::{Commitment, Estimate, Measured};

fn on_hand(books: &Books) -> Option<HashMap<&str, f64>> {
    let mut all = HashMap::default();
    for item in &books.stock.as_ref()?.items {
        *all.entry(item.sku.as_str()).or_default() += item.on_hand.to_f64().unwrap_or_default();
    }
    Some(all)
}

/// Cash = the fall in units × the baseline's unit cost, up to what the step meant to take from the item. Between
/// deliveries an item moves evenly over one order quantity Q, so two counts differ with a variance of Q² ÷ 6.
pub(super) fn measure(step: &Commitment<'_>, skus: &[&str], now: &Books) -> Option<Measured> {
    let held = on_hand(now)?;
    let skus: HashSet<_> = skus.iter().copied().collect();
    let work: HashMap<_, _> =
        step.advice.worklist.items.iter().filter_map(|it| Some((it.sku.as_deref()?, it))).collect();
    let (mut estimate, mut within) = (Estimate::default(), 0);
    for item in
        step.report.inventory.items.iter().filter(|it| skus.contains(it.sku.as_str()) && it.on_hand > 0.0)
    {
        // An item that has left the list may have been renamed or written off.
        let (Some(&units), Some(work)) = (held.get(item.sku.as_str()), work.get(item.sku.as_str())) else {
            continue;
        };
        let cost = item.value.to_f64() / item.on_hand;
        let order = (item.order_quantity.unwrap_or(0) as f64).max(item.monthly_demand.unwrap_or(0.0));
        let most = work.amount.to_f64();
        estimate
            .add(((item.on_hand - units) * cost).clamp(-most, most), (order * cost).min(most).powi(2) / 6.0);
        within += usize::from(work.new.is_some_and(|point| units <= point + order));
    }
    let evidence = format!(
        "{within} of {} within one order of the new reorder point. Cash follows when the avoided bills would have been paid.",
        words::count(skus.len(), "item")
    );
    Some(Measured { cash: estimate.beyond_noise(), evidence })
}

pub(super) fn dead_items(step: &Commitment<'_>, now: &Books) -> Option<Measured> {
    let held = on_hand(now)?;
    let items = &step.advice.worklist.items;
    let gone = items
        .iter()
        .filter_map(|it| it.sku.as_deref())
        .filter(|sku| held.get(sku).is_none_or(|&it| it <= 0.0));
    let evidence = format!(
        "{} of {} gone. The inventory list cannot tell a sale from a write-off.",
        gone.count(),
        words::count(items.len(), "item")
    );
    Some(Measured { cash: None, evidence })
}
