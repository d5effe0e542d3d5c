//! The API's handlers. Each turns a request into one call on a workspace.

pub mod advice;
pub mod books;
pub mod jobs;
pub mod letters;
pub mod people;
pub mod plan;
pub mod prompts;
pub mod runs;
pub mod schedule;
pub mod session;
pub mod treasury;
pub mod weekly;

use axum::body::Body;
use axum::extract::Request;
use axum::http::header;
use axum::response::{IntoResponse, NoContent, Response};
use wco_orchestrator::Error;
use wco_service::Workspace;

use super::App;
use super::failure::Failure;

type Done = Result<NoContent, Failure>;

/// A company with no run has none of them.
fn or_none<T>(found: Result<Vec<T>, Error>) -> Result<Vec<T>, Error> {
    if let Err(Error::NoRuns) = found { Ok(Vec::new()) } else { found }
}

/// `name` is never a user's text.
fn download(name: &str, media: &'static str, body: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    (
        [
            (header::CONTENT_TYPE, format!("{media}; charset=utf-8")),
            (header::CONTENT_DISPOSITION, disposition),
        ],
        body,
    )
        .into_response()
}

/// One that says that it is too large is refused unread.
async fn upload(app: &App, workspace: &Workspace, request: Request<Body>) -> Result<Vec<u8>, Failure> {
    let most = app.service.limits.upload_bytes;
    let stated =
        request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse::<u64>().ok());
    if stated.is_some_and(|bytes| bytes > most) {
        return Err(workspace.too_large().into());
    }
    let bytes = axum::body::to_bytes(request.into_body(), most.try_into().unwrap_or(usize::MAX)).await;
    Ok(bytes.map_err(|_| workspace.too_large())?.into())
}
