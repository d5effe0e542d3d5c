//! The stock that each service level takes.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::{Currency, Money, words};
use wco_report::ServicePoint;

use super::Scale;
use super::readout::{Readout, readouts};

/// Positions are percentages of the plot, from its left and its top.
#[derive(Template)]
#[template(path = "charts/service.html")]
pub struct ServiceChart {
    currency: &'static str,
    amounts: Vec<(f64, String)>,
    across: Vec<(f64, String)>,
    readouts: Vec<Readout>,
    /// Each of the two is a list of SVG points.
    average: String,
    safety: String,
    setting: Mark,
}

impl HtmlSafe for ServiceChart {}

struct Mark {
    x: f64,
    y: f64,
    anchor: &'static str,
    label: String,
}

impl ServiceChart {
    /// None without a curve.
    pub fn new(curve: &[ServicePoint], currency: Currency) -> Option<ServiceChart> {
        let setting = curve.iter().find(|point| point.is_setting)?;
        let (scale, amounts) = Scale::upright(curve.iter().map(|it| it.average_stock.to_f64()));
        // Service runs from a round level up to 100%.
        let lowest = (curve.first()?.service_level * 10.0).floor() / 10.0;
        let x = |level: f64| Scale::covering([1.0 - lowest]).percent(level - lowest);
        let line = |amount: fn(&ServicePoint) -> Money| {
            let points =
                curve.iter().map(|it| format!("{},{}", x(it.service_level), scale.y(amount(it).to_f64())));
            points.collect::<Vec<_>>().join(" ")
        };
        let levels = (0..=100).step_by(if lowest < 0.8 { 10 } else { 5 }).map(|it| f64::from(it) / 100.0);
        let read = |it: &ServicePoint| {
            let [all, safety] = [it.average_stock, it.safety_stock].map(|it| words::money(it, currency));
            (
                x(it.service_level),
                format!("{}: {all}, of which safety stock {safety}", words::percent(it.service_level)),
            )
        };
        Some(ServiceChart {
            readouts: readouts(curve.iter().map(read).collect()),
            currency: currency.code(),
            amounts,
            across: levels
                .filter(|&level| level >= lowest)
                .map(|level| (x(level), words::percent(level)))
                .collect(),
            average: line(|it| it.average_stock),
            safety: line(|it| it.safety_stock),
            setting: Mark {
                x: x(setting.service_level),
                y: scale.y(setting.average_stock.to_f64()),
                anchor: if x(setting.service_level) < 50.0 { "start" } else { "end" },
                label: format!(
                    "{} at {}",
                    words::money(setting.average_stock, currency),
                    words::percent(setting.service_level)
                ),
            },
        })
    }
}
