//! Figures over time, which the page's script draws.

use askama::Template;
use askama::filters::HtmlSafe;
use serde_json::json;

#[derive(Template)]
#[template(path = "app/series.html")]
pub struct Series {
    title: &'static str,
    json: String,
}

impl HtmlSafe for Series {}

impl Series {
    /// Each point is a time in seconds and a value for each line, the oldest first. None if there is no line to draw.
    pub fn new(title: &'static str, lines: [&str; 4], points: &[(i64, [Option<f64>; 4])]) -> Option<Series> {
        (points.len() > 1)
            .then(|| Series { title, json: json!({"lines": lines, "points": points}).to_string() })
    }
}
