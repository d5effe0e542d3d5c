//! One horizontal bar. Bars on one scale, a table's row each, make a chart whose labels wrap as text does.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::words;

use super::Scale;

/// In percent: wide enough that a small value beside a huge one is still seen.
const THINNEST: f64 = 0.4;

#[derive(Clone, Debug, Template)]
#[template(path = "charts/bar.html")]
pub struct Bar {
    pub(super) left: f64,
    pub(super) width: f64,
    pub(super) fill: Fill,
    /// Drawn only where the scale has negative values.
    zero: Option<f64>,
    mark: Option<f64>,
    /// Where lines join it to the bars above and below.
    pub(super) joins: [Option<f64>; 2],
}

impl HtmlSafe for Bar {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Accent,
    Muted,
    Ink,
}

impl Bar {
    pub fn new(scale: Scale, value: f64, fill: Fill) -> Bar {
        Bar::between(scale, 0.0, value, fill)
    }

    pub fn between(scale: Scale, from: f64, to: f64, fill: Fill) -> Bar {
        let (left, right) = (scale.percent(from.min(to)), scale.percent(from.max(to)));
        let width = if from == to { 0.0 } else { words::round(right - left, 2).max(THINNEST) };
        let zero = Some(scale.percent(0.0)).filter(|&zero| zero > 0.0);
        Bar {
            left: left.min(words::round(100.0 - width, 2)),
            width,
            fill,
            zero,
            mark: None,
            joins: [None; 2],
        }
    }

    /// With a tick at a value to compare it with.
    pub fn marked(self, scale: Scale, value: f64) -> Bar {
        Bar { mark: Some(scale.percent(value)), ..self }
    }

    fn class(&self) -> &'static str {
        match self.fill {
            Fill::Accent => "accent",
            Fill::Muted => "muted",
            Fill::Ink => "ink",
        }
    }
}
