//! OpenAI's chat completions, which local servers and many other providers also speak.

use std::time::Duration;

use async_trait::async_trait;
use reqwest::header::AUTHORIZATION;
use serde_json::{Value, json};

use crate::http::{Dialect, Route, count};
use crate::model::MAX_OUTPUT_TOKENS;
use crate::{Cause, Endpoint, Model, ModelError, Outgoing, Reply, Request, SetupError, Usage};

/// A server such as vLLM refuses a request whose prompt and reply could together pass its context.
const LOCAL_REPLY_TOKENS: u32 = 2_048;

#[derive(Debug)]
pub struct OpenAi {
    id: String,
    route: Route,
    output_cap_field: &'static str,
    reply_tokens: u32,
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
        let reply_tokens =
            endpoint.reply_tokens.unwrap_or(if hosted { MAX_OUTPUT_TOKENS } else { LOCAL_REPLY_TOKENS });
        let route = Route::new(base, "chat/completions", endpoint, AUTHORIZATION, "Bearer ")?;
        Ok(OpenAi { id: model_id.to_owned(), route, output_cap_field, reply_tokens })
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
            self.output_cap_field: self.reply_tokens,
        });
        Outgoing { label: request.label.clone(), url: self.route.url(), body }
    }

    async fn generate(&self, request: &Request) -> Result<Reply, ModelError> {
        let reply = self
            .route
            .post(&self.outgoing(request).body, &Dialect { reply: read_reply, error: read_error })
            .await?;
        match is_cut(request.system.len() + request.user.len(), reply.usage.input) {
            true => {
                Err(ModelError::new(Cause::PromptCut, format!("it read only {} tokens", reply.usage.input))
                    .with_partial(reply))
            }
            false => Ok(reply),
        }
    }

    async fn offered(&self) -> Vec<String> {
        let listing = self.route.get(2, "models", None).await.unwrap_or_default();
        listing["data"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|it| Some(it["id"].as_str()?.to_owned()))
            .collect()
    }
}

/// Ollama cuts a long prompt to its context, or to half of it, and says nothing. Only the count shows it: a power of
/// two, and too few for text of this kind, which has under four characters to a token.
fn is_cut(chars: usize, tokens: u64) -> bool {
    (10..18).any(|power| tokens.abs_diff(1 << power) <= 4) && chars as f64 > 4.2 * tokens as f64
}

#[test]
fn a_prompt_is_cut_if_its_count_is_a_small_power_of_two() {
    assert_eq!(
        [(16_000, 2_050), (20_000, 4_096), (14_000, 4_096), (16_000, 900)]
            .map(|(chars, tokens)| is_cut(chars, tokens)),
        [true, true, false, false]
    );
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
