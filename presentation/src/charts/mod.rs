//! Inline SVG charts.
//!
//! Across the page, positions are percentages of the chart's width. So a chart fits a phone or a sheet of
//! paper with no script, and its text keeps its size.

mod bar;
mod cash;
mod lines;
mod readout;
mod replay;
mod scale;
mod scenarios;
mod service;
mod waterfall;

pub use bar::{Bar, Fill};
pub use cash::CashChart;
pub use lines::LineChart;
pub use replay::ReplayChart;
pub use scale::Scale;
pub use scenarios::ScenarioChart;
pub use service::ServiceChart;
pub use waterfall::waterfall;
