//! Daily cash under each scenario, on one scale.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::{Money, words};
use wco_report::{Comparison, ScenarioOutcome};

use super::Scale;
use super::readout::{Readout, readouts};

/// Positions are percentages of the plot, from its left and its top.
#[derive(Template)]
#[template(path = "charts/scenarios.html")]
pub struct ScenarioChart {
    currency: &'static str,
    amounts: Vec<(f64, String)>,
    across: Vec<(f64, String)>,
    minimum: (f64, String),
    /// Each one's name and its SVG points, the base first.
    lines: Vec<(String, String)>,
    readouts: Vec<Readout>,
}

impl HtmlSafe for ScenarioChart {}

impl ScenarioChart {
    /// None without accounts.
    pub fn new(comparison: &Comparison) -> Option<ScenarioChart> {
        let (opening, minimum, days) =
            (comparison.opening_cash?, comparison.minimum_cash, comparison.base.daily_cash.len());
        let balances =
            comparison.outcomes().flat_map(|it| it.daily_cash.iter().copied()).chain([opening, minimum]);
        let (scale, amounts) = Scale::upright(balances.map(Money::to_f64));
        let x = |day: usize| Scale::covering([days as f64]).percent(day as f64);
        let line = |it: &ScenarioOutcome| {
            let points = [&opening]
                .into_iter()
                .chain(&it.daily_cash)
                .enumerate()
                .map(|(day, cash)| format!("{},{}", x(day), scale.y(cash.to_f64())));
            (it.name.clone(), points.collect::<Vec<_>>().join(" "))
        };
        let read = |day: usize| {
            let values =
                comparison.outcomes().filter_map(|it| it.daily_cash.get(day)).map(|&it| words::whole(it));
            let date = words::day_and_month(comparison.as_of + 1 + day as i32);
            (x(day + 1), format!("{date}, in the legend’s order: {}", values.collect::<Vec<_>>().join(" · ")))
        };
        Some(ScenarioChart {
            readouts: readouts((0..days).map(read).collect()),
            currency: comparison.currency.code(),
            amounts,
            across: (0..days)
                .step_by(21)
                .map(|day| (x(day), words::day_and_month(comparison.as_of + day as i32)))
                .collect(),
            minimum: (scale.y(minimum.to_f64()), words::money(minimum, comparison.currency)),
            lines: comparison.outcomes().map(line).collect(),
        })
    }
}
