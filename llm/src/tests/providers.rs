//! Both clients against a server on loopback.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::net::TcpSocket;
use wiremock::matchers::method;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::{AMPLE, KEY, endpoint, request};
use crate::Cause::*;
use crate::http::MAX_REPLY_BYTES;
use crate::*;

type Client = fn(&Endpoint) -> Arc<dyn Model>;
const GEMINI: Client = |endpoint| Arc::new(Gemini::new("g", endpoint).unwrap());
const OPENAI: Client = |endpoint| Arc::new(OpenAi::new("m", endpoint).unwrap());

async fn serve(response: ResponseTemplate) -> MockServer {
    let server = MockServer::builder().start().await;
    Mock::given(method("POST")).respond_with(response).mount(&server).await;
    server
}

async fn error_from(client: Client, response: ResponseTemplate) -> ModelError {
    let server = serve(response).await;
    client(&endpoint(&server.uri())).generate(&request("")).await.unwrap_err()
}

fn ok(body: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

fn error(status: u16, error: Value) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(json!({"error": error}))
}

fn candidate(finish: &str) -> ResponseTemplate {
    let parts = json!([{"text": "Hmm.", "thought": true}, {"text": "{\"score\""}, {"text": ":8}", "thoughtSignature": "c2ln"}]);
    ok(json!({
        "candidates": [{"content": {"parts": parts}, "finishReason": finish}],
        "usageMetadata": {"promptTokenCount": 20, "candidatesTokenCount": 5, "thoughtsTokenCount": 100},
        "modelVersion": "v1",
    }))
}

fn choice(finish: &str) -> ResponseTemplate {
    ok(json!({
        "choices": [{"message": {"content": "{\"score\":8}", "refusal": null}, "finish_reason": finish}],
        "usage": {"prompt_tokens": 20, "completion_tokens": 105, "completion_tokens_details": {"reasoning_tokens": 100}},
        "model": "v1",
    }))
}

fn quota(periods: &[&str], delay: &str) -> ResponseTemplate {
    let violations: Vec<Value> = periods
        .iter()
        .map(|period| json!({"quotaId": format!("GenerateRequestsPer{period}PerProject")}))
        .collect();
    error(429, json!({"details": [{"retryDelay": delay}, {"violations": violations}]}))
}

