//! What can be asked of a collector.

use std::time::Duration;

use reqwest::Url;
use reqwest::header::HeaderMap;
use serde_json::json;
use wco_report::{Experiment, Trace};

use crate::annotations::annotations;
use crate::link::{Link, within};
use crate::{CollectorError, experiment, otlp};

const CHECK_LIMIT: Duration = Duration::from_secs(5);
const PUBLISH_LIMIT: Duration = Duration::from_secs(120);

/// Phoenix, or any other server that takes OTLP over HTTP.
#[derive(Clone, Debug)]
pub struct Collector {
    pub(crate) traces: Url,
    /// Where Phoenix's API would be. None if traces go to a path that Phoenix does not use.
    pub(crate) api: Option<Url>,
    /// Every value is marked as sensitive.
    pub(crate) headers: HeaderMap,
    pub(crate) project: String,
}

impl Collector {
    /// Its address, which holds no secret.
    pub fn location(&self) -> String {
        self.api.as_ref().unwrap_or(&self.traces).as_str().trim_end_matches('/').to_owned()
    }

    /// Phoenix's page for a trace; none for another kind of collector.
    pub fn page_of(&self, trace: &Trace) -> Option<String> {
        self.api.as_ref().map(|_| format!("{}/redirects/traces/{}", self.location(), trace.id.0))
    }

    /// Exports the spans, then posts the judge's scores. Phoenix keeps one copy however often it is called.
    pub async fn send(&self, trace: &Trace, limit: Duration) -> Result<(), CollectorError> {
        let trace = trace.clone();
        within(self, limit, async move |link| {
            otlp::export(link, &trace).await?;
            annotate(link, &trace).await
        })
        .await
    }

    /// Exports no spans, which tests the address and the key and creates nothing.
    pub async fn check(&self) -> Result<(), CollectorError> {
        within(self, CHECK_LIMIT, async |link| otlp::post(link, Default::default()).await).await
    }

    /// Makes a dataset of the cases and an experiment for each version. Returns the page that compares them.
    pub async fn publish(&self, experiment: &Experiment) -> Result<String, CollectorError> {
        if experiment.cases.is_empty() {
            return Err(CollectorError::NoCases);
        }
        let experiment = experiment.clone();
        within(self, PUBLISH_LIMIT, async move |link| experiment::publish(link, &experiment).await).await
    }

    /// Gives the page that compares the advisers.
    pub async fn publish_benchmark(
        &self,
        benchmark: &wco_report::Benchmark,
    ) -> Result<String, CollectorError> {
        let benchmark = benchmark.clone();
        within(self, PUBLISH_LIMIT, async move |link| crate::benchmark::publish(link, &benchmark).await).await
    }
}

async fn annotate(link: &Link, trace: &Trace) -> Result<(), CollectorError> {
    let data = annotations(trace);
    if data.is_empty() {
        return Ok(());
    }
    // Phoenix queues these until their spans are stored. Asked to answer at once, it would say 404.
    let query = [("sync", "false")];
    match link.post("the scores", &["v1", "span_annotations"], &query, &json!({"data": data})).await {
        Ok(_) | Err(CollectorError::NotPhoenix { .. }) => Ok(()),
        Err(error) => Err(error),
    }
}
