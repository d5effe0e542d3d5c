//! Text whose figures are still placeholders, such as `{ccc.dso}`.

use std::fmt;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use wco_ledger::{Currency, Facts, Value};

/// A writer who cannot see how a figure is rendered tends to add its symbol or unit again.
pub(super) static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<symbol>[$€£]?)\{\s*(?<id>[^{}]*?)\s*\}(?<unit> ?%| percent\b| days?\b)?"));

static UNSEEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{Cf}\p{Cc}&&\S]"));

#[expect(clippy::expect_used, reason = "every pattern is a literal that the tests run")]
pub fn pattern(literal: &str) -> Regex {
    Regex::new(literal).expect("a valid pattern")
}

/// Holds no name from the ledgers, so a model may see it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Draft(String);

impl Draft {
    /// One paragraph. Characters that cannot be seen go, since they could hide a word from the checks.
    pub fn new(text: &str) -> Draft {
        Draft(UNSEEN.replace_all(text, "").split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The ids of the facts that it quotes.
    pub fn quoted(&self) -> impl Iterator<Item = &str> {
        PLACEHOLDER.captures_iter(&self.0).filter_map(|found| Some(found.name("id")?.as_str()))
    }

    /// With each placeholder replaced by its figure. Aliases stay.
    pub fn fill(&self, facts: &Facts, currency: Currency) -> String {
        let figure = |found: &Captures| {
            let Some(fact) = facts.get(&found["id"]) else { return "(not known)".to_owned() };
            let unit = found.name("unit").map_or("", |unit| unit.as_str());
            let is_repeated = match fact.value {
                Value::Days(_) => unit.contains("day"),
                Value::Ratio(_) => !unit.contains("day"),
                _ => false,
            };
            format!("{}{}", fact.value.words(currency), if is_repeated { "" } else { unit })
        };
        PLACEHOLDER.replace_all(&self.0, figure).into_owned()
    }

    pub(crate) fn without_figures(&self) -> String {
        Draft::new(&PLACEHOLDER.replace_all(&self.0, "")).0
    }

    /// Cut between words, so that no placeholder or alias is split.
    pub fn clipped(&self, most_chars: usize) -> Draft {
        Draft(clip(&self.0, most_chars))
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// At most `most_chars` and an ellipsis, ending on a whole word if there is one.
pub fn clip(text: &str, most_chars: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(most_chars) else { return text.to_owned() };
    let kept = text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words);
    format!("{kept}…")
}
