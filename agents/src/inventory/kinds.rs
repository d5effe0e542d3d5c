//! Raw material, work in progress and finished goods: their totals, and which of them the usage file covers.

use std::collections::BTreeMap;

use foldhash::HashMap;
use wco_forecast::RunRate;
use wco_ledger::{Books, InventoryKind, Item, Money, Share, Stock, words};
use wco_report::{KindTotal, StockStatus};

use super::history::Known;
use super::policy::Outlook;
use super::position::Position;

/// A usage file that names fewer than one in this many of a kind's items was not made to cover that kind.
const COVERED_ONE_IN: usize = 5;

/// For each kind or, of items without one, each category: how many items it has, and how many of them have usage.
pub(super) struct Coverage<'a>(HashMap<(Option<InventoryKind>, &'a str), [usize; 2]>);

fn group(item: &Item) -> (Option<InventoryKind>, &str) {
    (item.kind, if item.kind.is_some() { "" } else { &item.category })
}

impl<'a> Coverage<'a> {
    pub fn of(stock: &'a Stock, known: Known) -> Coverage<'a> {
        let mut groups = HashMap::<_, [usize; 2]>::default();
        for (at, item) in stock.items.iter().enumerate() {
            let [all, used] = groups.entry(group(item)).or_default();
            *all += 1;
            *used += usize::from(!known.rows(at).is_empty());
        }
        Coverage(groups)
    }

    pub fn covers(&self, item: &Item) -> bool {
        self.0.get(&group(item)).is_some_and(|&[all, used]| used * COVERED_ONE_IN >= all)
    }

    /// Work in progress is neither ordered nor left lying, so it has no demand to go by. Any other item's lack of
    /// usage shows something only if the file covers its kind.
    pub fn on_evidence(&self, outlook: Outlook, item: &Item, has_usage: bool) -> Outlook {
        let is_guess = !has_usage && item.monthly_demand.is_none() && !self.covers(item);
        if is_guess || item.is_work_in_progress() { Outlook { demand: None, ..outlook } } else { outlook }
    }
}

/// In the order in which goods pass through them, and those without a kind last.
pub(super) fn totals(books: &Books, stock: &Stock, positions: &[Position]) -> Vec<KindTotal> {
    let mut totals = BTreeMap::new();
    for (item, position) in stock.items.iter().zip(positions) {
        let none = KindTotal { kind: item.kind, items: 0, value: Money::ZERO, dead: Money::ZERO, dio: None };
        let total = totals.entry((item.kind.is_none(), item.kind)).or_insert(none);
        total.items += 1;
        total.value += position.value;
        total.dead += position.value_if(StockStatus::Dead);
    }
    let cogs = RunRate::of(books).cogs;
    let dio = |value| RunRate::days(value, Share::NONE, cogs).map(|days| words::round(days, 1));
    totals.into_values().map(|it| KindTotal { dio: dio(it.value), ..it }).collect()
}
