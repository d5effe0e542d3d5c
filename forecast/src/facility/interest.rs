//! Interest on the facility, on a year of 360 days.

use rust_decimal::{Decimal, dec};
use wco_ledger::{Books, Category, Facility, Finding, FindingCode, Money, Month, Recurrence};
use wco_report::ItemSource;

use crate::bank::vocabulary;
use crate::schedule::Item;
use crate::{Flow, Horizon};

/// Balance × yearly rate × days ÷ 360: 36,000 at 10% for 7 days is 70.
pub(super) fn accrued(books: &Books, balance: Money, rate: Decimal, days: i32) -> Money {
    books.currency().round(balance * rate * Decimal::from(days) / Decimal::from(360))
}

/// Amounts that differ by no more than this share of a month's interest are the same payment.
const NEARLY: Decimal = dec!(0.15);

/// On what is drawn today, for each month on the first business day of the next, less what the schedule pays of it.
pub(crate) fn interest(books: &Books, horizon: &Horizon, items: &[Item]) -> Vec<Flow> {
    let Some(facility) = books.settings.facility.as_ref().filter(|it| !it.interest_scheduled) else {
        return Vec::new();
    };
    let payment = |month: Month| Flow {
        date: books.settings.calendar.on_or_after(month.last_day() + 1),
        amount: -accrued(books, facility.drawn, facility.interest_rate.decimal(), month.days()),
    };
    let payments = (-1..=3).map(|later| payment(books.as_of.month() + later));
    let mut payments: Vec<_> = payments.filter(|flow| horizon.day(flow.date).is_some()).collect();
    let negligible = monthly(books, facility) * NEARLY;
    let scheduled = in_schedule(books, facility, items).flat_map(|item| &item.flows);
    for &Flow { date, amount: mut left } in scheduled {
        payments.sort_by_key(|payment| (payment.date - date).abs());
        for payment in &mut payments {
            if left.abs().decimal() > negligible {
                let covered = left.max(payment.amount);
                payment.amount -= covered;
                left -= covered;
            }
        }
    }
    payments.retain(|payment| payment.amount.abs().decimal() > negligible);
    payments.sort_by_key(|payment| payment.date);
    payments
}

/// What the forecast adds for a month, where no item pays it.
pub(crate) fn monthly_interest(books: &Books, items: &[Item]) -> f64 {
    let facility = books.settings.facility.as_ref().filter(|it| !it.interest_scheduled);
    let unpaid = facility.filter(|it| in_schedule(books, it, items).next().is_none());
    unpaid.map_or(0.0, |it| monthly(books, it).to_f64())
}

fn monthly(books: &Books, facility: &Facility) -> Money {
    accrued(books, facility.drawn, facility.interest_rate.decimal(), 30)
}

/// Payments that are called the facility's interest, or are about a month's and are called only interest or go monthly to a bank.
/// One of under half a month's is taken for a fee, whatever it is called.
fn in_schedule<'a>(books: &Books, facility: &Facility, items: &'a [Item]) -> impl Iterator<Item = &'a Item> {
    let monthly = monthly(books, facility);
    items.iter().filter(|it| it.is_forecast() && it.source != ItemSource::ProfitAndLoss).filter(move |item| {
        let text = format!("{} {}", item.name, item.category.as_deref().unwrap_or_default()).to_lowercase();
        let words: Vec<_> = text.split(|it: char| !it.is_alphabetic()).collect();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
        let is_a_months = (item.amount + monthly).abs().decimal() <= monthly * NEARLY;
        let is_named = match vocabulary::is_interest(&text) {
            true => {
                has(&["revolver", "revolving", "facility", "abl", "rcf", "overdraft", "line"]) || is_a_months
            }
            false if is_a_months && goes_monthly_to_a_bank(books, item) => true,
            false => item.category() == Category::FacilityInterest && !has(&["fee", "fees"]),
        };
        let is_another_loan = has(&["loan", "term", "mortgage", "lease", "note", "notes", "bond"])
            && !has(&["revolver", "revolving"]);
        monthly.is_positive() && -(item.amount + item.amount) >= monthly && is_named && !is_another_loan
    })
}

/// Its name is a bank's and no more, and nothing says that it is for anything else.
fn goes_monthly_to_a_bank(books: &Books, item: &Item) -> bool {
    let mut banks = books.accounts.iter().filter_map(|it| it.bank.as_deref());
    (item.name.to_lowercase().ends_with(" bank") || banks.any(|it| item.name.eq_ignore_ascii_case(it)))
        && item.category.is_none()
        && matches!(&item.recurrence, Recurrence::Months { days, months } if days.len() == 1 && months.len() == 12)
}

pub(crate) fn finding(books: &Books, items: &[Item]) -> Option<Finding> {
    let facility = books.settings.facility.as_ref().filter(|it| !it.interest_scheduled)?;
    if facility.interest_rate.decimal().is_zero() && facility.drawn.is_positive() {
        let message = "The forecast charges no interest on what is drawn on the facility. Give its interest rate in the \
                       settings, or say there that the schedule pays it.";
        return Some(Finding::warning(FindingCode::NoInterestRate, message));
    }
    let item = in_schedule(books, facility, items).find(|it| !it.flows.is_empty())?;
    let message = format!(
        "{} ({}) is taken to be the interest on the facility, so only what it leaves unpaid is added. If it is \
         another loan's, give it that loan's name.",
        item.name, item.basis
    );
    Some(Finding::info(FindingCode::InterestInSchedule, message))
}
