//! A loopback stand-in for both providers. It proves wiring and guards, and nothing of a model's quality.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::runtime::Runtime;
use wiremock::matchers::path_regex;
use wiremock::{MockServer, Request, ResponseTemplate};

use crate::user::User;

pub const GEMINI: [&str; 2] = ["--llm", "gemini"];
pub const KEY: &str = "test-key-51c9";

/// One request, whichever provider's format it came in.
#[derive(Clone, Debug)]
pub struct Call {
    pub model: String,
    pub system: String,
    pub user: String,
    pub schema: Value,
    pub body: Value,
}

pub enum Answer {
    Json(Value),
    Status(u16),
}

impl Call {
    /// Whether the reply is to have this field, such as `questions`.
    pub fn wants(&self, field: &str) -> bool {
        self.schema["properties"].get(field).is_some()
    }

    /// The least reply that fits the schema, with every text and every score as given.
    pub fn fitting(&self, text: &str, score: i64) -> Value {
        instance(&self.schema, text, score, 0)
    }

    /// The judge's reply, with each recommendation marked from its own part of the message.
    pub fn judged(&self, marks: impl Fn(&str) -> [i64; 4]) -> Answer {
        let mut reply = self.fitting("It is as marked.", 1);
        for (part, (_, scores)) in
            self.user.split("\n# recommendation_").skip(1).zip(reply.as_object_mut().unwrap())
        {
            for (dimension, mark) in ["relevance", "actionability", "financial_impact", "risk_awareness"]
                .into_iter()
                .zip(marks(part))
            {
                scores[dimension] = mark.into();
            }
        }
        Answer::Json(reply)
    }

    pub fn is_to_judge(&self) -> bool {
        self.wants("recommendation_a")
    }

    pub fn plainly(&self) -> Answer {
        Answer::Json(self.fitting("Act on this soon.", 8))
    }
}

pub struct Mock {
    server: MockServer,
    calls: Arc<Mutex<Vec<Call>>>,
    runtime: Runtime,
}

impl Mock {
    /// Starts a server, and points both of the user's providers at it.
    pub fn serve(user: &mut User, script: impl Fn(&Call) -> Answer + Send + Sync + 'static) -> Mock {
        let (runtime, calls) = (Runtime::new().unwrap(), Arc::new(Mutex::new(Vec::new())));
        let server = runtime.block_on(MockServer::builder().start());
        let log = calls.clone();
        let respond = move |request: &Request| {
            let call = read(request);
            log.lock().unwrap().push(call.clone());
            match script(&call) {
                Answer::Json(reply) => ResponseTemplate::new(200).set_body_json(envelope(&reply.to_string())),
                Answer::Status(status) => {
                    ResponseTemplate::new(status).set_body_json(json!({"error": {"message": "No."}}))
                }
            }
        };
        runtime.block_on(
            wiremock::Mock::given(path_regex("generateContent$|completions$"))
                .respond_with(respond)
                .mount(&server),
        );
        let mock = Mock { server, calls, runtime };
        user.variables.extend([
            ("GOOGLE_GEMINI_BASE_URL", mock.url()),
            ("GEMINI_API_KEY", KEY.to_owned()),
            ("OPENAI_BASE_URL", format!("{}/v1", mock.url())),
        ]);
        mock
    }

    /// Also stands in for Phoenix, answering after `delay`.
    pub fn collect(&self, user: &mut User, delay: Duration) {
        let accept = ResponseTemplate::new(200).set_delay(delay);
        let traces = wiremock::Mock::given(path_regex("^/v1/traces$")).respond_with(accept.clone());
        let scores = wiremock::Mock::given(path_regex("^/v1/span_annotations$"))
            .respond_with(accept.set_body_json(json!({"data": []})));
        self.runtime.block_on(async { (traces.mount(&self.server).await, scores.mount(&self.server).await) });
        user.variables.push(("PHOENIX_COLLECTOR_ENDPOINT", self.url()));
    }

    /// Answers any trace that holds `text` with `status`.
    pub fn refuse(&self, text: &str, status: u16) {
        let text = text.to_owned();
        let holds = move |request: &Request| String::from_utf8_lossy(&request.body).contains(&text);
        let refusal = wiremock::Mock::given(path_regex("^/v1/traces$")).and(holds);
        self.runtime.block_on(
            refusal.respond_with(ResponseTemplate::new(status)).with_priority(1).mount(&self.server),
        );
    }

    /// The bodies posted to a route, as far as they are text.
    pub fn posted(&self, route: &str) -> Vec<String> {
        let requests = self.runtime.block_on(self.server.received_requests()).unwrap().into_iter();
        requests
            .filter(|it| it.url.path() == route)
            .map(|it| String::from_utf8_lossy(&it.body).into_owned())
            .collect()
    }

    pub fn url(&self) -> String {
        self.server.uri()
    }

    /// Those since it was last asked.
    pub fn calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }
}

fn read(request: &Request) -> Call {
    let body: Value = request.body_json().unwrap();
    let either = |gemini, openai| body.pointer(gemini).or(body.pointer(openai)).unwrap().clone();
    let text = |gemini, openai| either(gemini, openai).as_str().unwrap().to_owned();
    let in_path = request.url.path().rsplit('/').next().unwrap().trim_end_matches(":generateContent");
    Call {
        model: body["model"].as_str().unwrap_or(in_path).to_owned(),
        system: text("/systemInstruction/parts/0/text", "/messages/0/content"),
        user: text("/contents/0/parts/0/text", "/messages/1/content"),
        schema: either("/generationConfig/responseJsonSchema", "/response_format/json_schema/schema"),
        body,
    }
}

/// Each client finds its own fields and ignores the other's.
fn envelope(text: &str) -> Value {
    json!({
        "candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 900, "candidatesTokenCount": 100},
        "choices": [{"message": {"content": text}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 900, "completion_tokens": 100},
    })
}

/// The nth item of a list takes the nth of each choice.
fn instance(schema: &Value, text: &str, score: i64, nth: usize) -> Value {
    let choose = |field: &str| schema[field].as_array().map(|choices| &choices[nth % choices.len()]);
    if let Some(option) = choose("anyOf") {
        return instance(option, text, score, nth);
    }
    match (choose("enum"), schema["type"].as_str().unwrap()) {
        (Some(choice), _) => choice.clone(),
        (_, "object") => {
            let fields = schema["properties"].as_object().unwrap().iter();
            fields.map(|(name, field)| (name.clone(), instance(field, text, score, nth))).collect()
        }
        (_, "array") => (0..schema["minItems"].as_u64().unwrap() as usize)
            .map(|at| instance(&schema["items"], text, score, nth + at))
            .collect(),
        (_, "integer") => score.into(),
        _ => text.into(),
    }
}
