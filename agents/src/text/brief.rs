//! What a model is shown, and so what it may quote.

use std::collections::BTreeSet;

use wco_ledger::{Currency, Fact, Facts};

use super::aliases::ALIAS;
use super::{Aliases, Draft, Ungrounded, clip, grounding};

const NAME_CHARS: usize = 80;

/// The data of one request, as headed lines of text.
#[derive(Clone, Debug)]
pub struct Brief {
    currency: Currency,
    text: String,
    facts: Facts,
}

impl Brief {
    pub fn new(currency: Currency) -> Brief {
        Brief { currency, text: String::new(), facts: Facts::default() }
    }

    pub fn heading(&mut self, heading: &str) {
        self.line(&format!("{}# {heading}", if self.text.is_empty() { "" } else { "\n" }));
    }

    pub fn line(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    /// Text from outside, as one JSON string, so that it cannot pass for a heading or a fact.
    pub fn quote(&mut self, label: &str, text: &str) {
        self.line(&format!("{label}: {}", serde_json::Value::from(text)));
    }

    /// Lists those that are not yet listed.
    pub fn facts<'a>(&mut self, facts: impl IntoIterator<Item = &'a Fact>) {
        for fact in facts {
            if self.facts.get(fact.id.as_str()).is_none() {
                self.line(&format!("{{{}}} = {} ({})", fact.id, fact.value.words(self.currency), fact.label));
                self.facts.add(fact.clone());
            }
        }
    }

    /// The name behind each alias so far, for a user who has chosen to share them.
    pub fn names(&mut self, aliases: &Aliases) {
        let codes: BTreeSet<_> = aliases.mentioned(&self.text).map(|subject| aliases.code(subject)).collect();
        self.heading("Names");
        for subject in codes.into_iter().filter_map(|code| aliases.subject(code)) {
            self.quote(&aliases.alias(subject), &clip(&aliases.name(subject), NAME_CHARS));
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn listed(&self) -> &Facts {
        &self.facts
    }

    /// A reply may quote the facts listed here and name the aliases that appear here, and nothing else.
    pub fn check(&self, draft: &Draft) -> Result<(), Ungrounded> {
        let is_alias = |code: &str| ALIAS.captures_iter(&self.text).any(|found| &found["code"] == code);
        grounding::check(draft, |id| self.facts.get(id).is_some(), is_alias)
    }
}
