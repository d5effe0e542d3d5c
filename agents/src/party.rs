//! The facts of one customer or supplier.

use wco_forecast::{Profile, YEAR_DAYS};
use wco_ledger::{Bucket, Date, Fact, RowFilter, Side, Value};

/// Ids and labels are relative to the party.
pub(crate) fn facts(side: Side, name: &str, profile: &Profile, as_of: Date) -> Vec<Fact> {
    let open = |buckets: &[Bucket]| RowFilter::Open {
        side,
        buckets: buckets.to_vec(),
        party: Some(name.to_owned()),
    };
    let all = open(&Bucket::ALL);
    let overdue = open(&Bucket::ALL[1..]);
    let year = RowFilter::Issued { side, since: as_of - (YEAR_DAYS - 1), party: Some(name.to_owned()) };
    let money = |amount| Some(Value::Money(amount));
    let days = |mean: Option<f64>| mean.map(Value::days);
    let lateness = "Mean days from due to paid, weighted by amount; early is negative";
    let so_far = "Mean days from due to paid, weighted by amount. An open invoice that is already later counts as paid today";
    let figures = [
        ("balance", "balance", money(profile.balance), "The sum of its open amounts, credits included", &all),
        (
            "overdue",
            "overdue",
            money(profile.overdue + profile.overdue_credits),
            "The sum of its open amounts past due, after credits",
            &overdue,
        ),
        (
            "days_overdue",
            "overdue by",
            days(profile.days_overdue.get()),
            "Mean days past due, weighted by amount",
            &overdue,
        ),
        (
            "billed",
            "billed in the last year, as far as the ledger shows",
            money(profile.billed),
            "Issued in the last year, with anything older still open",
            &year,
        ),
        (
            "terms",
            "credit terms",
            days(profile.terms.get()),
            "Mean days from issued to due, weighted by amount",
            &year,
        ),
        ("days_late", "lateness in the last year", days(profile.late_so_far.get()), so_far, &year),
        (
            "days_late_recently",
            "lateness in the last quarter",
            days(profile.late_recently.get()),
            lateness,
            &year,
        ),
        ("days_late_earlier", "lateness before that", days(profile.late_earlier.get()), lateness, &year),
    ];
    let fact = |(id, label, value, method, rows): (&str, &str, Option<Value>, &str, &RowFilter)| {
        Some(Fact::new(id, label, value?, method).from_rows(rows.clone()))
    };
    figures.into_iter().filter_map(fact).collect()
}
