//! Sales tax less purchase tax, paid over after each period.

use std::collections::BTreeMap;

use enum_map::{EnumMap, enum_map};
use rust_decimal::Decimal;
use wco_ledger::{
    Books, Category, Date, Finding, FindingCode, Money, Month, Share, Side, TaxCalendar, TaxPeriod, words,
};
use wco_report::ItemSource;

use crate::projection::Trade;
use crate::schedule::Item;
use crate::{Evidence, Flow, Horizon, LONGEST_DAYS};

/// No period that ended longer ago than this can still be unpaid.
const MONTHS_BACK: i32 = 13;
/// Without a calendar, the schedule is taken to pay the usual tax, and this settles what edits change.
const ASSUMED_CALENDAR: TaxCalendar =
    TaxCalendar { period: TaxPeriod::Monthly, days_to_pay: 30, ends_in_month: 12, owed: None };

#[derive(Clone, Debug)]
pub(crate) struct Remittance {
    /// The last month of its period.
    month: Month,
    pub flow: Flow,
}

/// Tax is owed for the period in which an invoice is issued, paid or not.
#[derive(Debug)]
pub(crate) struct Returns {
    calendar: TaxCalendar,
    /// Of what each side invoices, tax included.
    shares: EnumMap<Side, Decimal>,
    /// What each month's return holds besides the tax on future invoices.
    fixed: BTreeMap<Month, Decimal>,
}

impl Returns {
    /// None if there is no tax. `unedited` is each ledger's business before any edit.
    pub fn of(
        books: &Books,
        evidence: &Evidence,
        horizon: &Horizon,
        unedited: &EnumMap<Side, Trade>,
    ) -> Option<Returns> {
        let stated = enum_map! { side => tax_in(books.settings.tax_rate(side)) };
        if let Some(calendar) = books.settings.tax {
            return Some(Returns {
                calendar,
                shares: stated,
                fixed: to_date(books, MONTHS_BACK + calendar.months()),
            });
        }
        let is_stated = stated.values().any(|it| !it.is_zero());
        let found = evidence.items.iter().filter(|it| it.is_forecast()).find_map(|it| it.sales_tax);
        // Without a stated rate, what is paid over is taken as a share of sales alone.
        let shares = match found.zip(evidence.levels[Side::Receivable].as_ref()) {
            _ if is_stated => stated,
            Some((tax, sales)) => {
                let share = Decimal::try_from(tax.share / sales.factor).ok()?.round_dp(6);
                enum_map! { Side::Receivable => share, Side::Payable => Decimal::ZERO }
            }
            None => return None,
        };
        let mut returns = Returns {
            calendar: found.map_or(ASSUMED_CALENDAR, |it| it.calendar),
            shares,
            fixed: BTreeMap::new(),
        };
        let usual = returns.to_come(books, horizon, unedited, LONGEST_DAYS);
        returns.fixed = usual.into_iter().map(|(month, tax)| (month, -tax)).collect();
        Some(returns)
    }

    /// From an invoice to the payment of its tax, in days.
    pub fn longest_wait(&self) -> usize {
        (31 * self.calendar.months() + i32::from(self.calendar.days_to_pay) + 7).unsigned_abs() as usize
    }

    /// Those that are paid in the first `days`.
    pub fn remittances(
        &self,
        books: &Books,
        horizon: &Horizon,
        trade: &EnumMap<Side, Trade>,
        days: usize,
    ) -> Vec<Remittance> {
        let calendar = self.calendar;
        let last_day = horizon.date(days - 1);
        let to_come = self.to_come(books, horizon, trade, days.min(LONGEST_DAYS));
        let in_month = |month: Month| {
            [&self.fixed, &to_come].into_iter().filter_map(|it| it.get(&month)).sum::<Decimal>()
        };
        let remittance = |month: Month| {
            let due = month.last_day() + i32::from(calendar.days_to_pay);
            let date = books.settings.calendar.on_or_after(due);
            let is_last_ended =
                month.last_day() <= books.as_of && (month + calendar.months()).last_day() > books.as_of;
            let computed = || (0..calendar.months()).map(|back| in_month(month + -back)).sum();
            let amount =
                -books.currency().round(calendar.owed.filter(|_| is_last_ended).unwrap_or_else(computed));
            (date > books.as_of && date <= last_day && !amount.is_zero())
                .then_some(Remittance { month, flow: Flow { date, amount } })
        };
        let this_month = books.as_of.month();
        let months = (-MONTHS_BACK..=last_day.month() - this_month).map(|later| this_month + later);
        months.filter(|&month| calendar.ends_in(month)).filter_map(remittance).collect()
    }

