//! Asking a service, and waiting when it says to.

use std::time::Duration;

use reqwest::{Client, RequestBuilder, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::Error;

const ATTEMPTS: u32 = 5;
/// For a limit that names no time. Those of Xero, QuickBooks and FRED are by the minute.
const USUAL_WAIT: Duration = Duration::from_secs(60);
/// A longer wait is for a daily limit, which is better reported than sat out.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// Where the services put their own words for an error, in lower case, since their case varies.
const EXPLANATIONS: [&str; 7] = [
    "/fault/error/0/detail",
    "/fault/error/0/message",
    "/detail",
    "/message",
    "/exc_type",
    "/error_message",
    "/error",
];

pub(crate) struct Http {
    pub service: &'static str,
    pub client: Client,
    /// Struck from whatever the service says.
    pub secrets: Vec<String>,
}

pub(crate) struct Reply {
    pub status: StatusCode,
    pub text: String,
    /// What Intuit's support asks for.
    trace: Option<String>,
}

pub(crate) fn address(base: &Url, path: &[&str], query: &[(&str, &str)]) -> Url {
    let mut url = base.clone();
    if let Ok(mut segments) = url.path_segments_mut() {
        segments.pop_if_empty().extend(path);
    }
    url.set_query(Some(&form(query)).filter(|it| !it.is_empty()).map(|it| it.as_str()));
    url
}

pub(crate) fn form(fields: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

impl Http {
    pub fn new(service: &'static str) -> Result<Http, Error> {
        let client = Client::builder()
            .user_agent(concat!("wco/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(Duration::from_secs(20))
            .timeout(Duration::from_secs(180))
            .build();
        let client =
            client.map_err(|error| Error::Service { service, why: format!("cannot be called ({error})") })?;
        Ok(Http { service, client, secrets: Vec::new() })
    }

    pub fn fault(&self, why: impl Into<String>) -> Error {
        let secrets = self.secrets.iter().filter(|it| !it.is_empty());
        let why = secrets.fold(why.into(), |text, secret| text.replace(secret, "…"));
        Error::Service {
            service: self.service,
            why: why.chars().filter(|it| !it.is_control()).take(500).collect(),
        }
    }

    /// Tries again after a limit, a server's error or a broken connection.
    pub async fn send(
        &self,
        what: &str,
        request: impl Fn(&Client) -> RequestBuilder,
    ) -> Result<Reply, Error> {
        let mut attempt = 0;
        loop {
            let pause = FIRST_PAUSE * 2_u32.pow(attempt);
            let (wait, fault) = match exchange(request(&self.client)).await {
                Ok((reply, asked)) if reply.is_throttled() => {
                    (asked.unwrap_or(USUAL_WAIT), self.refusal(what, &reply))
                }
                Ok((reply, asked)) if reply.status.is_server_error() => {
                    (asked.unwrap_or(pause), self.refusal(what, &reply))
                }
                Ok((reply, _)) => return Ok(reply),
                Err(error) => {
                    let error = error.without_url();
                    let cause =
                        std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source())
                            .last();
                    (
                        pause,
                        self.fault(format!(
                            "could not be reached for {what} ({}); check the network and its address",
                            cause.unwrap_or(&error)
                        )),
                    )
                }
            };
            attempt += 1;
            if wait > LONGEST_WAIT {
                return Err(self
                    .fault(format!(
                        "has reached its limit on calls; try again in {} minutes",
                        wait.as_secs().div_ceil(60)
                    ))
                    .passing());
            } else if attempt == ATTEMPTS {
                return Err(fault.passing());
            }
            tokio::time::sleep(wait).await;
        }
    }

    pub fn refusal(&self, what: &str, reply: &Reply) -> Error {
        let said = reply.explanation().into_iter().chain(reply.trace.clone()).map(|it| format!(", {it}"));
        let advice = match reply.status.as_u16() {
            401 | 403 => "check what its user may read, or run `wco connect` again",
            300..=399 | 404 => "check its address",
            _ => "try again, and report it if it lasts",
        };
        self.fault(format!(
            "refused {what} (status {}{}); {advice}",
            reply.status.as_u16(),
            said.collect::<String>()
        ))
    }

    /// QuickBooks sends faults with status 200.
    pub fn read<T: DeserializeOwned>(&self, what: &str, reply: &Reply) -> Result<T, Error> {
        let body = serde_json::from_str::<Value>(&reply.text);
        let is_fault = body.as_ref().map_or(reply.text.contains("<Fault"), |it| {
            it.get("Fault").or(it.get("fault")).is_some_and(|it| !it.is_null())
        });
        if !reply.status.is_success() || is_fault {
            return Err(self.refusal(what, reply));
        }
        body.and_then(serde_json::from_value).map_err(|error| self.unreadable(what, error))
    }

    pub fn unreadable(&self, what: &str, why: impl std::fmt::Display) -> Error {
        self.fault(format!(
            "sent {what} in a form that cannot be read ({why}); try again, and report it if it lasts"
        ))
    }
}

/// With the wait that it asks for.
async fn exchange(request: RequestBuilder) -> reqwest::Result<(Reply, Option<Duration>)> {
    let response = request.send().await?;
    let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
    let wait = header("retry-after").and_then(|it| it.trim().parse().ok()).map(Duration::from_secs);
    let (status, trace) = (response.status(), header("intuit_tid").map(|it| format!("intuit_tid {it}")));
    Ok((Reply { status, trace, text: response.text().await? }, wait))
}

impl Reply {
    /// QuickBooks has also said so with status 403.
    fn is_throttled(&self) -> bool {
        self.status == StatusCode::TOO_MANY_REQUESTS
            || (self.status == StatusCode::FORBIDDEN && self.text.contains("ThrottleExceeded"))
    }

    fn explanation(&self) -> Option<String> {
        let Ok(body) = serde_json::from_str::<Value>(&self.text) else {
            return Some(self.text.split_once("<Detail>")?.1.split_once('<')?.0.to_owned());
        };
        EXPLANATIONS.iter().find_map(|path| {
            let step = |value: &'_ Value, key: &str| match value {
                Value::Object(fields) => {
                    fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, it)| it.clone())
                }
                list => list.get(0).cloned(),
            };
            Some(
                path.split('/')
                    .skip(1)
                    .try_fold(body.clone(), |value, key| step(&value, key))?
                    .as_str()?
                    .to_owned(),
            )
        })
    }
}
