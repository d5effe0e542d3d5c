//! Each item's demand as the textbook takes it: from a year of usage if it has any, else from the stock list.

use statrs::statistics::Statistics;
use wco_ledger::Item;

use super::history::{Known, Rows};
use super::periods::{Grid, MONTH_DAYS, YEAR_DAYS};

/// A new item's first orders are spread over at least this long, or one order would read as a habit.
const LEAST_DAYS: i32 = 90;
/// Use on this many days is a habit already.
const DAYS_OF_HABIT: usize = 5;
/// An item first used more lately than this may still be building up.
pub(super) const NEW_DAYS: i32 = 60;
/// A shorter history without usage does not show that an item is dead.
const DAYS_TO_CALL_DEAD: i32 = 180;

/// In the item's own unit, for 30 days.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Demand {
    pub monthly: f64,
    pub sd: Option<f64>,
    /// The days of usage that it rests on; none if the stock list states it.
    pub history_days: Option<i32>,
    pub is_new: bool,
}

impl Demand {
    /// `at` is the item's place in the list. None where nothing shows the demand.
    pub(super) fn of(item: &Item, at: usize, known: Known) -> Option<Demand> {
        match known.is_negative(at) {
            true => stated(item).filter(|demand| demand.monthly > 0.0),
            false => from_usage(item, known.rows(at), known),
        }
    }
}

fn stated(item: &Item) -> Option<Demand> {
    Some(Demand {
        monthly: item.monthly_demand?,
        sd: item.monthly_demand_sd,
        history_days: None,
        is_new: false,
    })
}

fn from_usage(item: &Item, used: &Rows, known: Known) -> Option<Demand> {
    let as_of = known.as_of;
    let file_days = known.days().min(YEAR_DAYS);
    let Some(&(first, _)) = used.first() else {
        let unused = Demand { monthly: 0.0, sd: Some(0.0), history_days: Some(file_days), is_new: false };
        return stated(item).or((file_days >= DAYS_TO_CALL_DEAD).then_some(unused));
    };
    let (length, totals, days, total, age) = match Grid::of_totals(used, as_of, known.last_row()) {
        Some(grid) => {
            let totals = grid.totals((grid.periods_ago(first) + 1).min(YEAR_DAYS / grid.days()), used);
            let days = grid.days() * totals.len() as i32;
            let total = totals.iter().sum();
            (grid.days(), totals, days, total, days)
        }
        None => {
            let age = as_of - first + 1;
            let least =
                if used.len() >= DAYS_OF_HABIT { 7 } else { LEAST_DAYS.min(file_days).max(MONTH_DAYS) };
            let days = age.clamp(least, YEAR_DAYS);
            let within = used.iter().filter(|&&(date, _)| as_of - date < days);
            // Too young for two months to compare, an item in regular use has its weeks.
            let length = if days < 2 * MONTH_DAYS && used.len() >= DAYS_OF_HABIT { 7 } else { MONTH_DAYS };
            let total: f64 = within.map(|(_, quantity)| quantity).sum();
            (length, Grid::Days { end: as_of, days: length }.totals(days / length, used), days, total, age)
        }
    };
    let per_month = f64::from(MONTH_DAYS) / f64::from(length);
    let sd = (totals.len() >= 2).then(|| totals.std_dev() * per_month.sqrt());
    Some(Demand {
        monthly: (total * f64::from(MONTH_DAYS) / f64::from(days)).max(0.0),
        sd: sd.or(item.monthly_demand_sd),
        history_days: Some(days),
        is_new: age < NEW_DAYS,
    })
}
