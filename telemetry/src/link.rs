//! Requests to a collector, within limits of time and size.

use std::error::Error;
use std::net::IpAddr;
use std::thread;
use std::time::Duration;

use reqwest::{Client, RequestBuilder, Url, redirect};
use serde_json::Value;
use tokio::sync::oneshot;

use crate::{Collector, CollectorError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
const READ_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REPLY_BYTES: usize = 32 << 20;

/// Does `work` on a thread that nothing waits for. Looking up a name and loading certificates block and
/// cannot be cancelled, so on the caller's runtime they could outlast the limit and hold up its exit.
pub(crate) async fn within<T: Send + 'static>(
    collector: &Collector,
    limit: Duration,
    work: impl AsyncFnOnce(&Link) -> Result<T, CollectorError> + Send + 'static,
) -> Result<T, CollectorError> {
    let (mut sender, receiver) = oneshot::channel();
    let owned = collector.clone();
    let run = move || match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => {
            runtime.block_on(async {
                tokio::select! {
                    outcome = async { work(&Link::new(owned)?).await } => drop(sender.send(outcome)),
                    () = sender.closed() => {}
                }
            });
            runtime.shutdown_background();
        }
        Err(error) => drop(sender.send(Err(unsendable(error)))),
    };
    thread::Builder::new().name("collector".to_owned()).spawn(run).map_err(unsendable)?;
    match tokio::time::timeout(limit, receiver).await {
        Ok(outcome) => outcome.map_err(unsendable)?,
        Err(_) => Err(CollectorError::Slow { location: collector.location(), limit }),
    }
}

pub(crate) fn unsendable(cause: impl ToString) -> CollectorError {
    CollectorError::Unsendable { cause: cause.to_string() }
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub collector: Collector,
    pub client: Client,
}

impl Link {
    fn new(collector: Collector) -> Result<Link, CollectorError> {
        let mut builder = Client::builder()
            .user_agent(concat!("wco/", env!("CARGO_PKG_VERSION")))
            .default_headers(collector.headers.clone())
            // A redirect would carry the key and the trace to a server that nobody chose.
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(READ_TIMEOUT);
        if is_local(&collector.traces) {
            builder = builder.no_proxy();
        }
        let client = builder.build().map_err(|error| unreachable(&collector, &error))?;
        Ok(Link { collector, client })
    }

    /// The body of a successful answer; none if the server has no such route.
    pub async fn exchange(
        &self,
        what: &'static str,
        request: RequestBuilder,
    ) -> Result<Option<Vec<u8>>, CollectorError> {
        let broken = |error| unreachable(&self.collector, &error);
        let mut response = request.send().await.map_err(broken)?;
        let (location, status) = (self.collector.location(), response.status().as_u16());
        match status {
            200..=299 => {}
            404 | 405 | 415 | 501 => return Ok(None),
            300..=399 => return Err(CollectorError::Redirect { location }),
            401 | 403 => return Err(CollectorError::Key { location, status }),
            408 | 429 | 500.. => return Err(CollectorError::Unavailable { location, status }),
            _ => return Err(CollectorError::Refused { location, what, status }),
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            if body.len() + chunk.len() > MAX_REPLY_BYTES {
                let cause = format!("its answer is over {} MB", MAX_REPLY_BYTES >> 20);
                return Err(CollectorError::Unreachable { location, cause });
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Some(body))
    }

    /// An address in Phoenix, with each part escaped.
    pub fn url(&self, path: &[&str], query: &[(&str, &str)]) -> Result<Url, CollectorError> {
        let mut url = self.collector.api.clone().ok_or_else(|| self.not_phoenix())?;
        url.path_segments_mut().map_err(|()| self.not_phoenix())?.pop_if_empty().extend(path);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        Ok(url)
    }

    pub async fn get(
        &self,
        what: &'static str,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<Value, CollectorError> {
        self.data(what, self.client.get(self.url(path, query)?)).await
    }

    pub async fn post(
        &self,
        what: &'static str,
        path: &[&str],
        query: &[(&str, &str)],
        body: &Value,
    ) -> Result<Value, CollectorError> {
        self.data(what, self.client.post(self.url(path, query)?).json(body)).await
    }

    /// Phoenix wraps each answer in `data`.
    async fn data(&self, what: &'static str, request: RequestBuilder) -> Result<Value, CollectorError> {
        let body = self.exchange(what, request).await?;
        body.and_then(|body| serde_json::from_slice::<Value>(&body).ok()?.get_mut("data").map(Value::take))
            .ok_or_else(|| self.not_phoenix())
    }

    pub fn not_phoenix(&self) -> CollectorError {
        CollectorError::NotPhoenix { location: self.collector.location() }
    }
}

/// People run a local collector to keep data on the machine, so it must not go by way of a proxy.
fn is_local(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback() || ip.is_unspecified())
}

fn unreachable(collector: &Collector, error: &(dyn Error + 'static)) -> CollectorError {
    // The outer layers say only that a request failed.
    let root = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    CollectorError::Unreachable { location: collector.location(), cause: root.to_string() }
}
