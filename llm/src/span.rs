//! An attempt as an LLM span, in OpenInference's names.

use tracing::field::Empty;
use tracing::{Span, info_span};

use crate::{Attempt, Call, Role};

/// It starts with the fault of an unanswered call, which stays if the caller is cancelled.
pub(crate) fn open_span(call: &Call) -> Span {
    let attempt = match call.attempt {
        Attempt::First => "first",
        Attempt::Retry => "retry",
        Attempt::Repair => "repair",
    };
    let role = match call.role {
        Role::Adviser => "adviser",
        Role::Judge => "judge",
    };
    // Phoenix prices a call by its vendor.
    let vendor = if call.provider == "gemini" { "google" } else { &call.provider };
    info_span!(
        "model_call",
        kind = "LLM",
        title = call.label,
        attempt,
        role,
        fault = call.fault,
        model_version = Empty,
        "llm.provider" = vendor,
        "llm.system" = vendor,
        "llm.model_name" = call.model,
        "llm.input_messages.0.message.role" = "system",
        "llm.input_messages.0.message.content" = call.system,
        "llm.input_messages.1.message.role" = "user",
        "llm.input_messages.1.message.content" = call.user,
        "llm.output_messages.0.message.role" = Empty,
        "llm.output_messages.0.message.content" = Empty,
        "llm.token_count.prompt" = Empty,
        "llm.token_count.completion" = Empty,
        "llm.token_count.completion_details.reasoning" = Empty,
        "llm.token_count.total" = Empty,
    )
}

pub(crate) fn close_span(span: Span, call: &Call) {
    // A field cannot be unset, so an empty fault stands for none.
    span.record("fault", call.fault.as_deref().unwrap_or_default());
    let Some(reply) = &call.reply else { return };
    let usage = call.usage;
    span.record("model_version", call.model_version.as_deref());
    span.record("llm.output_messages.0.message.role", "assistant");
    span.record("llm.output_messages.0.message.content", reply);
    span.record("llm.token_count.prompt", usage.input);
    span.record("llm.token_count.completion", usage.output.saturating_add(usage.thinking));
    span.record("llm.token_count.completion_details.reasoning", usage.thinking);
    span.record("llm.token_count.total", usage.total());
}
