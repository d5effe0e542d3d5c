//! OpenAI's chat completions, which local servers and many other providers also speak.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::header::AUTHORIZATION;
use serde_json::{Value, json};

use crate::http::{Dialect, Route, count};
use crate::model::MAX_OUTPUT_TOKENS;
use crate::{Cause, Endpoint, Model, ModelError, Outgoing, Reply, Request, SetupError, Usage};

#[derive(Debug)]
pub struct OpenAi {
    id: String,
    route: Route,
    output_cap_field: &'static str,
}

impl OpenAi {
    pub const BASE_URL: &str = "https://api.openai.com/v1";

    /// The base URL includes its version part, as in OpenAI's SDK. A local server needs no key.
    pub fn new(model_id: &str, endpoint: &Endpoint) -> Result<OpenAi, SetupError> {
        if model_id.is_empty() || model_id.trim() != model_id || model_id.contains(char::is_control) {
            return Err(SetupError::ModelId { id: model_id.to_owned(), example: "llama3.1:8b" });
        }
        let base = endpoint.base(OpenAi::BASE_URL)?;
        let suffix = "/chat/completions";
        if base.path().ends_with(suffix) {
            return Err(SetupError::UrlSuffix { suffix });
        }
        // OpenAI's reasoning models refuse the old name, and Ollama silently ignores the new one.
        let hosted =
            base.domain().is_some_and(|host| host.ends_with(".openai.com") || host.ends_with(".azure.com"));
        let output_cap_field = if hosted { "max_completion_tokens" } else { "max_tokens" };
        let route = Route::new(base, "chat/completions", endpoint, AUTHORIZATION, "Bearer ")?;
        Ok(OpenAi { id: model_id.to_owned(), route, output_cap_field })
    }
}

#[async_trait]
impl Model for OpenAi {
    fn provider(&self) -> &str {
        "openai"
    }

    fn id(&self) -> &str {
        &self.id
    }

    fn outgoing(&self, request: &Request) -> Outgoing {
        let body = json!({
            "model": self.id,
            "messages": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.user},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": true, "schema": request.schema.json()},
            },
            self.output_cap_field: MAX_OUTPUT_TOKENS,
        });
        Outgoing { label: request.label.clone(), url: self.route.url(), body }
    }

    async fn generate(&self, request: &Request) -> Result<Reply, ModelError> {
        self.route.post(&self.outgoing(request).body, &Dialect { reply: read_reply, error: read_error }).await
    }
}

fn read_reply(answer: &Value) -> Result<Reply, ModelError> {
    let (choice, tokens) = (&answer["choices"][0], &answer["usage"]);
    let message = &choice["message"];
    // Reasoning is counted inside the completion.
    let thinking = count(&tokens["completion_tokens_details"]["reasoning_tokens"]);
    let output = count(&tokens["completion_tokens"]).saturating_sub(thinking);
    let reply = Reply {
        text: message["content"].as_str().unwrap_or_default().to_owned(),
        usage: Usage { input: count(&tokens["prompt_tokens"]), output, thinking },
        model_version: answer["model"].as_str().map(str::to_owned),
    };
    let refused = message["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
    let error = match choice["finish_reason"].as_str() {
        _ if !message.is_object() => ModelError::new(Cause::Garbled, "it holds no reply"),
        _ if refused => ModelError::new(Cause::Blocked, "the model declined"),
        Some("content_filter") => ModelError::new(Cause::Blocked, ""),
        Some("length") => ModelError::new(Cause::CutOff, "it reached the length limit"),
        // Servers differ in their word for a normal end, and the text is checked anyway.
        _ => return Ok(reply),
    };
    Err(error.with_partial(reply))
}

fn read_error(error: &Value) -> (Option<Cause>, Option<Duration>) {
    let cause = ["code", "type"].into_iter().find_map(|field| match error[field].as_str()? {
        "insufficient_quota" => Some(Cause::Quota),
        "invalid_api_key" => Some(Cause::Key),
        "model_not_found" => Some(Cause::UnknownModel),
        "content_filter" | "content_policy_violation" => Some(Cause::Blocked),
        _ => None,
    });
    (cause, None)
}
