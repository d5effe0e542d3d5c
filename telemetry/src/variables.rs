//! Finds the collector in the environment, as Phoenix's and OpenTelemetry's own clients do.

use percent_encoding::percent_decode_str;
use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};

use crate::{Collector, CollectorError};

const PHOENIX_ENDPOINT: &str = "PHOENIX_COLLECTOR_ENDPOINT";
/// Unlike the other two, it is the whole URL.
const TRACES_ENDPOINT: &str = "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT";
const OTLP_ENDPOINT: &str = "OTEL_EXPORTER_OTLP_ENDPOINT";
const TRACES_PATH: &str = "/v1/traces";

impl Collector {
    /// None if no endpoint is set. Phoenix's variable comes first, and a blank one counts as unset.
    pub fn from_variables(get: impl Fn(&str) -> Option<String>) -> Result<Option<Collector>, CollectorError> {
        let get =
            |name: &str| get(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        let first = |names: &[&'static str]| names.iter().find_map(|&name| Some((name, get(name)?)));
        let Some((variable, endpoint)) = first(&[PHOENIX_ENDPOINT, TRACES_ENDPOINT, OTLP_ENDPOINT]) else {
            return Ok(None);
        };
        let (traces, api) = urls(variable, &endpoint)?;

        let mut headers = HeaderMap::new();
        // Beside an endpoint of their own, the standard headers hold another server's key.
        let for_another = first(&[TRACES_ENDPOINT, OTLP_ENDPOINT]).is_some_and(|(name, other)| {
            !urls(name, &other).is_ok_and(|(url, _)| url.origin() == traces.origin())
        });
        let listed = first(&["OTEL_EXPORTER_OTLP_TRACES_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS"]);
        if let Some((variable, list)) = listed.filter(|_| !for_another) {
            let pairs = list.split(',').filter(|pair| !pair.trim().is_empty());
            headers =
                pairs.map(header).collect::<Option<_>>().ok_or(CollectorError::BadHeaders { variable })?;
        }
        if let Some(key) = get("PHOENIX_API_KEY") {
            let bearer = secret(format!("Bearer {key}").as_bytes())
                .filter(|_| key.chars().all(|c| c.is_ascii_graphic()));
            headers.insert(AUTHORIZATION, bearer.ok_or(CollectorError::BadKey)?);
        }
        let project = get("PHOENIX_PROJECT_NAME").unwrap_or_else(|| "wco".to_owned());
        Ok(Some(Collector { traces, api, headers, project }))
    }
}

/// Where traces go, and the root of Phoenix's API if the address has one.
fn urls(variable: &'static str, endpoint: &str) -> Result<(Url, Option<Url>), CollectorError> {
    let url = Url::parse(endpoint)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or(CollectorError::NotAUrl { variable })?;
    // The address is printed, so it may have no place for a secret.
    if !url.username().is_empty() || url.password().or(url.query()).or(url.fragment()).is_some() {
        return Err(CollectorError::UrlExtras { variable });
    }
    let at = |path: &str| {
        let mut url = url.clone();
        url.set_path(path);
        url
    };
    let path = url.path().trim_end_matches('/');
    let root = path.strip_suffix(TRACES_PATH);
    if variable == TRACES_ENDPOINT {
        return Ok((url.clone(), root.map(at)));
    }
    let root = root.unwrap_or(path);
    Ok((at(&format!("{root}{TRACES_PATH}")), Some(at(root))))
}

fn header(pair: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = pair.split_once('=')?;
    Some((name.trim().parse().ok()?, secret(&percent_decode_str(value.trim()).collect::<Vec<u8>>())?))
}

/// A value that `Debug` does not show.
fn secret(bytes: &[u8]) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_bytes(bytes).ok()?;
    value.set_sensitive(true);
    Some(value)
}
