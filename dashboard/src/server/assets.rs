//! The files that pages load, all inside the binary.

use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

static STYLES: LazyLock<String> = LazyLock::new(|| {
    [wco_presentation::STYLES, include_str!("../../assets/frame.css"), include_str!("../../assets/pages.css")]
        .concat()
});

const FILES: [(&str, &str, &str); 6] = [
    ("icon.svg", "image/svg+xml", include_str!("../../assets/icon.svg")),
    ("forms.js", SCRIPT, include_str!("../../assets/forms.js")),
    ("upload.js", SCRIPT, include_str!("../../assets/upload.js")),
    ("live.js", SCRIPT, include_str!("../../assets/live.js")),
    ("scenarios.js", SCRIPT, include_str!("../../assets/scenarios.js")),
    ("treasury.js", SCRIPT, include_str!("../../assets/treasury.js")),
];
const SCRIPT: &str = "text/javascript; charset=utf-8";

pub async fn file(Path(name): Path<String>) -> Response {
    let styles = ("app.css", "text/css; charset=utf-8", STYLES.as_str());
    match FILES.into_iter().chain([styles]).find(|(own, ..)| *own == name) {
        Some((_, media, text)) => {
            ([(header::CONTENT_TYPE, media), (header::CACHE_CONTROL, "max-age=300")], text).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
