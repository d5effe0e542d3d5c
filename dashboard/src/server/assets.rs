//! The files that pages load, all inside the binary.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

const STYLES: &str = concat!(
    include_str!("../../templates/base.css"),
    include_str!("../../templates/charts/charts.css"),
    include_str!("../../templates/report.css"),
    include_str!("../../assets/vendor/uPlot.min.css"),
    include_str!("../../assets/frame.css"),
    include_str!("../../assets/pages.css"),
);

const FILES: [(&str, &str, &str); 9] = [
    ("app.css", "text/css; charset=utf-8", STYLES),
    ("icon.svg", "image/svg+xml", include_str!("../../assets/icon.svg")),
    ("forms.js", SCRIPT, include_str!("../../assets/forms.js")),
    ("upload.js", SCRIPT, include_str!("../../assets/upload.js")),
    ("live.js", SCRIPT, include_str!("../../assets/live.js")),
    ("scenarios.js", SCRIPT, include_str!("../../assets/scenarios.js")),
    ("treasury.js", SCRIPT, include_str!("../../assets/treasury.js")),
    ("series.js", SCRIPT, include_str!("../../assets/series.js")),
    ("uplot.js", SCRIPT, include_str!("../../assets/vendor/uPlot.iife.min.js")),
];
const SCRIPT: &str = "text/javascript; charset=utf-8";

pub async fn file(Path(name): Path<String>) -> Response {
    match FILES.into_iter().find(|(own, ..)| *own == name) {
        Some((_, media, text)) => {
            ([(header::CONTENT_TYPE, media), (header::CACHE_CONTROL, "max-age=300")], text).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