fn reply() -> Reply {
    let usage = Usage { input: 20, output: 5, thinking: 100 };
    Reply { text: r#"{"score":8}"#.into(), usage, model_version: Some("v1".into()) }
}

#[tokio::test]
async fn what_is_posted_is_what_was_shown() {
    let cases = [
        (GEMINI, candidate("STOP"), "x-goog-api-key", "", "/generationConfig/responseJsonSchema"),
        (OPENAI, choice("stop"), "authorization", "Bearer ", "/response_format/json_schema/schema"),
    ];
    for (client, response, header, prefix, schema_at) in cases {
        let (server, request) = (serve(response).await, request("A “plan”."));
        let model = client(&endpoint(&server.uri()));
        assert_eq!(model.generate(&request).await, Ok(reply()));
        let (shown, sent) = (model.outgoing(&request), &server.received_requests().await.unwrap()[0]);
        assert_eq!(shown.url, server.uri() + sent.url.path());
        assert_eq!(shown.body.to_string().as_bytes(), sent.body);
        assert_eq!(shown.body.pointer(schema_at), Some(request.schema.json()));
        assert_eq!(sent.headers[header], format!("{prefix}{KEY}"));
    }
}

#[tokio::test]
async fn faults_are_told_apart() {
    let page = |status| ResponseTemplate::new(status).set_body_string("<html>");
    let padding = "x".repeat(MAX_REPLY_BYTES);
    let cases = [
        (GEMINI, quota(&["Minute"], "36s"), RateLimit),
        (GEMINI, quota(&["Minute", "Day"], "36s"), Quota),
        (GEMINI, error(400, json!({"details": [{"reason": "API_KEY_INVALID"}]})), Key),
        (GEMINI, error(400, json!({"status": "INVALID_ARGUMENT"})), Refused),
        (GEMINI, page(402), Quota),
        (GEMINI, page(403), Key),
        (GEMINI, page(404), UnknownModel),
        (GEMINI, page(408), Unavailable),
        (GEMINI, page(529), Unavailable),
        (GEMINI, page(200), Garbled),
        (GEMINI, ok(json!([])), Garbled),
        (GEMINI, ok(json!({"candidates": [{"finishReason": "STOP"}], "padding": padding})), Garbled),
        (GEMINI, ok(json!({"promptFeedback": {"blockReason": "OTHER"}})), Blocked),
        (GEMINI, ok(json!({"candidates": [{}]})), CutOff),
        (GEMINI, candidate("SAFETY"), Blocked),
        (GEMINI, candidate("MALFORMED_RESPONSE"), CutOff),
        (OPENAI, error(429, json!({"code": "rate_limit_exceeded"})), RateLimit),
        (OPENAI, error(429, json!({"code": null, "type": "insufficient_quota"})), Quota),
        (OPENAI, error(403, json!({"code": "model_not_found"})), UnknownModel),
        (OPENAI, error(400, json!({"code": "content_filter"})), Blocked),
        (OPENAI, error(400, json!({"code": 400})), Refused),
        (OPENAI, error(401, json!("no")), Key),
        (OPENAI, ok(json!({"choices": []})), Garbled),
        (OPENAI, ok(json!({"choices": [{"message": {"refusal": "No."}}]})), Blocked),
        (OPENAI, choice("content_filter"), Blocked),
    ];
    for (row, (client, response, cause)) in cases.into_iter().enumerate() {
        assert_eq!(error_from(client, response).await.cause, cause, "row {row}");
    }
}

#[tokio::test]
async fn a_cut_off_reply_keeps_its_tokens() {
    for (client, response) in [(GEMINI, candidate("MAX_TOKENS")), (OPENAI, choice("length"))] {
        let error = error_from(client, response).await;
        assert_eq!((error.cause, error.partial), (CutOff, Some(Box::new(reply()))));
    }
}

#[tokio::test]
async fn the_wait_asked_for_is_read() {
    let header = |value: &str| ResponseTemplate::new(429).insert_header("retry-after", value);
    let cases = [
        (GEMINI, quota(&["Minute"], "0.5s"), Some(1_500)),
        (GEMINI, quota(&["Minute"], "0s"), Some(1_000)),
        (GEMINI, quota(&["Minute"], "-1s"), None),
        (GEMINI, header("7"), Some(7_000)),
        (OPENAI, header("1.25"), Some(1_250)),
        (OPENAI, header("NaN"), None),
        (OPENAI, header("Fri, 25 Dec 2026 19:00:00 GMT"), None),
    ];
    for (client, response, millis) in cases {
        assert_eq!(error_from(client, response).await.retry_after, millis.map(Duration::from_millis));
    }
}

#[tokio::test]
async fn a_providers_message_is_made_safe_to_print() {
    let message = format!("Bad key\r\n{KEY}\u{1b}\u{202e}{}", "é".repeat(5_000));
    let server = serve(error(401, json!({"message": message}))).await;
    let model = OPENAI(&endpoint(&server.uri()));
    let session = Session::new(model.clone(), model, AMPLE);
    let failure = session.ask(Role::Adviser, request(""), |_: &Value| Ok(())).await.unwrap_err();
    let expected = format!(
        "The model m did not accept the API key (HTTP 401: Bad key [key] {}…). \
         Check that the key is set, current and allowed to use it.",
        "é".repeat(215)
    );
    assert_eq!(failure.to_string(), expected);
    assert_eq!(session.calls()[0].fault, Some(expected));
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = serve(candidate("STOP")).await;
    let redirect = ResponseTemplate::new(307).insert_header("location", elsewhere.uri());
    assert_eq!(error_from(GEMINI, redirect).await.cause, Refused);
    assert!(elsewhere.received_requests().await.unwrap().is_empty());
}

#[tokio::test]
async fn a_silent_server_is_told_from_an_absent_one() {
    let silent = serve(candidate("STOP").set_delay(Duration::from_secs(600))).await;
    let impatient = Endpoint { timeout: Duration::from_millis(50), ..endpoint(&silent.uri()) };
    assert_eq!(GEMINI(&impatient).generate(&request("")).await.unwrap_err().cause, Timeout);

    // Bound but not listening, so the port refuses connections and no other test can take it.
    let absent = TcpSocket::new_v4().unwrap();
    absent.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", absent.local_addr().unwrap());
    assert_eq!(GEMINI(&endpoint(&url)).generate(&request("")).await.unwrap_err().cause, Unreachable);
}
