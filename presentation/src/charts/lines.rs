//! A few series over evenly spaced periods.

use askama::Template;
use askama::filters::HtmlSafe;

use super::Scale;
use super::readout::{Readout, readouts};

const MOST_LABELS: usize = 5;

#[derive(Template)]
#[template(path = "charts/lines.html")]
pub struct LineChart {
    title: String,
    amounts: Vec<(f64, String)>,
    across: Vec<(f64, String)>,
    /// Each one's name and its points.
    lines: Vec<(String, Vec<(f64, f64)>)>,
    readouts: Vec<Readout>,
}

impl HtmlSafe for LineChart {}

impl LineChart {
    /// Each series has a value or none for each period. None unless one has two values.
    pub fn new(
        title: &str,
        periods: &[String],
        mut series: Vec<(&str, Vec<Option<f64>>)>,
        words: impl Fn(f64) -> String,
    ) -> Option<LineChart> {
        series.retain(|(_, values)| values.iter().any(Option::is_some));
        series.iter().find(|(_, values)| values.iter().flatten().count() > 1)?;
        let (scale, amounts) = Scale::upright(series.iter().flat_map(|it| it.1.iter().flatten().copied()));
        let x = |at: usize| Scale::covering([periods.len() as f64]).percent(at as f64 + 0.5);
        let line = |(name, values): &(&str, Vec<Option<f64>>)| {
            let known = values.iter().enumerate().filter_map(|(at, value)| Some((x(at), scale.y((*value)?))));
            ((*name).to_owned(), known.collect())
        };
        let read = |(at, period): (usize, &String)| {
            let values = series
                .iter()
                .filter_map(|(name, values)| Some(format!("{name} {}", words((*values.get(at)?)?))));
            (x(at), format!("{period}: {}", values.collect::<Vec<_>>().join(" · ")))
        };
        let labelled = periods.iter().enumerate().rev().step_by(periods.len().div_ceil(MOST_LABELS));
        Some(LineChart {
            title: title.to_owned(),
            amounts,
            across: labelled.map(|(at, period)| (x(at), period.clone())).collect(),
            lines: series.iter().map(line).collect(),
            readouts: readouts(periods.iter().enumerate().map(read).collect()),
        })
    }
}
