//! Sales tax less purchase tax, paid over after each period.

use rust_decimal::Decimal;
use wco_ledger::{
    Books, Category, Date, Finding, FindingCode, Money, Month, Share, Side, TaxCalendar, words,
};

use crate::{Flow, Horizon, Outlook, volume};

/// No period that ended longer ago than this can still be unpaid.
const MONTHS_BACK: i32 = 13;

#[derive(Clone, Debug)]
pub(crate) struct Remittance {
    pub name: String,
    pub flow: Flow,
}

/// Tax is owed for the period in which an invoice is issued, paid or not.
pub(crate) fn remittances(books: &Books, horizon: &Horizon, outlooks: [&Outlook; 2]) -> Vec<Remittance> {
    let Some(calendar) = books.settings.tax else { return Vec::new() };
    let ends =
        (-MONTHS_BACK..=3).map(|later| books.as_of.month() + later).filter(|&month| calendar.ends_in(month));
    let remittance = |last: Month| {
        let due = last.last_day() + i32::from(calendar.days_to_pay);
        let date =
            Some(books.settings.calendar.on_or_after(due)).filter(|&date| horizon.day(date).is_some())?;
        let [collected, paid] = outlooks
            .map(|it| (0..calendar.months()).map(|back| in_month(books, it, last + -back)).sum::<Decimal>());
        let owed =
            calendar.owed.filter(|_| is_last_ended(books, &calendar, last)).unwrap_or(collected - paid);
        let name = format!("Sales tax to {}", words::date(last.last_day()));
        Some(Remittance { name, flow: Flow { date, amount: -books.currency().round(owed) } })
    };
    ends.filter_map(remittance).filter(|it| !it.flow.amount.is_zero()).collect()
}

fn is_last_ended(books: &Books, calendar: &TaxCalendar, last: Month) -> bool {
    last.last_day() <= books.as_of && (last + calendar.months()).last_day() > books.as_of
}

/// From the month's actual figures if there are any, and else from its invoices, orders and estimate.
fn in_month(books: &Books, outlook: &Outlook, month: Month) -> Decimal {
    let (side, rate) = (outlook.side, books.settings.tax_rate(outlook.side));
    let actual = books.actual_months().find(|row| row.month == month);
    if let Some(net) =
        actual.and_then(|row| if side == Side::Receivable { Some(row.revenue) } else { row.purchases })
    {
        return net * rate;
    }
    let is_within = |date: Date| (month.first_day()..=month.last_day()).contains(&date);
    let documents = books.ledger(side).into_iter().flat_map(|ledger| &ledger.documents);
    let invoiced: Money = documents.filter(|it| is_within(it.issued)).map(|it| it.amount).sum();
    let orders =
        books.orders.iter().filter(|it| it.side == side && is_within(volume::invoice_date(it, books.as_of)));
    let days =
        outlook.volume.estimate.iter().enumerate().filter(|(day, _)| is_within(outlook.horizon.date(*day)));
    let estimate = books.currency().round_f64(days.map(|(_, amount)| amount).sum());
    tax_in(invoiced + estimate, rate) + orders.map(|it| it.open).sum::<Money>() * rate
}

/// 120 at 20% holds 20.
fn tax_in(gross: Money, rate: Share) -> Decimal {
    gross * rate / (Decimal::ONE + rate.decimal())
}

pub(crate) fn finding(books: &Books) -> Option<Finding> {
    let settings = &books.settings;
    let mut taxes = books.schedule.iter().filter(|it| it.category() == Category::Tax);
    if settings.tax.is_none() {
        let message = "Receipts include sales tax, but nothing pays it over. Give its calendar under [tax] in \
                       company.toml, or add the remittances to schedule.csv, with the category `tax`.";
        let is_unpaid = settings.sales_tax_rate > settings.purchase_tax_rate && taxes.next().is_none();
        return is_unpaid.then(|| Finding::warning(FindingCode::TaxNotRemitted, message));
    }
    let is_sales_tax = |name: &str| {
        name.split(|it: char| !it.is_alphabetic()).any(|it| ["vat", "gst", "hst", "sales"].contains(&it))
    };
    let twice = taxes.find(|it| is_sales_tax(&it.name.to_lowercase()))?;
    let message = format!(
        "Sales tax is paid over by [tax] in company.toml, and perhaps again by {} ({}). Keep one of them.",
        twice.name,
        books.place(twice.origin)
    );
    Some(Finding::warning(FindingCode::TaxPaidTwice, message))
}
