//! Usage in equal periods. Rows that are a week's or a month's total keep their own, since any other
//! would hold now one row and now two, and read steady use as erratic.
//!
//! `used` is always one item's quantity on each date, the earliest first.

use wco_ledger::{Date, Month};

use super::demand::MONTH_DAYS;

const MONTHS: i32 = 12;
pub(super) const YEAR_DAYS: i32 = MONTHS * MONTH_DAYS;
/// For this long after the usage ends, the next rows may simply not be exported yet.
const STALE_DAYS: i32 = 45;

pub(super) struct Periods {
    /// The length of each. A calendar month counts as 30 days.
    pub days: i32,
    /// The latest first.
    pub totals: Vec<f64>,
}

impl Periods {
    pub fn ending(end: Date, days: i32, count: i32, used: &[(Date, f64)]) -> Periods {
        Periods::sum(days, count, used, |date| (end - date).div_euclid(days))
    }

    fn sum(days: i32, count: i32, used: &[(Date, f64)], periods_ago: impl Fn(Date) -> i32) -> Periods {
        let mut totals = vec![0.0; count.max(0) as usize];
        for &(date, quantity) in used {
            if let Some(total) = usize::try_from(periods_ago(date)).ok().and_then(|at| totals.get_mut(at)) {
                *total += quantity;
            }
        }
        Periods { days, totals }
    }
}

/// None unless there are three rows or more, in step every one to four weeks.
pub(super) fn weekly(used: &[(Date, f64)], as_of: Date) -> Option<Periods> {
    let gaps = || used.windows(2).map(|pair| pair[1].0 - pair[0].0);
    let step = gaps().min().filter(|step| [7, 14, 21, 28].contains(step))?;
    let (first, last) = (used.first()?.0, used.last()?.0);
    // The latest period may not be exported yet. Any missed before it had no use.
    let end = last + ((as_of - last) / step - 1).max(0) * step;
    (used.len() >= 3 && gaps().all(|gap| gap % step == 0))
        .then(|| Periods::ending(end, step, ((end - first) / step + 1).min(YEAR_DAYS / step), used))
}

/// None unless there are two rows or more, each in a month of its own. `file_ends` is the last row of any item.
pub(super) fn monthly(used: &[(Date, f64)], as_of: Date, file_ends: Date) -> Option<Periods> {
    let months: Vec<Month> = used.iter().map(|(date, _)| date.month()).collect();
    let &[first, .., last] = months.as_slice() else { return None };
    if months.windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }
    let finished = (as_of + 1).month() + -1;
    // An unfinished month's row may be a part of its total, so it is left out if the two before can stand in.
    let end = if last > finished && !months.ends_with(&[last + -2, last + -1, last]) {
        last
    } else if is_stale(file_ends, as_of) {
        finished
    } else {
        finished.min(file_ends.month())
    };
    Some(Periods::sum(MONTH_DAYS, (end - first + 1).min(MONTHS), used, |date| end - date.month()))
}

/// A row on the first of a month may stand for all of it.
pub(super) fn is_stale(last_row: Date, as_of: Date) -> bool {
    as_of - (if last_row.day() == 1 { last_row.month().last_day() } else { last_row }) > STALE_DAYS
}
