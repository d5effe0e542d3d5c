//! The dates on which scheduled items fall.

use wco_ledger::{Calendar, Category, Date, Repeat, ScheduledItem};

use crate::{Flow, Horizon};

/// A date this far outside the horizon could still move into it.
const LONGEST_CLOSURE_DAYS: i32 = 14;

/// From a closed day, payroll moves to the business day before and all else to the one after.
pub(crate) fn paid_on(date: Date, category: Category, calendar: &Calendar) -> Date {
    if category == Category::Payroll { calendar.on_or_before(date) } else { calendar.on_or_after(date) }
}

/// A payment is in the balance already only if the day on which it is made has come.
pub(crate) fn flows(item: &ScheduledItem, horizon: &Horizon, calendar: &Calendar) -> Vec<Flow> {
    if item.restricted {
        return Vec::new();
    }
    occurrences(item, horizon.first() - LONGEST_CLOSURE_DAYS, horizon.last() + LONGEST_CLOSURE_DAYS)
        .map(|date| paid_on(date, item.category(), calendar))
        .filter(|&date| horizon.day(date).is_some())
        .map(|date| Flow { date, amount: item.amount })
        .collect()
}

/// The item's own dates from `from` to `to`, before any move to a business day.
pub(crate) fn occurrences(item: &ScheduledItem, from: Date, to: Date) -> impl Iterator<Item = Date> {
    let last = item.until.map_or(to, |until| until.min(to));
    from.max(item.first).through(last).filter(|&date| falls_on(item, date))
}

fn falls_on(item: &ScheduledItem, date: Date) -> bool {
    let month = date.month();
    let first = item.first;
    let every = |months: i32| (month - first.month()) % months == 0 && date == month.day(first.day());
    match item.repeat {
        None => date == first,
        Some(Repeat::Weekly) => (date - first) % 7 == 0,
        Some(Repeat::Fortnightly) => (date - first) % 14 == 0,
        Some(Repeat::Semimonthly) => twice_a_month(first).iter().any(|&day| date == month.day(day)),
        Some(Repeat::Monthly) => every(1),
        Some(Repeat::Quarterly) => every(3),
        Some(Repeat::Yearly) => every(12),
    }
}

/// The two usual pairs are the 1st and 15th, and the 15th and last. Any other day pairs with the
/// one fifteen days away.
fn twice_a_month(first: Date) -> [i32; 2] {
    match first.day() {
        1 => [1, 15],
        day if day == 15 || first == first.month().last_day() => [15, 31],
        day if day < 15 => [day, day + 15],
        day => [day - 15, day],
    }
}
