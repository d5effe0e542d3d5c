//! What money and stock cost, and what foreign money is worth, as facts.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use wco_ledger::{Books, Fact, Value, words};

pub(crate) fn facts(books: &Books) -> Vec<Fact> {
    let settings = &books.settings;
    let ratio = |name: &str, label: &str, rate: f64, method: String| {
        Fact::new(format!("rate.{name}"), label, Value::ratio(rate), method)
    };
    let set = || "From the settings".to_owned();
    let capital = settings
        .benchmark_rate
        .as_ref()
        .map_or(set(), |it| format!("{} and the spread in the settings", it.series));
    let mut facts = vec![
        ratio("cost_of_capital", "Cost of capital", settings.cost_of_capital.to_f64(), capital),
        ratio(
            "interest",
            "Interest saved on freed cash",
            settings.interest_rate().to_f64(),
            "The facility's rate if it has one, and at most the cost of capital".to_owned(),
        ),
        ratio("carrying_cost", "Carrying cost of inventory", settings.carrying_cost_rate.to_f64(), set()),
    ];
    facts.extend(settings.benchmark_rate.iter().map(|it| {
        let method = format!("{} on {}", it.series, words::date(it.date));
        ratio("benchmark", "Benchmark rate of interest", it.rate.to_f64().unwrap_or_default(), method)
    }));
    facts.extend(books.rates_in_use().into_iter().filter_map(|it| {
        let worth =
            it.rate.checked_mul(Decimal::ONE_THOUSAND).filter(|it| *it <= wco_ledger::Money::LIMIT.into())?;
        let method = format!("At the rate of {}, {}", words::date(it.date), books.place(it.origin));
        let id = format!("rate.{}", it.currency).to_lowercase();
        let label = format!("Worth of a thousand {}", it.currency);
        Some(Fact::new(id, label, Value::Money(books.currency().round(worth)), method))
    }));
    facts
}
