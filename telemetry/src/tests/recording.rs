use std::time::Duration;

use serde_json::json;
use tracing::field::Empty;
use tracing::{Instrument, Span, info_span};
use wco_report::Trace;

use super::fixtures::{clock, judged_run};
use super::{named, outline};
use crate::annotations::annotations;
use crate::{hide_text, label, record};

async fn wait(milliseconds: u64) {
    tokio::time::sleep(Duration::from_millis(milliseconds)).await;
}

async fn agent(name: &'static str, milliseconds: u64) {
    let tool = async { wait(milliseconds).instrument(info_span!("tool", kind = "TOOL")).await };
    let work = async {
        wait(5).await;
        tool.instrument(info_span!("plumbing")).await;
        Span::current().record("title", name);
    };
    work.instrument(info_span!("agent", kind = "AGENT", title = Empty)).await;
}

#[tokio::test(start_paused = true)]
async fn recordings_at_once_keep_their_own_parents_and_times() {
    let first = record("first", clock, async {
        let spawned = tokio::spawn(agent("a", 30).in_current_span());
        wait(1).await;
        agent("b", 10).instrument(info_span!("odd", kind = "OTHER")).await;
        spawned.await.unwrap();
        42
    });
    let ((answer, first), ((), second), ()) =
        tokio::join!(first, record("second", clock, agent("c", 20)), agent("unrecorded", 1));
    assert_eq!(answer, 42);
    let expected = [
        "CHAIN /first 0+35",
        "AGENT first/a 0+35",
        "AGENT first/b 1+15",
        "TOOL a/tool 5+30",
        "TOOL b/tool 6+10",
    ];
    assert_eq!(outline(&first), expected);
    assert_eq!(outline(&second), ["CHAIN /second 0+25", "AGENT second/c 0+25", "TOOL c/tool 5+20"]);
    assert_ne!(first.id, second.id);
}

#[tokio::test(start_paused = true)]
async fn a_span_ends_with_its_work_or_with_the_recording() {
    let ((), trace) = record("run", clock, async {
        let held = info_span!("held", kind = "TOOL");
        tokio::spawn(wait(900).instrument(info_span!("endless", kind = "TOOL")));
        wait(10).instrument(held.clone()).await;
        wait(10).await;
    })
    .await;
    assert_eq!(outline(&trace), ["CHAIN /run 0+20", "TOOL run/held 0+10", "TOOL run/endless 0+20"]);
}

#[tokio::test]
async fn fields_take_their_openinference_names_and_can_be_stored() {
    let mut trace = judged_run().await;
    label(&mut trace, "pumps", &[], Some("It failed.".into()));
    assert_eq!(trace.spans[0].fault.as_deref(), Some("It failed."));
    let expected = json!({
        "analyse": {"session.id": "pumps", "metadata.run": "r1"},
        "receivables": {"agent.name": "receivables", "output.value": "Call Acme", "output.mime_type": "text/plain"},
        "payables": {"agent.name": "payables", "metadata.bills": 3, "metadata.late": true, "metadata.odds": "NaN"},
        "notes": {"input.value": "[\"Acme\"]", "input.mime_type": "application/json",
            "retrieval.documents.0.document.id": "7", "retrieval.documents.0.document.score": 1.5,
            "retrieval.documents.0.document.content": "Acme pays late"},
    });
    for (name, attributes) in expected.as_object().unwrap() {
        assert_eq!(&json!(named(&trace, name).attributes), attributes);
    }
    assert_eq!(serde_json::from_value::<Trace>(json!(trace)).unwrap(), trace);
}

#[tokio::test]
async fn hiding_text_keeps_times_and_marks() {
    let shown = judged_run().await;
    let mut hidden = shown.clone();
    hide_text(&mut hidden);
    assert!(!json!(hidden).to_string().contains("Acme"));
    assert_eq!(outline(&hidden), outline(&shown));
    let results: Vec<_> = annotations(&hidden).iter().map(|note| note["result"].clone()).collect();
    assert_eq!((results.len(), &results[0]), (10, &json!({"score": 8.0, "explanation": null})));
}

#[tokio::test]
async fn a_hidden_fault_stops_where_a_quotation_may_start() {
    let mut trace = judged_run().await;
    for (fault, hidden) in [
        ("The model's answer is late.", "The model's answer is late."),
        ("`4` Acme `2` is a figure of your own.", "[hidden]"),
        ("It names 'Acme's' debt.", "It names [hidden]"),
        ("Café “Acme", "Café [hidden]"),
        ("The model m refused (HTTP 400: Acme) Ltd). Retry.", "The model m refused [hidden]"),
        ("It does not fit the schema: at #/Acme", "It does not fit the schema [hidden]"),
    ] {
        label(&mut trace, "pumps", &[], Some(fault.into()));
        hide_text(&mut trace);
        hide_text(&mut trace);
        assert_eq!(trace.spans[0].fault.as_deref(), Some(hidden));
    }
}
