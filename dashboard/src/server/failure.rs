//! One shape for every error, and the headers that every answer gets.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use schemars::JsonSchema;
use serde::Serialize;
use wco_orchestrator::{Error, Fault};

use super::{App, pages};
use crate::RenderError;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];
const REJECTION_BYTES: usize = 10_000;

pub type Reply<T> = Result<Json<T>, Failure>;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Failure {
    #[serde(skip)]
    pub status: StatusCode,
    /// The status's name, such as `not_found`.
    code: String,
    /// What is wrong, and what to do.
    pub message: String,
    /// For books that cannot be used, the first faults, each with its place.
    details: Vec<String>,
    /// For the log alone, since it may name the server's own places.
    #[serde(skip)]
    cause: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ErrorBody {
    error: Failure,
}

impl Failure {
    pub fn new(fault: Fault, message: impl Into<String>) -> Failure {
        let status = match fault {
            Fault::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
            Fault::Unproven => StatusCode::UNAUTHORIZED,
            Fault::Forbidden => StatusCode::FORBIDDEN,
            Fault::Missing => StatusCode::NOT_FOUND,
            Fault::Conflict => StatusCode::CONFLICT,
            Fault::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Fault::Throttled => StatusCode::TOO_MANY_REQUESTS,
            Fault::Upstream => StatusCode::BAD_GATEWAY,
            Fault::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Fault::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Failure::with_status(status, message.into())
    }

    fn with_status(status: StatusCode, message: String) -> Failure {
        let code = status.canonical_reason().unwrap_or("error").to_lowercase().replace(' ', "_");
        Failure { status, code, message, details: Vec::new(), cause: None }
    }

    /// What axum answered before any handler ran.
    async fn of_rejection(response: Response) -> Failure {
        let status = response.status();
        let body = axum::body::to_bytes(response.into_body(), REJECTION_BYTES).await.unwrap_or_default();
        let message = match status {
            StatusCode::NOT_FOUND => "Nothing is at this address.".to_owned(),
            StatusCode::METHOD_NOT_ALLOWED => {
                "This address does not take that method. See /api/openapi.json.".to_owned()
            }
            _ => String::from_utf8_lossy(&body).replace(
                "Failed to deserialize the JSON body into the target type",
                "A field cannot be used",
            ),
        };
        Failure::with_status(status, message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        match error {
            _ if error.is_of_the_store() => Failure {
                cause: Some(error.to_string()),
                ..Failure::new(
                    error.fault(),
                    "The store cannot be used just now. Try again shortly; the server's log says why.",
                )
            },
            _ => Failure { details: error.details(), ..Failure::new(error.fault(), error.remote_message()) },
        }
    }
}

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Failure {
        Failure {
            cause: Some(error.to_string()),
            ..Failure::new(Fault::Internal, "This could not be written, by a fault in wco. Please report it.")
        }
    }
}

/// [`finish`] gives it a body, once it is known who reads it.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

pub async fn finish(State(app): State<App>, request: Request, next: Next) -> Response {
    let uri = request.uri().clone();
    let mut response = next.run(request).await;
    let failure = match response.extensions_mut().remove::<Failure>() {
        None if response.status().is_client_error() => Err(Failure::of_rejection(response).await),
        None => Ok(response),
        Some(failure) => Err(failure),
    };
    let mut response = failure.unwrap_or_else(|failure| {
        failure.cause.iter().for_each(|cause| app.service.log(&format!("{}: {cause}", uri.path())));
        answer(failure, &uri)
    });
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn answer(failure: Failure, uri: &Uri) -> Response {
    match (uri.path().starts_with("/api/"), failure.status) {
        (true, status @ StatusCode::UNAUTHORIZED) => {
            (status, [(header::WWW_AUTHENTICATE, "Bearer")], Json(ErrorBody { error: failure }))
                .into_response()
        }
        (true, status) => (status, Json(ErrorBody { error: failure })).into_response(),
        (false, StatusCode::UNAUTHORIZED) => Redirect::to(&pages::address(
            "/sign-in",
            &[("next", uri.path_and_query().map_or("/", |it| it.as_str()))],
        ))
        .into_response(),
        (false, status) => (status, pages::entry::failed(&failure)).into_response(),
    }
}
