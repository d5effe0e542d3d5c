//! Monthly figures: the past as the ledgers add up, and a plan.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{Currency, Date, Money, Month, SourceFile};

use crate::company::{MATERIALS, MONTHLY_PLANT_WAGES, PLANT_SHARE_OF_SERVICES, SALES, SERVICES};
use crate::stock::Item;
use crate::suppliers::family;
use crate::table::csv;
use crate::timeline::Timeline;
use crate::trade::{Document, Trade, dollars};

const PLAN_MONTHS: i32 = 6;

/// Cost of goods sold = materials used + plant wages + the plant's share of services.
pub fn financials(timeline: &Timeline, sales: &Trade, purchases: &Trade, stock: &[Item]) -> SourceFile {
    let dated = |document: &Document| (document.issued, document.amount);
    let revenue = by_month(sales.documents.iter().map(dated));
    let bought = by_month(purchases.documents.iter().map(dated));
    let services =
        by_month(purchases.documents.iter().filter(|bill| family(bill.party).is_none()).map(dated));
    let used = by_month(stock.iter().flat_map(|item| {
        item.usage
            .iter()
            .map(|&(date, quantity)| (date, Currency::USD.round(item.unit_cost * Decimal::from(quantity))))
    }));
    let making = |month, services: f64| {
        MONTHLY_PLANT_WAGES * timeline.size(month) + services * PLANT_SHARE_OF_SERVICES
    };

    let actual = timeline.past_months().map(|month| {
        let cogs = used[&month] + dollars(making(month, services[&month].to_f64()));
        format!("{month},actual,{},{cogs},{}", revenue[&month], bought[&month])
    });
    let plan = (1..=PLAN_MONTHS).map(|later| {
        let month = timeline.as_of.month() + later;
        let (selling, buying) = (timeline.activity(month), timeline.buying(month));
        let cogs = MATERIALS * selling + making(month, SERVICES * buying);
        let [revenue, cogs, bought] = [SALES * selling, cogs, (MATERIALS + SERVICES) * buying]
            .map(|amount| dollars((amount / 10_000.0).round() * 10_000.0));
        format!("{month},plan,{revenue},{cogs},{bought}")
    });
    csv("financials.csv", "month,kind,revenue,cogs,purchases", actual.chain(plan))
}

fn by_month(amounts: impl Iterator<Item = (Date, Money)>) -> BTreeMap<Month, Money> {
    let mut totals = BTreeMap::new();
    for (date, amount) in amounts {
        *totals.entry(date.month()).or_default() += amount;
    }
    totals
}
