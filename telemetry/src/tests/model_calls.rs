use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use wco_llm::{ApiKey, Budget, Endpoint, Gemini, Request, Role, Schema, Session};
use wco_report::SpanKind;
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::KEY;
use super::fixtures::clock;
use crate::{hide_text, record};

fn says(text: &str) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(json!({
        "candidates": [{"finishReason": "STOP", "content": {"parts": [{"text": text}]}}],
        "usageMetadata": {"promptTokenCount": 60, "candidatesTokenCount": 30, "thoughtsTokenCount": 10},
    }))
}

#[tokio::test]
async fn each_attempt_is_an_llm_span() {
    let server = MockServer::start().await;
    let busy = ResponseTemplate::new(503).set_body_json(json!({"error": {"message": format!("Not {KEY}")}}));
    for reply in [busy.insert_header("retry-after", "0"), says("Acme"), says(r#"{"who":"Acme"}"#)] {
        Mock::given(any()).respond_with(reply).up_to_n_times(1).mount(&server).await;
    }
    let (key, timeout) = (Some(ApiKey::new(KEY.into())), Duration::from_secs(60));
    let model = Arc::new(
        Gemini::new("m", &Endpoint { base_url: Some(server.uri()), key, timeout, reply_tokens: None })
            .unwrap(),
    );
    let session = Session::new(model.clone(), model, Budget { calls: 1, retries: 2, tokens: 9_000 });
    let schema = Schema::object([("who", Schema::text(""))]);
    let request = Request { label: "ask".into(), system: "Advise.".into(), user: "Acme?".into(), schema };
    let check = |_: &Value| tracing::info_span!("grounding", kind = "GUARDRAIL").in_scope(|| Ok(()));
    let (_, mut trace) = record("run", clock, session.ask(Role::Adviser, request, check)).await;

    let [_, first, retry, repair, guard] = trace.spans.as_slice() else { panic!("{trace:?}") };
    for (span, attempt, failed, tokens) in [
        (first, "first", true, None),
        (retry, "retry", true, Some(100)),
        (repair, "repair", false, Some(100)),
    ] {
        assert_eq!(
            (span.kind, &*span.name, span.text("metadata.attempt")),
            (SpanKind::Llm, "ask", Some(attempt))
        );
        assert_eq!((span.fault.is_some(), span.tokens()), (failed, tokens));
    }
    assert_eq!(guard.parent.as_ref(), Some(&repair.id));
    let expected = json!({
        "llm.provider": "google", "llm.system": "google", "llm.model_name": "m",
        "llm.input_messages.0.message.role": "system", "llm.input_messages.0.message.content": "Advise.",
        "llm.input_messages.1.message.role": "user", "llm.input_messages.1.message.content": "Acme?",
        "llm.output_messages.0.message.role": "assistant", "llm.output_messages.0.message.content": "Acme",
        "llm.token_count.prompt": 60, "llm.token_count.completion": 40, "llm.token_count.total": 100,
        "llm.token_count.completion_details.reasoning": 10,
        "metadata.attempt": "retry", "metadata.role": "adviser",
    });
    assert_eq!(json!(retry.attributes), expected);
    assert!(!json!(trace).to_string().contains(KEY));

    hide_text(&mut trace);
    assert!(!json!(trace).to_string().contains("Acme"));
    assert_eq!(trace.spans[2].tokens(), Some(100));
}
