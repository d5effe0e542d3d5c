//! Google's `generateContent`.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::header::HeaderName;
use serde_json::{Value, json};

use crate::http::{Dialect, Route, count, seconds};
use crate::model::MAX_OUTPUT_TOKENS;
use crate::{Cause, Endpoint, Model, ModelError, Outgoing, Reply, Request, SetupError, Usage};

#[derive(Debug)]
pub struct Gemini {
    id: String,
    route: Route,
    reply_tokens: u32,
}

impl Gemini {
    pub const ADVISER: &str = "gemini-3.5-flash-lite";
    /// Not the adviser, because a model favours its own writing.
    pub const JUDGE: &str = "gemini-3.8-flash";
    pub const BASE_URL: &str = "https://generativelanguage.googleapis.com";

    /// The base URL has no version part, as in Google's SDK.
    pub fn new(model_id: &str, endpoint: &Endpoint) -> Result<Gemini, SetupError> {
        // Google lists its models with this prefix.
        let id = model_id.strip_prefix("models/").unwrap_or(model_id);
        if id.is_empty() || !id.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)) {
            return Err(SetupError::ModelId { id: model_id.to_owned(), example: Gemini::ADVISER });
        }
        let base = endpoint.base(Gemini::BASE_URL)?;
        if let Some(suffix) = ["/v1beta", "/v1"].into_iter().find(|suffix| base.path() == *suffix) {
            return Err(SetupError::UrlSuffix { suffix });
        }
        let path = format!("v1beta/models/{id}:generateContent");
        let route = Route::new(base, &path, endpoint, HeaderName::from_static("x-goog-api-key"), "")?;
        Ok(Gemini {
            id: id.to_owned(),
            route,
            reply_tokens: endpoint.reply_tokens.unwrap_or(MAX_OUTPUT_TOKENS),
        })
    }
}

#[async_trait]
impl Model for Gemini {
    fn provider(&self) -> &str {
        "gemini"
    }

    /// The free tier's.
    fn calls_a_minute(&self) -> Option<usize> {
        Some(5)
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn outgoing(&self, request: &Request) -> Outgoing {
        // No temperature: current models ignore it, and Google says that later ones will refuse it.
        let body = json!({
            "systemInstruction": {"parts": [{"text": request.system}]},
            "contents": [{"role": "user", "parts": [{"text": request.user}]}],
            "generationConfig": {
                "maxOutputTokens": self.reply_tokens,
                "responseMimeType": "application/json",
                "responseJsonSchema": lightened(request.schema.json().clone()),
                // The one level that every model since Gemini 3 takes.
                "thinkingConfig": {"thinkingLevel": "LOW"},
            },
            // Keeps the request out of the Google project's own logs.
            "store": false,
        });
        Outgoing { label: request.label.clone(), url: self.route.url(), body }
    }

    async fn offered(&self) -> Vec<String> {
        let listing = self.route.get(2, "models", Some("pageSize=1000")).await.unwrap_or_default();
        let writes = |it: &&Value| items(&it["supportedGenerationMethods"]).any(|it| it == "generateContent");
        let names = items(&listing["models"]).filter(writes).filter_map(|it| it["name"].as_str());
        names.map(|it| it.trim_start_matches("models/").to_owned()).collect()
    }

    async fn generate(&self, request: &Request) -> Result<Reply, ModelError> {
        self.route.post(&self.outgoing(request).body, &Dialect { reply: read_reply, error: read_error }).await
    }
}

/// Gemini unrolls a list to its `maxItems`, and refuses a schema whose choices then come to too much text. So a heavy
/// list has its limit in words, and the reply is still checked against the whole schema.
fn lightened(mut schema: Value) -> Value {
    const HEAVIEST_LIST: usize = 300;
    fn choices(schema: &Value) -> usize {
        match schema {
            Value::Object(all) => all
                .iter()
                .map(|(key, it)| if key == "enum" { it.to_string().len() } else { choices(it) })
                .sum(),
            other => items(other).map(choices).sum(),
        }
    }
    let most = schema.get("maxItems").and_then(Value::as_u64).unwrap_or(0) as usize;
    let is_heavy = most > 1 && most * choices(&schema) > HEAVIEST_LIST;
    match &mut schema {
        Value::Object(all) => {
            if is_heavy {
                let said = all
                    .get("description")
                    .and_then(Value::as_str)
                    .map(|it| format!("{it}. "))
                    .unwrap_or_default();
                all.insert("description".to_owned(), format!("{said}At most {most} items").into());
                all.shift_remove("maxItems");
            }
            all.values_mut().for_each(|it| *it = lightened(it.take()));
        }
        Value::Array(all) => all.iter_mut().for_each(|it| *it = lightened(it.take())),
        _ => {}
    }
    schema
}

fn read_reply(answer: &Value) -> Result<Reply, ModelError> {
    let (candidate, tokens) = (&answer["candidates"][0], &answer["usageMetadata"]);
    let reply = Reply {
        text: items(&candidate["content"]["parts"])
            .filter(|part| part["thought"] != true)
            .filter_map(|part| part["text"].as_str())
            .collect(),
        usage: Usage {
            input: count(&tokens["promptTokenCount"]),
            output: count(&tokens["candidatesTokenCount"]),
            thinking: count(&tokens["thoughtsTokenCount"]),
        },
        model_version: answer["modelVersion"].as_str().map(str::to_owned),
    };
    let error = match (answer["promptFeedback"]["blockReason"].as_str(), candidate["finishReason"].as_str()) {
        (Some(reason), _) => ModelError::new(Cause::Blocked, reason),
        (None, Some("STOP")) => return Ok(reply),
        (None, Some(reason)) => ModelError::new(cause_of_finish(reason), reason),
        (None, None) if candidate.is_null() => ModelError::new(Cause::Garbled, "it holds no reply"),
        (None, None) => ModelError::new(Cause::CutOff, ""),
    };
    Err(error.with_partial(reply))
}

fn cause_of_finish(reason: &str) -> Cause {
    match reason {
        "SAFETY" | "RECITATION" | "LANGUAGE" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" | "ESCALATION"
        | "MODEL_ARMOR" => Cause::Blocked,
        "PUP_LIMITED_DISABLED" => Cause::Refused,
        _ => Cause::CutOff,
    }
}

fn read_error(error: &Value) -> (Option<Cause>, Option<Duration>) {
    let details = || items(&error["details"]);
    // Only the quota's id tells a daily limit from a per-minute one: the delay can be short for both.
    let daily = details()
        .flat_map(|detail| items(&detail["violations"]))
        .any(|violation| violation["quotaId"].as_str().is_some_and(|id| id.contains("PerDay")));
    // A bad key comes as a plain 400.
    let bad_key =
        details().any(|detail| detail["reason"].as_str().is_some_and(|why| why.starts_with("API_KEY_")));
    let wait = details().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?));
    // The delay is rounded down, and is "0s" in the last second.
    let wait = wait.map(|it| it.saturating_add(Duration::from_secs(1)));
    (daily.then_some(Cause::Quota).or(bad_key.then_some(Cause::Key)), wait)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
