//! How an agent's model calls went, read from its own past spans.

use statrs::statistics::{Data, Median};
use wco_report::{Agent, Conduct, Span, SpanKind, Trace};

pub fn conduct(agent: Agent, traces: &[Trace]) -> Conduct {
    let spans = || traces.iter().flat_map(|trace| &trace.spans);
    let is_advising = |span: &&Span| {
        ["expand", "compress"].iter().any(|round| span.name == format!("{}.{round}", agent.key()))
    };
    let calls: Vec<_> = spans().filter(|span| span.kind == SpanKind::Llm).filter(is_advising).collect();
    let is_refusal = |span: &&Span| span.kind == SpanKind::Guardrail && span.fault.is_some();
    let times: Vec<_> = calls.iter().map(|call| call.milliseconds()).collect();
    Conduct {
        calls: calls.len(),
        failures: calls.iter().filter(|call| call.fault.is_some()).count(),
        repairs: calls.iter().filter(|call| call.text("metadata.attempt") == Some("repair")).count(),
        ungrounded: spans()
            .filter(is_refusal)
            .filter(|span| span.text("agent.name") == Some(agent.key()))
            .count(),
        median_milliseconds: (!times.is_empty()).then(|| Data::new(times).median().round()),
    }
}
