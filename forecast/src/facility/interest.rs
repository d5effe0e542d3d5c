//! Interest on the facility, on a year of 360 days.

use rust_decimal::{Decimal, dec};
use wco_ledger::{Books, Category, Facility, Finding, FindingCode, Money, Month, ScheduledItem};

use crate::{Flow, Horizon, schedule};

/// Balance × yearly rate × days ÷ 360: 36,000 at 10% for 7 days is 70.
pub(super) fn accrued(books: &Books, balance: Money, rate: Decimal, days: i32) -> Money {
    books.currency().round(balance * rate * Decimal::from(days) / Decimal::from(360))
}

/// On what is drawn today, for each month on the first business day of the next. Empty if the schedule pays it.
pub(crate) fn interest(books: &Books, horizon: &Horizon) -> Vec<Flow> {
    let Some(facility) = books.settings.facility.as_ref() else { return Vec::new() };
    if facility.interest_scheduled || in_schedule(books, facility, horizon).is_some() {
        return Vec::new();
    }
    let payment = |month: Month| Flow {
        date: books.settings.calendar.on_or_after(month.last_day() + 1),
        amount: -accrued(books, facility.drawn, facility.interest_rate.decimal(), month.days()),
    };
    let payments = (-1..=3).map(|later| payment(books.as_of.month() + later));
    payments.filter(|flow| horizon.day(flow.date).is_some() && !flow.amount.is_zero()).collect()
}

/// A payment to come that is called the facility's interest, or is called only interest and is about as much.
fn in_schedule<'a>(books: &'a Books, facility: &Facility, horizon: &Horizon) -> Option<&'a ScheduledItem> {
    let monthly = accrued(books, facility.drawn, facility.interest_rate.decimal(), 30);
    let is_interest = |item: &&ScheduledItem| {
        let name = item.name.to_lowercase();
        let words: Vec<_> = name.split(|it: char| !it.is_alphabetic()).collect();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
        let is_as_much = (item.amount + monthly).abs().decimal() <= monthly * dec!(0.15);
        let is_named = has(&["interest"])
            && (has(&["revolver", "revolving", "facility", "abl", "rcf", "overdraft", "line"])
                || (is_as_much && !has(&["loan", "term", "mortgage", "lease", "note", "notes", "bond"])));
        item.category() == Category::FacilityInterest || is_named
    };
    let is_to_come =
        |item: &&ScheduledItem| !schedule::flows(item, horizon, &books.settings.calendar).is_empty();
    let payments = books.schedule.iter().filter(|item| item.amount.is_negative() && monthly.is_positive());
    payments.filter(is_interest).find(is_to_come)
}

pub(crate) fn finding(books: &Books, horizon: &Horizon) -> Option<Finding> {
    let facility = books.settings.facility.as_ref().filter(|it| !it.interest_scheduled)?;
    if facility.interest_rate.decimal().is_zero() && facility.drawn.is_positive() {
        let message = "The forecast charges no interest on what is drawn on the facility. Set `interest_rate` under \
                       [facility], or `interest_scheduled = true` if schedule.csv pays it.";
        return Some(Finding::warning(FindingCode::NoInterestRate, message));
    }
    let item = in_schedule(books, facility, horizon)?;
    let message = format!(
        "{} ({}) is taken to be the interest on the facility, so none is added for what is drawn today. If it is \
         another loan's, give it that loan's name.",
        item.name,
        books.place(item.origin)
    );
    Some(Finding::info(FindingCode::InterestInSchedule, message))
}
