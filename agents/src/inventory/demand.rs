//! Each item's demand: from its usage if it has any, else from the stock list.

use statrs::statistics::Statistics;
use wco_ledger::{Date, Id, Item, Stock};

use super::periods::{self, Periods, YEAR_DAYS};

pub(super) const MONTH_DAYS: i32 = 30;
/// A new item's first orders are spread over at least this long, or one order would read as a habit.
const LEAST_DAYS: i32 = 90;
/// Use on this many days is a habit already.
const DAYS_OF_HABIT: usize = 5;
/// An item first used more lately than this may still be building up.
const NEW_DAYS: i32 = 60;
/// A shorter history without usage does not show that an item is dead.
const DAYS_TO_CALL_DEAD: i32 = 180;

/// In the item's own unit, for 30 days.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Demand {
    pub monthly: f64,
    pub sd: Option<f64>,
    /// The days of usage that it rests on; none if the stock list states it.
    pub history_days: Option<i32>,
    pub is_new: bool,
}

/// What the usage file covers, all items together.
#[derive(Clone, Copy)]
struct Record {
    as_of: Date,
    /// From its first row to the books' date, up to a year.
    days: i32,
    last: Date,
}

/// In the order of the items' ids; none where nothing shows the demand.
pub(super) fn of_each(stock: &Stock, as_of: Date) -> Vec<Option<Demand>> {
    let mut histories = vec![Vec::new(); stock.items.len()];
    for usage in &stock.usage {
        histories[usage.item.index()].push((usage.date, usage.quantity));
    }
    let dates = || stock.usage.iter().map(|usage| usage.date);
    let days = dates().min().map_or(0, |first| (as_of - first + 1).min(YEAR_DAYS));
    let record = Record { as_of, days, last: dates().max().unwrap_or(as_of) };
    let demand = |((item, history), is_negative): ((&Item, _), bool)| match is_negative {
        true => stated(item).filter(|demand| demand.monthly > 0.0),
        false => demand(item, &by_day(history), record),
    };
    stock.items.iter().zip(histories).zip(negative(stock)).map(demand).collect()
}

/// For each item, whether its returns cancel all of its use. More likely its use has the wrong sign.
pub(super) fn negative(stock: &Stock) -> Vec<bool> {
    let mut totals = vec![(0.0, false); stock.items.len()];
    for usage in &stock.usage {
        let (net, has_returns) = &mut totals[usage.item.index()];
        *net += usage.quantity;
        *has_returns |= usage.quantity < 0.0;
    }
    totals.into_iter().map(|(net, has_returns)| has_returns && net <= 0.0).collect()
}

/// Each date once, the earliest first.
fn by_day(mut rows: Vec<(Date, f64)>) -> Vec<(Date, f64)> {
    rows.sort_by_key(|&(date, _)| date);
    let days = rows.chunk_by(|one, other| one.0 == other.0);
    days.map(|day| (day[0].0, day.iter().map(|(_, quantity)| quantity).sum())).collect()
}

fn stated(item: &Item) -> Option<Demand> {
    Some(Demand {
        monthly: item.monthly_demand?,
        sd: item.monthly_demand_sd,
        history_days: None,
        is_new: false,
    })
}

fn demand(item: &Item, used: &[(Date, f64)], record: Record) -> Option<Demand> {
    let Some(&(first, _)) = used.first() else {
        let unused = Demand { monthly: 0.0, sd: Some(0.0), history_days: Some(record.days), is_new: false };
        return stated(item).or((record.days >= DAYS_TO_CALL_DEAD).then_some(unused));
    };
    let Record { as_of, last, .. } = record;
    let (periods, days, total, age) = match periods::weekly(used, as_of)
        .or_else(|| periods::monthly(used, as_of, last))
    {
        Some(periods) => {
            let (days, total) = (periods.days * periods.totals.len() as i32, periods.totals.iter().sum());
            (periods, days, total, days)
        }
        None => {
            let age = as_of - first + 1;
            let least =
                if used.len() >= DAYS_OF_HABIT { 7 } else { LEAST_DAYS.min(record.days).max(MONTH_DAYS) };
            let days = age.clamp(least, YEAR_DAYS);
            let within = used.iter().filter(|&&(date, _)| as_of - date < days);
            // Too young for two months to compare, an item in regular use has its weeks.
            let length = if days < 2 * MONTH_DAYS && used.len() >= DAYS_OF_HABIT { 7 } else { MONTH_DAYS };
            let total: f64 = within.map(|(_, quantity)| quantity).sum();
            (Periods::ending(as_of, length, days / length, used), days, total, age)
        }
    };
    let per_month = f64::from(MONTH_DAYS) / f64::from(periods.days);
    let sd = (periods.totals.len() >= 2).then(|| periods.totals.std_dev() * per_month.sqrt());
    Some(Demand {
        monthly: (total * f64::from(MONTH_DAYS) / f64::from(days)).max(0.0),
        sd: sd.or(item.monthly_demand_sd),
        history_days: Some(days),
        is_new: age < NEW_DAYS,
    })
}
