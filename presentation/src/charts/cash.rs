//! Daily cash over the 13 weeks, with its band, the minimum and the roadmap.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::{Money, words};
use wco_report::{Band, Forecast, Report};

use super::Scale;
use super::readout::{Readout, readouts};

/// Positions are percentages of the plot, from its left and its top.
#[derive(Template)]
#[template(path = "charts/cash.html")]
pub struct CashChart {
    currency: &'static str,
    amounts: Vec<(f64, String)>,
    weeks: Vec<WeekSpan>,
    /// Each of the three is a list of SVG points, empty if there is nothing to draw.
    base: String,
    roadmap: String,
    band: String,
    minimum: Tick,
    low: LowPoint,
    readouts: Vec<Readout>,
}

impl HtmlSafe for CashChart {}

struct Tick {
    y: f64,
    label: String,
}

struct WeekSpan {
    left: f64,
    width: f64,
    middle: f64,
    end: String,
    at_risk: bool,
}

struct LowPoint {
    x: f64,
    y: f64,
    anchor: &'static str,
    label: String,
    at_risk: bool,
}

impl CashChart {
    /// None without accounts.
    pub fn new(report: &Report) -> Option<CashChart> {
        let forecast = &report.forecast;
        let (opening, lowest) = (forecast.opening_cash?, forecast.lowest?);
        let from_opening =
            |days: &[Money]| [opening].iter().chain(days).map(|cash| cash.to_f64()).collect::<Vec<_>>();
        let base = from_opening(&forecast.daily_cash);
        let has_steps = !report.roadmap.steps.is_empty();
        let roadmap = if has_steps { from_opening(&report.roadmap.daily_cash) } else { Vec::new() };
        let edges =
            band_edge(forecast, &base, |band| band.p10).zip(band_edge(forecast, &base, |band| band.p90));
        let (p10, p90) = edges.unwrap_or_default();

        let minimum = forecast.minimum_cash.to_f64();
        let values = [&base, &roadmap, &p10, &p90].into_iter().flatten().copied();
        let (scale, amounts) = Scale::upright(values.chain([minimum]));
        let days = Scale::covering([forecast.daily_cash.len() as f64]);
        let x = |day: usize| days.percent(day as f64);
        let points = |series: &[f64]| {
            series
                .iter()
                .enumerate()
                .map(|(day, &cash)| format!("{},{}", x(day), scale.y(cash)))
                .collect::<Vec<_>>()
        };
        let weeks = forecast.weeks.iter().map(|week| {
            let [left, right] =
                [week.start - 1, week.end].map(|day| days.percent(f64::from(day - report.as_of)));
            WeekSpan {
                left,
                width: words::round(right - left, 2),
                middle: words::round(f64::midpoint(left, right), 2),
                end: if week.days() > 3 { words::day_and_month(week.end) } else { String::new() },
                at_risk: week.at_risk,
            }
        });
        let low_x = days.percent(f64::from(lowest.date - report.as_of));
        let money = |amount| words::money(amount, report.currency);
        let read = |day: usize| {
            let at = |series: &[f64]| series.get(day).map(|&cash| money(report.currency.round_f64(cash)));
            let others = [("with the roadmap", at(&roadmap)), ("bad case", at(&p10))];
            let others: String =
                others.into_iter().filter_map(|(name, it)| Some(format!(" · {name} {}", it?))).collect();
            (
                x(day),
                format!(
                    "{}: {}{others}",
                    words::day_and_month(report.as_of + day as i32),
                    at(&base).unwrap_or_default()
                ),
            )
        };
        Some(CashChart {
            readouts: readouts((1..base.len()).map(read).collect()),
            currency: report.currency.code(),
            amounts,
            weeks: weeks.collect(),
            base: points(&base).join(" "),
            roadmap: points(&roadmap).join(" "),
            band: points(&p90)
                .into_iter()
                .chain(points(&p10).into_iter().rev())
                .collect::<Vec<_>>()
                .join(" "),
            minimum: Tick { y: scale.y(minimum), label: money(forecast.minimum_cash) },
            low: LowPoint {
                x: low_x,
                y: scale.y(lowest.cash.to_f64()),
                anchor: anchor(low_x),
                label: format!("{} on {}", money(lowest.cash), words::day_and_month(lowest.date)),
                at_risk: lowest.cash < forecast.minimum_cash,
            },
        })
    }
}

/// Keeps a label inside the plot.
fn anchor(x: f64) -> &'static str {
    match x {
        ..25.0 => "start",
        75.0.. => "end",
        _ => "middle",
    }
}

/// The band is known at each week's close. In between, its distance from the daily line changes evenly:
/// a straight edge would leave a mid-week dip outside its own band.
fn band_edge(forecast: &Forecast, base: &[f64], edge: fn(Band) -> Option<Money>) -> Option<Vec<f64>> {
    let mut distances = vec![0.0];
    let mut before = 0.0;
    for week in &forecast.weeks {
        let after = (edge(week.bands.closing_cash)? - week.closing_cash?).to_f64();
        distances.extend(
            (1..=week.days()).map(|day| before + (after - before) * f64::from(day) / f64::from(week.days())),
        );
        before = after;
    }
    Some(base.iter().zip(distances).map(|(cash, distance)| cash + distance).collect())
}
