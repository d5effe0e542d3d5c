//! The check that a model's text states no figure of its own.

use std::sync::LazyLock;

use regex::Regex;
use tracing::field::Empty;
use tracing::info_span;
use wco_report::Agent;

use super::Draft;
use super::aliases::ALIAS;
use super::draft::{PLACEHOLDER, clip, pattern};

const QUOTED_CHARS: usize = 60;

/// Large numbers are always amounts. Small ones are ordinary words until a unit follows.
static SPELLED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi)\b(?:
            (?:hundred|thousand|million|billion|trillion|dozen|lakh|crore)s?
          | eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen
          | (?:twen|thir|for|fif|six|seven|eigh|nine)ty
          | (?:zero|one|two|three|four|five|six|seven|eight|nine|ten)
            (?:[\ -](?:more|extra|further|additional|full|whole|business|working|calendar))?[\ -]?
            (?:(?:week|month|year|dollar|euro|pound|cent|third|quarter|fifth|tenth)s?|days|points|units|times|figures
              |percent|per\ cent|percentage|fold|grand|mil|mn|bn|[km]|usd|eur|gbp)
          | (?:two|three|four|five|six|seven|eight|nine|ten)-(?:day|point|figure)
        )\b",
    )
});

/// The forecast's own name is no claim about the books.
static HORIZON: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:thirteen[ -]weeks?|13-week)\b"));

/// Two figures run together, or one with a sign or a multiplier, would read as another.
static JOINED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\}[.,]?[$€£]?\{|\}(?i:k|m|mm|bn?)\b|(?:^|[ (])[-−][$€£]?\{"));

static UNCLOSED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\w+\.\w\S*|\S*\w\.\w+\}"));

/// Why a text cannot be shown. It is worded for the model that wrote it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ungrounded {
    #[error("`{{{0}}}` is not one of the facts given. Quote only those.")]
    UnknownFact(String),
    #[error("`{0}` is not one of the aliases given. Name only those.")]
    UnknownAlias(String),
    #[error("`{0}` is a figure of your own. Quote a fact by its placeholder, or say it without a number.")]
    Figure(String),
}

/// Runs a check on a model's reply as a step of the trace. `agent` is given for an agent's own advice.
pub fn guard(agent: Option<Agent>, check: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
    let span = info_span!(
        "grounding",
        kind = "GUARDRAIL",
        agent = agent.map(Agent::key),
        output = Empty,
        fault = Empty
    )
    .entered();
    let verdict = check();
    span.record("output", if verdict.is_ok() { "grounded" } else { "refused" })
        .record("fault", verdict.as_ref().err());
    verdict
}

pub(super) fn check(
    draft: &Draft,
    is_fact: impl Fn(&str) -> bool,
    is_alias: impl Fn(&str) -> bool,
) -> Result<(), Ungrounded> {
    let quote = |text: &str| clip(text, QUOTED_CHARS);
    if let Some(id) = draft.quoted().find(|id| !is_fact(id)) {
        return Err(Ungrounded::UnknownFact(quote(id)));
    }
    if let Some(joined) = JOINED.find(draft.as_str()) {
        return Err(Ungrounded::Figure(quote(joined.as_str())));
    }
    let words = PLACEHOLDER.replace_all(draft.as_str(), " _ ");
    if let Some(broken) = UNCLOSED.find(&words) {
        return Err(Ungrounded::UnknownFact(quote(broken.as_str())));
    }
    if let Some(found) = ALIAS.captures_iter(&words).find(|found| !is_alias(&found["code"])) {
        return Err(Ungrounded::UnknownAlias(quote(&found["code"])));
    }
    let words = ALIAS.replace_all(&words, " _ ");
    let words = HORIZON.replace_all(&words, " _ ");
    let in_digits = words.split(' ').find(|word| word.contains(char::is_numeric));
    match in_digits.or_else(|| SPELLED.find(&words).map(|found| found.as_str())) {
        Some(figure) => Err(Ungrounded::Figure(quote(figure))),
        None => Ok(()),
    }
}

impl Draft {
    /// For text that may quote these placeholders, and name these aliases.
    pub fn check_quoting(
        &self,
        is_given: impl Fn(&str) -> bool,
        is_alias: impl Fn(&str) -> bool,
    ) -> Result<(), Ungrounded> {
        check(self, is_given, is_alias)
    }

    /// For text that may hold no figure and no name at all, not even by placeholder or alias.
    pub fn check_plain(&self) -> Result<(), Ungrounded> {
        check(self, |_| false, |_| false)
    }
}