    /// Tax collected less tax paid on the orders and the estimate, for each month that starts within the first `days`.
    fn to_come(
        &self,
        books: &Books,
        horizon: &Horizon,
        trade: &EnumMap<Side, Trade>,
        days: usize,
    ) -> BTreeMap<Month, Decimal> {
        let in_month = |month: Month| {
            let own: Vec<_> = month.first_day().max(horizon.first()).through(month.last_day()).collect();
            let own = || own.iter().map(|&date: &Date| horizon.offset(date));
            let tax = trade.iter().map(|(side, trade)| {
                let estimated =
                    books.currency().round_f64(own().map(|day| trade.estimate.invoiced.on(day)).sum());
                let ordered: Money = own().map(|day| trade.orders.invoiced.on(day)).sum();
                side.cash(estimated + ordered) * self.shares[side]
            });
            (month, tax.sum())
        };
        let first = horizon.first().month();
        (0..=horizon.date(days - 1).month() - first).map(|later| in_month(first + later)).collect()
    }
}

impl Remittance {
    pub fn name(&self, books: &Books) -> String {
        let what = if books.settings.tax.is_some() { "Sales tax" } else { "Change in sales tax" };
        format!("{what} to {}", words::date(self.month.last_day()))
    }
}

/// Tax collected less tax paid in each of the latest months: from its actual figures, or else from its invoices.
fn to_date(books: &Books, months: i32) -> BTreeMap<Month, Decimal> {
    let mut tax = BTreeMap::<Month, Decimal>::new();
    let first = (books.as_of.month() + -months).first_day();
    for side in Side::BOTH {
        let rate = books.settings.tax_rate(side);
        let mut by_day = vec![Money::ZERO; first.through(books.as_of).count()];
        for document in books.ledger(side).into_iter().flat_map(|ledger| &ledger.documents) {
            let day = usize::try_from(document.issued - first).ok().and_then(|day| by_day.get_mut(day));
            day.into_iter().for_each(|day| *day += document.amount);
        }
        let mut own = BTreeMap::<Month, Decimal>::new();
        for (date, invoiced) in first.through(books.as_of).zip(by_day) {
            *own.entry(date.month()).or_default() += side.cash(invoiced) * tax_in(rate);
        }
        own.extend(books.actual_months().filter_map(|row| {
            let net = if side == Side::Receivable { row.revenue } else { row.purchases? };
            Some((row.month, side.cash(net) * rate))
        }));
        own.into_iter().for_each(|(month, amount)| *tax.entry(month).or_default() += amount);
    }
    tax
}

/// The share of a gross amount that is tax: at 20%, 20 of 120.
fn tax_in(rate: Share) -> Decimal {
    rate.decimal() / (Decimal::ONE + rate.decimal())
}

pub(crate) fn finding(books: &Books, evidence: &Evidence) -> Option<Finding> {
    let settings = &books.settings;
    let is_paid = |it: &&Item| it.is_forecast() && it.source != ItemSource::ProfitAndLoss;
    let mut taxes = evidence.items.iter().filter(is_paid).filter(|it| it.category() == Category::Tax);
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
        "Sales tax is paid over as the settings say, and perhaps again by {} ({}). Keep one of them.",
        twice.name, twice.basis
    );
    Some(Finding::warning(FindingCode::TaxPaidTwice, message))
}
