//! Usage in equal periods. Rows that are a week's or a month's total keep their own, since any other
//! would hold now one row and now two, and read steady use as erratic.

use wco_ledger::{Date, Month};

use super::history::Rows;

pub(crate) const MONTH_DAYS: i32 = 30;
pub(super) const YEAR_DAYS: i32 = 12 * MONTH_DAYS;
/// For this long after the usage ends, the next rows may simply not be exported yet.
const STALE_DAYS: i32 = 45;

/// Periods counted back from the latest.
#[derive(Clone, Copy)]
pub(super) enum Grid {
    Days { end: Date, days: i32 },
    Months { end: Month },
}

impl Grid {
    /// The periods that these rows are totals of, if they look so. `file_ends` is the last row of any item.
    pub fn of_totals(used: &Rows, as_of: Date, file_ends: Date) -> Option<Grid> {
        weekly(used, as_of).or_else(|| monthly(used, as_of, file_ends))
    }

    /// The length of a period. A calendar month counts as 30 days.
    pub fn days(self) -> i32 {
        match self {
            Grid::Days { days, .. } => days,
            Grid::Months { .. } => MONTH_DAYS,
        }
    }

    /// 0 for a date in the latest period, and negative after it.
    pub fn periods_ago(self, date: Date) -> i32 {
        match self {
            Grid::Days { end, days } => (end - date).div_euclid(days),
            Grid::Months { end } => end - date.month(),
        }
    }

    pub fn last_day(self, periods_ago: i32) -> Date {
        match self {
            Grid::Days { end, days } => end - periods_ago * days,
            Grid::Months { end } => (end + -periods_ago).last_day(),
        }
    }

    /// The latest `count` periods, the earliest first.
    pub fn totals(self, count: i32, used: &Rows) -> Vec<f64> {
        let mut totals = vec![0.0; count.max(0) as usize];
        for &(date, quantity) in used {
            let at = usize::try_from(count - 1 - self.periods_ago(date));
            if let Some(total) = at.ok().and_then(|at| totals.get_mut(at)) {
                *total += quantity;
            }
        }
        totals
    }
}

/// None unless there are three rows or more, in step every one to four weeks.
fn weekly(used: &Rows, as_of: Date) -> Option<Grid> {
    let gaps = || used.windows(2).map(|pair| pair[1].0 - pair[0].0);
    let step = gaps().min().filter(|step| [7, 14, 21, 28].contains(step))?;
    let last = used.last()?.0;
    // The latest period may not be exported yet. Any missed before it had no use.
    let end = last + ((as_of - last) / step - 1).max(0) * step;
    (used.len() >= 3 && gaps().all(|gap| gap % step == 0)).then_some(Grid::Days { end, days: step })
}

/// None unless there are two rows or more, each in a month of its own.
fn monthly(used: &Rows, as_of: Date, file_ends: Date) -> Option<Grid> {
    let months = || used.iter().map(|(date, _)| date.month());
    if used.len() < 2 || !months().is_sorted_by(|one, next| one < next) {
        return None;
    }
    let last = months().next_back()?;
    let finished = (as_of + 1).month() + -1;
    // An unfinished month's row may be a part of its total, so it is left out if the two before can stand in.
    let end = if last > finished && months().nth_back(2) != Some(last + -2) {
        last
    } else if is_stale(file_ends, as_of) {
        finished
    } else {
        finished.min(file_ends.month())
    };
    Some(Grid::Months { end })
}

/// A row on the first of a month may stand for all of it.
pub(super) fn is_stale(last_row: Date, as_of: Date) -> bool {
    as_of - (if last_row.day() == 1 { last_row.month().last_day() } else { last_row }) > STALE_DAYS
}
