//! DSO by counting back through each month's own sales, which a seasonal month does not distort.

use wco_ledger::{Books, Fact, Money, RowFilter, Value, words};
use wco_report::Receivables;

/// The days of sales, the latest first, that it takes to make up `balance` net of tax.
///
/// What is left when the months run out, or meet a gap, is counted at their mean daily sales.
pub(super) fn dso(books: &Books, balance: Money) -> Option<f64> {
    let mut left = balance.to_f64().max(0.0) / (1.0 + books.settings.sales_tax_rate.to_f64());
    let latest = books.actual_months().next()?.month;
    if left == 0.0 {
        return Some(0.0);
    }
    let months = books.actual_months().zip(0..).take_while(|(row, back)| latest - row.month == *back);
    let mut days = 0.0;
    let mut sold = 0.0;
    for (row, _) in months {
        let sales = row.revenue.to_f64().max(0.0);
        let length = f64::from(row.month.days());
        if left <= sales {
            return Some(words::round(days + left / sales * length, 1));
        }
        (left, days, sold) = (left - sales, days + length, sold + sales);
    }
    (sold > 0.0).then(|| words::round(days + left / sold * days, 1))
}

pub(super) fn facts(books: &Books, section: &Receivables) -> Vec<Fact> {
    let latest = books.actual_months().next().map(|row| row.month);
    let skipped = latest.filter(|month| month.last_day() < books.as_of).map(|month| {
        format!(". It starts from {month}, the latest actual month: the days since, and their sales, are not counted")
    });
    let skipped = skipped.unwrap_or_default();
    let fact = |(name, label, days, of, input): (&str, &str, Option<f64>, &str, &str)| {
        let method = format!(
            "The days of each month's sales, the latest first, that make up {of}, net of tax; past the last \
             month, at their mean{skipped}"
        );
        let fact = Fact::new(format!("receivables.{name}"), label, Value::Days(days?), method);
        Some(fact.from_facts([input]).from_rows(RowFilter::Months { count: books.actual_months().count() }))
    };
    let figures = [
        ("countback_dso", "Countback DSO", section.countback_dso, "receivables", "receivables.balance"),
        (
            "best_possible_dso",
            "Best-possible DSO",
            section.best_possible_dso,
            "what is not yet due",
            "receivables.aging.current",
        ),
    ];
    figures.into_iter().filter_map(fact).collect()
}
