//! One JSON POST, within limits of time and size.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderName, RETRY_AFTER};
use reqwest::{Client, Response, StatusCode, Url, redirect};
use serde_json::Value;
use tokio::sync::OnceCell;

use crate::{ApiKey, Cause, Endpoint, ModelError, Reply, SetupError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
pub(crate) const MAX_REPLY_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub(crate) struct Route {
    url: Url,
    headers: HeaderMap,
    key: Option<ApiKey>,
    timeout: Duration,
    /// Built on first use: that reads the system's certificates and proxy, which a rehearsal never needs.
    client: OnceCell<Client>,
}

/// How a provider's JSON is read.
pub(crate) struct Dialect {
    pub reply: fn(&Value) -> Result<Reply, ModelError>,
    /// What the `error` object adds to the HTTP status: a sharper cause, and a time to wait.
    pub error: fn(&Value) -> (Option<Cause>, Option<Duration>),
}

impl Route {
    pub fn new(
        mut base: Url,
        path: &str,
        endpoint: &Endpoint,
        key_header: HeaderName,
        key_prefix: &str,
    ) -> Result<Route, SetupError> {
        base.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
        let mut headers = HeaderMap::new();
        if let Some(key) = &endpoint.key {
            headers.insert(key_header, key.header(key_prefix)?);
        }
        Ok(Route {
            url: base,
            headers,
            key: endpoint.key.clone(),
            timeout: endpoint.timeout,
            client: OnceCell::new(),
        })
    }

    pub fn url(&self) -> String {
        self.url.to_string()
    }

    pub async fn post(&self, body: &Value, dialect: &Dialect) -> Result<Reply, ModelError> {
        self.exchange(body, dialect).await.map_err(|mut error| {
            // Some servers quote the key that they refuse.
            if let Some(key) = &self.key {
                error.detail = key.redact(&error.detail);
            }
            error
        })
    }

    /// Gets `path`, in the place of the last `levels` parts of its own.
    pub async fn get(&self, levels: usize, path: &str, query: Option<&str>) -> Option<Value> {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{path}", self.url.path().rsplitn(levels + 1, '/').last()?));
        url.set_query(query);
        let client = self.client.get_or_try_init(|| async { self.build_client() }).await.ok()?;
        read_json(client.get(url).headers(self.headers.clone()).send().await.ok()?).await.ok()
    }

    async fn exchange(&self, body: &Value, dialect: &Dialect) -> Result<Reply, ModelError> {
        let client =
            self.client.get_or_try_init(|| async { self.build_client() }).await.map_err(network_error)?;
        let request = client.post(self.url.clone()).headers(self.headers.clone()).json(body);
        let response = request.send().await.map_err(network_error)?;
        let status = response.status();
        let header_wait = response.headers().get(RETRY_AFTER).and_then(|value| seconds(value.to_str().ok()?));
        let answer = read_json(response).await;
        if status.is_success() {
            return (dialect.reply)(&answer?);
        }
        // A gateway's error page is not JSON, and then the status says enough.
        let answer = answer.unwrap_or_default();
        let error = answer.get("error").unwrap_or(&answer);
        let (cause, wait) = (dialect.error)(error);
        let detail = match error["message"].as_str().or(error.as_str()) {
            _ if status.is_redirection() => {
                "the server redirects elsewhere, and redirects are not followed".into()
            }
            Some(message) => format!("HTTP {}: {message}", status.as_u16()),
            None => format!("HTTP {}", status.as_u16()),
        };
        let cause = cause.unwrap_or_else(|| cause_of(status));
        Err(ModelError { retry_after: wait.or(header_wait), ..ModelError::new(cause, detail) })
    }

    fn build_client(&self) -> reqwest::Result<Client> {
        let builder = Client::builder()
            .user_agent(concat!("wco/", env!("CARGO_PKG_VERSION")))
            // A redirect would carry the key and the prompt to a server that nobody chose.
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(self.timeout);
        // People run a local model to keep data on the machine, so it must not go by way of a proxy.
        if is_local(&self.url) { builder.no_proxy() } else { builder }.build()
    }
}

fn is_local(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback() || ip.is_unspecified())
}

async fn read_json(mut response: Response) -> Result<Value, ModelError> {
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(network_error)? {
        if bytes.len() + chunk.len() > MAX_REPLY_BYTES {
            return Err(ModelError::new(Cause::Garbled, format!("it is over {} MB", MAX_REPLY_BYTES >> 20)));
        }
        bytes.extend_from_slice(&chunk);
    }
    serde_json::from_slice(&bytes).map_err(|_| ModelError::new(Cause::Garbled, "it is not JSON"))
}

fn cause_of(status: StatusCode) -> Cause {
    match status.as_u16() {
        401 | 403 => Cause::Key,
        402 => Cause::Quota,
        404 => Cause::UnknownModel,
        429 => Cause::RateLimit,
        408 | 500..=599 => Cause::Unavailable,
        _ => Cause::Refused,
    }
}

fn network_error(error: reqwest::Error) -> ModelError {
    let cause = if error.is_connect() || error.is_builder() {
        Cause::Unreachable
    } else if error.is_timeout() {
        return ModelError::new(Cause::Timeout, "");
    } else {
        Cause::Unavailable
    };
    // The outer layers say only that a request failed.
    let mut root: &dyn Error = &error;
    while let Some(source) = root.source() {
        root = source;
    }
    ModelError::new(cause, root.to_string())
}

/// Reads a count of seconds, such as `36` or `0.5`.
pub(crate) fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

/// A token count. Providers leave out those that are zero.
pub(crate) fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}
