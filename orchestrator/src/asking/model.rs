//! A model's parts in an answer: it chooses topics from the menu, may ask for more, and explains. It gives no verdict.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wco_agents::{Draft, pattern};
use wco_llm::{AskError, Request, Role, Schema, Session};
use wco_questions::Topic;
use wco_report::treasury::Answer;

use crate::{Error, Fault};

const MOST_WORDS: usize = 100;
const MOST_FINDINGS: usize = 24;
static QUOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\s*found\.(\d+)\s*\}\.?"));
static VERDICT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:^|[.!?] )(?:yes|no)\s*[,.!:;—-]|\b(?:go ahead|cash is (?:sufficient|enough|fine|safe)|(?:we|you) can afford)\b",
    )
});

pub(super) struct Adviser<'a> {
    pub session: &'a Session,
    /// Takes out what a model may not see.
    pub hide: &'a (dyn Fn(&str) -> String + Sync),
    pub reveal: &'a (dyn Fn(&str) -> String + Sync),
}

#[derive(Deserialize)]
struct Chosen {
    follows_on: String,
    topics: Vec<String>,
}

#[derive(Deserialize)]
struct Explained {
    #[serde(default)]
    more: Vec<String>,
    explanation: String,
    claims: Vec<String>,
}

pub(super) enum Reply {
    More(Vec<Topic>),
    /// With the ids of the claims that it cites.
    Explanation(String, Vec<String>),
}

fn topics(least: usize, most: usize) -> Schema {
    Schema::list(Schema::choice(Topic::all().map(|(key, _)| key)), least, most)
}

impl Adviser<'_> {
    fn quoted(&self, text: &str) -> serde_json::Value {
        (self.hide)(text).into()
    }

    /// With whether the question follows on from `last`.
    pub async fn choose(&self, text: &str, last: Option<&str>) -> Result<(Vec<Topic>, bool), Error> {
        let last = last.map(|it| format!("Last question: {}\n", self.quoted(it))).unwrap_or_default();
        let user = format!("{last}Question: {}", self.quoted(text));
        let schema =
            Schema::object([("follows_on", Schema::choice(["no", "yes"])), ("topics", topics(1, 3))]);
        let chosen: Chosen =
            self.ask("ask.choose", include_str!("choose.md"), user, schema, |_| Ok(())).await?;
        Ok((chosen.topics.iter().map(|key| Topic::of_key(key)).collect(), chosen.follows_on == "yes"))
    }

    pub async fn explain(
        &self,
        text: &str,
        answer: &Answer,
        findings: &[String],
        may_ask: bool,
    ) -> Result<Reply, Error> {
        let findings = &findings[..findings.len().min(MOST_FINDINGS)];
        let listed = findings
            .iter()
            .zip(1..)
            .map(|(it, number)| format!("{{found.{number}}} = {}\n", self.quoted(it)));
        let claims =
            answer.citations.iter().map(|it| format!("Claim {}: {}\n", it.id, self.quoted(&it.text)));
        let user = format!(
            "Question: {}\nVerdict: {}\n{}",
            self.quoted(text),
            self.quoted(&answer.verdict),
            listed.chain(claims).collect::<String>()
        );
        let quoted = |number: &str| findings.get(number.parse::<usize>().ok()?.checked_sub(1)?);
        let check = |reply: &Explained| {
            let draft = Draft::new(&reply.explanation);
            draft
                .check_quoting(
                    |id| id.strip_prefix("found.").and_then(quoted).is_some(),
                    |code| user.contains(code),
                )
                .map_err(|it| it.to_string())?;
            match reply.claims.iter().find(|id| !answer.citations.iter().any(|it| it.id.0 == **id)) {
                Some(id) => Err(format!(
                    "`{}` is not one of the claims given. Cite only those.",
                    wco_agents::clip(id, 40)
                )),
                None if VERDICT.is_match(draft.as_str()) => {
                    Err("Give no yes or no: the verdict is settled.".to_owned())
                }
                None if !(usize::from(reply.more.is_empty())..=MOST_WORDS)
                    .contains(&draft.as_str().split_whitespace().count()) =>
                {
                    Err(format!("Write from 1 to {MOST_WORDS} words."))
                }
                None => Ok(()),
            }
        };
        let own = [
            ("explanation", Schema::text("At most three sentences")),
            ("claims", Schema::list(Schema::text("A claim's id"), 0, 6)),
        ];
        let schema = Schema::object(may_ask.then(|| ("more", topics(0, 2))).into_iter().chain(own));
        let reply: Explained =
            self.ask("ask.explain", include_str!("explain.md"), user.clone(), schema, check).await?;
        if !reply.more.is_empty() {
            return Ok(Reply::More(reply.more.iter().map(|key| Topic::of_key(key)).collect()));
        }
        let text = (self.reveal)(Draft::new(&reply.explanation).as_str());
        let text = QUOTE.replace_all(&text, |it: &Captures| quoted(&it[1]).cloned().unwrap_or_default());
        Ok(Reply::Explanation(text.into_owned(), reply.claims))
    }

    /// A model that fails is an error: the rules do not answer in its name.
    async fn ask<T: DeserializeOwned + Send>(
        &self,
        label: &str,
        system: &str,
        user: String,
        schema: Schema,
        check: impl Fn(&T) -> Result<(), String> + Send + Sync,
    ) -> Result<T, Error> {
        let menu: String = Topic::all().map(|(key, meaning)| format!("- {key}: {meaning}\n")).collect();
        let request = Request { label: label.to_owned(), system: format!("{system}{menu}"), user, schema };
        self.session.ask(Role::Adviser, request, check).await.map_err(|error| {
            let why = match error {
                AskError::Rejected { .. } => {
                    "It stated a figure, a verdict or a claim of its own.".to_owned()
                }
                other => other.to_string(),
            };
            Fault::Upstream.saying(format!(
                "The model gave no answer that could be used. {why} Ask again, or ask with no model."
            ))
        })
    }
}
