//! Each item's demand: from its usage if it has any, else from the stock list.

use statrs::statistics::Statistics;
use wco_ledger::{Date, Id, Item, Stock};

pub(super) const MONTH_DAYS: i32 = 30;
const MONTHS: usize = 12;
/// A new item's first orders are spread over at least this long, or one order would read as a habit.
const LEAST_DAYS: i32 = 90;
/// A shorter history without usage does not show that an item is dead.
const DAYS_TO_CALL_DEAD: i32 = 180;

/// In the item's own unit, for 30 days.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Demand {
    pub monthly: f64,
    pub sd: Option<f64>,
    /// The days of usage that it rests on; none if the stock list states it.
    pub history_days: Option<i32>,
}

#[derive(Clone, Default)]
struct History {
    /// The latest 30 days first.
    months: [f64; MONTHS],
    /// From its first usage to the books' date, both included.
    days: i32,
}

/// In the order of the items' ids; none where nothing shows the demand.
pub(super) fn of_each(stock: &Stock, as_of: Date) -> Vec<Option<Demand>> {
    let mut histories = vec![History::default(); stock.items.len()];
    for usage in &stock.usage {
        let (history, age) = (&mut histories[usage.item.index()], as_of - usage.date);
        history.days = history.days.max(age + 1);
        if let Some(month) =
            usize::try_from(age / MONTH_DAYS).ok().and_then(|month| history.months.get_mut(month))
        {
            *month += usage.quantity;
        }
    }
    let recorded_days =
        histories.iter().map(|history| history.days).max().unwrap_or(0).min(MONTHS as i32 * MONTH_DAYS);
    stock.items.iter().zip(&histories).map(|(item, history)| demand(item, history, recorded_days)).collect()
}

fn demand(item: &Item, history: &History, recorded_days: i32) -> Option<Demand> {
    if history.days == 0 {
        let stated = item.monthly_demand.map(|monthly| Demand {
            monthly,
            sd: item.monthly_demand_sd,
            history_days: None,
        });
        let unused = Demand { monthly: 0.0, sd: Some(0.0), history_days: Some(recorded_days) };
        return stated.or((recorded_days >= DAYS_TO_CALL_DEAD).then_some(unused));
    }
    let days = history.days.max(LEAST_DAYS).min(recorded_days).max(MONTH_DAYS);
    let whole_months = &history.months[..(days / MONTH_DAYS) as usize];
    Some(Demand {
        monthly: (history.months.iter().sum::<f64>() / f64::from(days) * f64::from(MONTH_DAYS)).max(0.0),
        sd: if whole_months.len() >= 2 { Some(whole_months.std_dev()) } else { item.monthly_demand_sd },
        history_days: Some(days),
    })
}
