use std::net::TcpListener;
use std::sync::mpsc;
use std::time::Duration;

use opentelemetry_proto::tonic::collector::trace::v1::{
    ExportTracePartialSuccess, ExportTraceServiceRequest, ExportTraceServiceResponse,
};
use opentelemetry_proto::tonic::common::v1::{KeyValue, any_value};
use prost::Message;
use serde_json::{Value, json};
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::fixtures::judged_run;
use super::{KEY, collector, named};
use crate::CollectorError;
use crate::link::within;

const AMPLE: Duration = Duration::from_secs(60);

async fn server(traces: ResponseTemplate, annotations: u16) -> MockServer {
    let server = MockServer::start().await;
    Mock::given(path("/v1/traces")).respond_with(traces).mount(&server).await;
    let answer = ResponseTemplate::new(annotations).set_body_json(json!({"data": []}));
    Mock::given(path("/v1/span_annotations")).respond_with(answer).mount(&server).await;
    server
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn text<'a>(attributes: &'a [KeyValue], key: &str) -> Option<&'a str> {
    match attributes.iter().find(|pair| pair.key == key)?.value.as_ref()?.value.as_ref()? {
        any_value::Value::StringValue(text) => Some(text),
        _ => None,
    }
}

#[tokio::test]
async fn spans_arrive_as_stored_and_then_their_scores() {
    let (server, trace) = (server(ResponseTemplate::new(200), 200).await, judged_run().await);
    collector(&server.uri()).send(&trace, AMPLE).await.unwrap();
    let requests = server.received_requests().await.unwrap();
    let [export, scores] = requests.as_slice() else { panic!("{requests:?}") };
    assert_eq!(export.headers["content-type"], "application/x-protobuf");
    assert!(requests.iter().all(|request| request.headers["authorization"] == format!("Bearer {KEY}")));

    let export = ExportTraceServiceRequest::decode(export.body.as_slice()).unwrap().resource_spans.remove(0);
    assert_eq!(text(&export.resource.unwrap().attributes, "openinference.project.name"), Some("wco"));
    assert_eq!(export.scope_spans[0].spans.len(), 6);
    for (sent, span) in export.scope_spans[0].spans.iter().zip(&trace.spans) {
        assert_eq!(
            [&hex(&sent.trace_id), &hex(&sent.span_id), &sent.name],
            [&trace.id.0, &span.id.0, &span.name]
        );
        assert_eq!(hex(&sent.parent_span_id), span.parent.as_ref().map_or("", |parent| &parent.0));
        let times = [sent.start_time_unix_nano, sent.end_time_unix_nano].map(i128::from);
        assert_eq!(times, [span.start.as_nanosecond(), span.end.as_nanosecond()]);
        assert_eq!(text(&sent.attributes, "openinference.span.kind"), Some(span.kind.key()));
        assert_eq!(sent.attributes.len(), span.attributes.len() + 1);
        assert_eq!(sent.status.as_ref().unwrap().message, span.fault.clone().unwrap_or_default());
    }

    let scores: Value = scores.body_json().unwrap();
    let found = scores["data"].as_array().unwrap().iter();
    let found =
        found.map(|note| json!([note["span_id"], note["identifier"], note["name"], note["result"]["score"]]));
    let marks = [
        ("relevance", 8.0),
        ("actionability", 6.0),
        ("financial_impact", 4.0),
        ("risk_awareness", 5.0),
        ("overall", 5.8),
    ];
    let expected = ["judge", "receivables"]
        .map(|span| marks.map(|(name, mark)| json!([named(&trace, span).id, "collect", name, mark])));
    assert_eq!(found.collect::<Vec<_>>(), expected.concat());
    assert_eq!(scores["data"][3]["result"]["explanation"], "Acme may leave");
}

#[tokio::test]
async fn each_answer_is_explained() {
    let status = |status| ResponseTemplate::new(status).set_body_string(format!("<p>{KEY}</p>"));
    let partial_success = Some(ExportTracePartialSuccess { rejected_spans: 2, error_message: KEY.into() });
    let partial = ExportTraceServiceResponse { partial_success }.encode_to_vec();
    for (traces, annotations, expected) in [
        (ResponseTemplate::new(200), 404, "sent"),
        (ResponseTemplate::new(200).set_body_string("{}"), 405, "sent"),
        (ResponseTemplate::new(200), 422, "refused the scores (HTTP 422)"),
        (ResponseTemplate::new(200).set_body_bytes(partial), 200, "dropped 2 of the spans"),
        (status(200), 200, "does not take OTLP"),
        (status(404), 200, "does not take OTLP"),
        (status(401), 200, "Set PHOENIX_API_KEY"),
        (status(307).insert_header("location", "/elsewhere"), 200, "redirects"),
        (status(503), 200, "is unavailable (HTTP 503)"),
    ] {
        let server = server(traces, annotations).await;
        let outcome = collector(&server.uri()).send(&judged_run().await, AMPLE).await;
        let said = outcome.map_or_else(|error| error.to_string(), |()| "sent".to_owned());
        assert!(said.contains(expected) && !said.contains(KEY), "{said}");
    }
}

#[tokio::test]
async fn a_check_sends_no_span() {
    for (status, passes) in [(200, true), (401, false), (404, false)] {
        let server = server(ResponseTemplate::new(status), 200).await;
        assert_eq!(collector(&server.uri()).check().await.is_ok(), passes);
        let requests = server.received_requests().await.unwrap();
        assert_eq!(requests.iter().map(|request| request.body.len()).collect::<Vec<_>>(), [0]);
    }
}

#[tokio::test]
async fn a_silent_or_dead_collector_is_given_up() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let collector = collector(&format!("http://{}", listener.local_addr().unwrap()));
    let trace = judged_run().await;
    let outcome = collector.send(&trace, Duration::from_millis(50)).await;
    assert!(matches!(outcome, Err(CollectorError::Slow { .. })), "{outcome:?}");
    drop(listener);
    let outcome = collector.send(&trace, AMPLE).await;
    assert!(matches!(outcome, Err(CollectorError::Unreachable { .. })), "{outcome:?}");
}

/// A name lookup blocks in the same way. This test would never end if anything waited for it.
#[test]
fn blocked_work_holds_up_neither_the_caller_nor_its_runtime() {
    let (_release, blocked) = mpsc::channel::<()>();
    let lookup = async move |_: &_| Ok(tokio::task::spawn_blocking(move || blocked.recv()).await.is_ok());
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let outcome =
        runtime.block_on(within(&collector("http://localhost"), Duration::from_millis(200), lookup));
    drop(runtime);
    assert!(matches!(outcome, Err(CollectorError::Slow { .. })), "{outcome:?}");
}
