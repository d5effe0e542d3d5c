//! A stored trace as OTLP protobuf, with its own ids and times.

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use opentelemetry::trace::{self, SpanContext, SpanId, Status, TraceFlags, TraceId, TraceState};
use opentelemetry::{InstrumentationScope, KeyValue, Value};
use opentelemetry_http::{Bytes, HttpClient, HttpError, Request, Response};
use opentelemetry_otlp::{Protocol, WithExportConfig, WithHttpConfig};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceResponse;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::trace::{SpanData, SpanExporter};
use prost::Message;
use reqwest::header::CONTENT_TYPE;
use wco_report::{Attribute, Span, Trace};

use crate::CollectorError;
use crate::link::{Link, unsendable};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) async fn export(link: &Link, trace: &Trace) -> Result<(), CollectorError> {
    let spans = trace.spans.iter().map(|span| span_data(trace, span)).collect::<Option<Vec<_>>>();
    let spans = spans.ok_or_else(|| unsendable("the stored trace has a damaged id or time"))?;
    let courier = Arc::new(Courier { link: link.clone(), fault: OnceLock::new() });
    let mut exporter = opentelemetry_otlp::SpanExporter::builder()
        .with_http()
        .with_protocol(Protocol::HttpBinary)
        .with_endpoint(link.collector.traces.as_str())
        .with_shared_http_client(courier.clone())
        .build()
        .map_err(unsendable)?;
    let resource = Resource::builder_empty().with_service_name("wco").with_attributes([
        KeyValue::new("service.version", VERSION),
        KeyValue::new("openinference.project.name", link.collector.project.clone()),
    ]);
    exporter.set_resource(&resource.build());
    exporter.export(spans).await.map_err(unsendable)?;
    courier.fault.get().cloned().map_or(Ok(()), Err)
}

/// Posts an encoded export request. One with no spans has no bytes.
pub(crate) async fn post(link: &Link, body: Bytes) -> Result<(), CollectorError> {
    let request = link.client.post(link.collector.traces.clone());
    let request = request.header(CONTENT_TYPE, "application/x-protobuf").body(body);
    let location = link.collector.location();
    let answer = link.exchange("the trace", request).await?;
    // Some collectors answer protobuf with an empty JSON object.
    let read = |bytes: Vec<u8>| match bytes.trim_ascii() {
        b"{}" => Some(ExportTraceServiceResponse::default()),
        _ => ExportTraceServiceResponse::decode(bytes.as_slice()).ok(),
    };
    let Some(answer) = answer.and_then(read) else { return Err(CollectorError::NotOtlp { location }) };
    match answer.partial_success.map_or(0, |partial| partial.rejected_spans) {
        0 => Ok(()),
        count => Err(CollectorError::Dropped { location, count }),
    }
}

/// Carries the exporter's request. It keeps any fault to itself, because the exporter would retry past
/// the time limit and then report only that the export failed.
#[derive(Debug)]
struct Courier {
    link: Link,
    fault: OnceLock<CollectorError>,
}

#[async_trait]
impl HttpClient for Courier {
    async fn send_bytes(&self, request: Request<Bytes>) -> Result<Response<Bytes>, HttpError> {
        if let Err(fault) = post(&self.link, request.into_body()).await {
            self.fault.get_or_init(|| fault);
        }
        Ok(Response::default())
    }
}

fn span_data(trace: &Trace, span: &Span) -> Option<SpanData> {
    let (trace_id, id) = (TraceId::from_hex(&trace.id.0).ok()?, SpanId::from_hex(&span.id.0).ok()?);
    let parent = span.parent.as_ref().map_or(Ok(SpanId::INVALID), |parent| SpanId::from_hex(&parent.0));
    let attributes =
        span.attributes.iter().map(|(name, value)| KeyValue::new(name.clone(), otlp_value(value)));
    Some(SpanData {
        span_context: SpanContext::new(trace_id, id, TraceFlags::SAMPLED, false, TraceState::NONE),
        parent_span_id: parent.ok()?,
        parent_span_is_remote: false,
        span_kind: trace::SpanKind::Internal,
        name: span.name.clone().into(),
        start_time: span.start.try_into().ok()?,
        end_time: span.end.try_into().ok()?,
        attributes: attributes.chain([KeyValue::new("openinference.span.kind", span.kind.key())]).collect(),
        dropped_attributes_count: 0,
        events: Default::default(),
        links: Default::default(),
        status: span.fault.clone().map_or(Status::Ok, Status::error),
        instrumentation_scope: InstrumentationScope::builder("wco").with_version(VERSION).build(),
    })
}

fn otlp_value(attribute: &Attribute) -> Value {
    match attribute {
        Attribute::Flag(flag) => (*flag).into(),
        Attribute::Integer(integer) => (*integer).into(),
        Attribute::Real(real) => (*real).into(),
        Attribute::Text(text) => text.clone().into(),
    }
}
