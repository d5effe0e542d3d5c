//! Past forecasts of the coming week, with their band, against the cash that came.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::{Currency, Money, words};
use wco_report::PastForecast;

use super::Scale;
use super::readout::{Readout, readouts};

const MOST_DATES: usize = 5;

/// Positions are percentages of the plot, from its left and its top.
#[derive(Template)]
#[template(path = "charts/replay.html")]
pub struct ReplayChart {
    currency: &'static str,
    amounts: Vec<(f64, String)>,
    across: Vec<(f64, String)>,
    readouts: Vec<Readout>,
    /// Each of the two is a list of SVG points.
    band: String,
    expected: String,
    actual: Vec<Dot>,
}

impl HtmlSafe for ReplayChart {}

struct Dot {
    x: f64,
    y: f64,
    is_outside: bool,
}

impl ReplayChart {
    /// None with too few to draw a line.
    pub fn new(forecasts: &[PastForecast], currency: Currency) -> Option<ReplayChart> {
        let [first, .., last] = forecasts else { return None };
        let (low, high) = (
            |it: &PastForecast| it.band.p10.unwrap_or(it.expected),
            |it: &PastForecast| it.band.p90.unwrap_or(it.expected),
        );
        let (scale, amounts) =
            Scale::upright(forecasts.iter().flat_map(|it| [high(it), it.actual]).map(Money::to_f64));
        let days = Scale::covering([f64::from(last.made_on - first.made_on)]);
        let x = |it: &PastForecast| days.percent(f64::from(it.made_on - first.made_on));
        let point = |it: &PastForecast, amount: Money| format!("{},{}", x(it), scale.y(amount.to_f64()));
        let (upper, lower) =
            (forecasts.iter().map(|it| point(it, high(it))), forecasts.iter().map(|it| point(it, low(it))));
        let dot = |it| Dot {
            x: x(it),
            y: scale.y(it.actual.to_f64()),
            is_outside: !(low(it)..=high(it)).contains(&it.actual),
        };
        let dated = forecasts.iter().step_by(forecasts.len().div_ceil(MOST_DATES));
        let read = |it: &PastForecast| {
            let [expected, actual] = [it.expected, it.actual].map(|it| words::money(it, currency));
            (
                x(it),
                format!("{}: forecast {expected} · actual {actual}", words::day_and_month(it.made_on + 7)),
            )
        };
        Some(ReplayChart {
            readouts: readouts(forecasts.iter().map(read).collect()),
            currency: currency.code(),
            amounts,
            across: dated.map(|it| (x(it), words::day_and_month(it.made_on + 7))).collect(),
            band: upper.chain(lower.rev()).collect::<Vec<_>>().join(" "),
            expected: forecasts.iter().map(|it| point(it, it.expected)).collect::<Vec<_>>().join(" "),
            actual: forecasts.iter().map(dot).collect(),
        })
    }
}
