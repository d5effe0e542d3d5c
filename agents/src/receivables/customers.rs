//! Customers by lateness and trend, and how much rests on the largest.

use wco_forecast::{Basis, Outlook, Profile};
use wco_ledger::{Fact, Id, Ledger, Money, PartyId, Value, words};
use wco_report::{Customer, Receivables, Trend};

/// A smaller change in lateness than this is ordinary scatter.
const TREND_DAYS: f64 = 5.0;
const CHRONIC_DAYS_LATE: f64 = 15.0;
const CHRONIC_DAYS_OVERDUE: f64 = 30.0;

/// Any that has stopped paying first, then the most overdue money, then the largest balance.
pub(super) fn ranked(ledger: &Ledger, outlook: &Outlook) -> Vec<(PartyId, Customer)> {
    let owed: Money = outlook.profiles.iter().map(|profile| profile.balance.max(Money::ZERO)).sum();
    let tenths = |days: Option<f64>| days.map(|days| words::round(days, 1));
    let mut never_paid = vec![Money::ZERO; outlook.profiles.len()];
    for invoice in outlook.open.iter().filter(|it| matches!(it.basis, Basis::Stopped | Basis::Aging(_))) {
        never_paid[ledger.document(invoice.document).party.index()] +=
            invoice.owed - invoice.flows.iter().map(|flow| flow.amount).sum();
    }
    let customer = |party: PartyId, profile: &Profile| Customer {
        name: ledger.parties.name(party).to_owned(),
        balance: profile.balance,
        overdue: profile.overdue + profile.overdue_credits,
        share: if profile.balance.is_positive() {
            words::round(profile.balance.to_f64() / owed.to_f64(), 4)
        } else {
            0.0
        },
        terms_days: tenths(profile.terms.get()),
        days_late: tenths(profile.late_so_far.get()),
        days_overdue: tenths(profile.days_overdue.get()),
        trend: trend(profile),
        chronic: is_chronic(profile),
        stopped_days: profile.stop.map(|stop| stop.days),
        expected_loss: profile.stop.map(|_| never_paid[party.index()]),
    };
    let active = outlook
        .parties()
        .filter(|(_, it)| !it.balance.is_zero() || !it.overdue.is_zero() || it.late.count > 0);
    let mut customers: Vec<_> = active.map(|(party, profile)| (party, customer(party, profile))).collect();
    customers.sort_by_cached_key(|(_, customer)| {
        (customer.stopped_days.is_none(), -customer.overdue, -customer.balance)
    });
    customers
}

pub(crate) fn trend(profile: &Profile) -> Option<Trend> {
    Some(match profile.late_recently.habit()? - profile.late_earlier.habit()? {
        change if change > TREND_DAYS => Trend::Worsening,
        change if change < -TREND_DAYS => Trend::Improving,
        _ => Trend::Steady,
    })
}

/// Late on three payments in four, and by over 15 days on average. Without a payment history, two or
/// more invoices that are over 30 days overdue on average.
pub(crate) fn is_chronic(profile: &Profile) -> bool {
    match profile.late.habit() {
        Some(late) => late > CHRONIC_DAYS_LATE && profile.paid_late * 4 >= profile.late.count * 3,
        None => profile.days_overdue.count >= 2 && profile.days_overdue.get() > Some(CHRONIC_DAYS_OVERDUE),
    }
}

/// The share of what customers owe that the `largest` of them owe.
pub(super) fn concentration(customers: &[Customer], largest: usize) -> Option<f64> {
    let mut balances: Vec<_> =
        customers.iter().map(|it| it.balance).filter(|balance| balance.is_positive()).collect();
    balances.sort_by_key(|&balance| -balance);
    let sum = |count| balances.iter().copied().take(count).sum::<Money>().to_f64();
    (!balances.is_empty()).then(|| words::round(sum(largest) / sum(usize::MAX), 4))
}

/// A count of none is given only where payment history could have shown some.
pub(super) fn facts(section: &Receivables, outlook: &Outlook) -> Vec<Fact> {
    let count = |is: fn(&&Customer) -> bool, can_tell: fn(&Profile) -> bool| {
        let count = section.customers.iter().filter(is).count();
        (count > 0 || outlook.profiles.iter().any(can_tell)).then_some(Value::Count(count))
    };
    let share = "Their balance ÷ the balances of all customers who owe";
    let chronic = "Late on three payments in four and by over 15 days on average; without a history, two or more \
                   invoices over 30 days overdue on average";
    let worsening = "Paid over 5 days later in the last 90 days than in the rest of the year";
    let figures = [
        (
            "expected_loss",
            "Expected loss on customers that have stopped paying",
            section.expected_loss.map(Value::Money),
            "Their open invoices, less all that the forecast ever expects of them",
        ),
        (
            "largest_share",
            "Largest customer's share of receivables",
            section.largest_share.map(Value::Ratio),
            share,
        ),
        ("top_five_share", "Five largest customers' share", section.top_five_share.map(Value::Ratio), share),
        (
            "chronic_payers",
            "Chronic late payers",
            count(|it| it.chronic, |it| it.late.habit().is_some()),
            chronic,
        ),
        (
            "worsening_payers",
            "Customers paying later than before",
            count(|it| it.trend == Some(Trend::Worsening), |it| trend(it).is_some()),
            worsening,
        ),
    ];
    let fact = |(name, label, value, method): (&str, &str, Option<Value>, &str)| {
        Some(
            Fact::new(format!("receivables.{name}"), label, value?, method)
                .from_facts(["receivables.balance"]),
        )
    };
    figures.into_iter().filter_map(fact).collect()
}
