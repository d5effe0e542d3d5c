//! A model's two parts in an answer: it sorts the request, and explains a verdict. It names no account and no amount.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wco_agents::{Aliases, Draft, pattern};
use wco_llm::{Request, Role, Schema, Session};
use wco_report::treasury::{Citation, Intent};

use super::{Found, Question};
use crate::Error;

const INTENTS: [&str; 5] =
    ["shortfall_analysis", "explicit_transfer", "status", "payment_inquiry", "off_topic"];
const MOST_WORDS: usize = 100;
static ACCOUNT_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{2,4}){3,}\b|\d{8,}"));
static QUOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\s*found\.(\d+)\s*\}\.?"));

pub struct Adviser<'a> {
    pub session: &'a Session,
}

#[derive(Deserialize)]
struct Sorted {
    intent: Intent,
}

#[derive(Deserialize)]
struct Explained {
    explanation: String,
    claims: Vec<String>,
}

impl Adviser<'_> {
    pub(super) async fn sort(&self, question: &Question<'_>) -> Result<Intent, Error> {
        let user = format!(
            "Request: {}",
            hidden(question, &Aliases::of(question.position.cash.books.clone()), &question.text)
        );
        let schema = Schema::object([("intent", Schema::choice(INTENTS))]);
        Ok(self.ask::<Sorted>("ask.sort", include_str!("sort.md"), user, schema, |_| Ok(())).await?.intent)
    }

    /// With the claims that it cites.
    pub(super) async fn explain(
        &self,
        question: &Question<'_>,
        verdict: &str,
        found: &Found,
    ) -> Result<(String, Vec<Citation>), Error> {
        let aliases = Aliases::of(question.position.cash.books.clone());
        let hide = |text: &str| hidden(question, &aliases, text);
        let findings = found
            .sentences
            .iter()
            .zip(1..)
            .map(|(it, number)| format!("{{found.{number}}} = {}\n", hide(it)));
        let claims = found.citations.iter().map(|it| format!("Claim {}: {}\n", it.id, hide(&it.text)));
        let user = format!(
            "Question: {}\nVerdict: {}\n{}",
            hide(&question.text),
            hide(verdict),
            findings.chain(claims).collect::<String>()
        );
        let quoted = |number: &str| found.sentences.get(number.parse::<usize>().ok()?.checked_sub(1)?);
        let check = |reply: &Explained| {
            let draft = Draft::new(&reply.explanation);
            draft
                .check_quoting(|id| id.strip_prefix("found.").and_then(quoted).is_some())
                .map_err(|it| it.to_string())?;
            match reply.claims.iter().find(|id| !found.citations.iter().any(|it| it.id.0 == **id)) {
                Some(id) => Err(format!(
                    "`{}` is not one of the claims given. Cite only those.",
                    wco_agents::clip(id, 40)
                )),
                None if !(1..=MOST_WORDS).contains(&draft.as_str().split_whitespace().count()) => {
                    Err(format!("Write from 1 to {MOST_WORDS} words."))
                }
                None => Ok(()),
            }
        };
        let schema = Schema::object([
            ("explanation", Schema::text("At most three sentences")),
            ("claims", Schema::list(Schema::text("A claim's id"), 0, 6)),
        ]);
        let reply: Explained =
            self.ask("ask.explain", include_str!("explain.md"), user, schema, check).await?;
        let text = QUOTE
            .replace_all(Draft::new(&reply.explanation).as_str(), |it: &Captures| {
                quoted(&it[1]).cloned().unwrap_or_default()
            })
            .into_owned();
        Ok((text, found.citations.iter().filter(|it| reply.claims.contains(&it.id.0)).cloned().collect()))
    }

    async fn ask<T: DeserializeOwned + Send>(
        &self,
        label: &str,
        system: &str,
        user: String,
        schema: Schema,
        check: impl Fn(&T) -> Result<(), String> + Send + Sync,
    ) -> Result<T, Error> {
        let request = Request { label: label.to_owned(), system: system.to_owned(), user, schema };
        let failed = |why: String| {
            Error::Model(format!(
                "The model gave no answer that could be used. {why} Ask again, or ask with no model."
            ))
        };
        self.session.ask(Role::Adviser, request, check).await.map_err(|error| match error {
            wco_llm::AskError::Rejected { .. } => {
                failed("It stated a figure or cited a claim that it was not given.".to_owned())
            }
            other => failed(other.to_string()),
        })
    }
}

/// As one JSON string, without account numbers and, unless names are shared, without any outsider's name.
fn hidden(question: &Question<'_>, aliases: &Aliases, text: &str) -> serde_json::Value {
    let (position, mut text) =
        (&question.position, ACCOUNT_NUMBER.replace_all(text, "an account number").into_owned());
    if !position.books().settings.model.share_names {
        let listed = position
            .policy
            .into_iter()
            .flat_map(|it| it.destinations(position.today))
            .map(|(_, it)| it.name.as_str());
        for payee in listed.filter(|name| position.find(name).is_none() && *name != crate::route::REVOLVER) {
            if let Ok(name) = Regex::new(&format!("(?i){}", regex::escape(payee))) {
                text = name.replace_all(&text, "a payee").into_owned();
            }
        }
        text = aliases.mask(&text);
    }
    text.into()
}
