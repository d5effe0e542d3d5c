//! A model that plays back a script, taking a second over each step.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::json;

use super::request;
use crate::*;

pub type Step = Result<Reply, ModelError>;

pub const GOOD: &str = r#"{"score": 8}"#;
/// Fits the schema, but not the check in [`ask`].
pub const ODD: &str = r#"{"score": 7}"#;

struct Scripted {
    id: &'static str,
    steps: Mutex<VecDeque<Step>>,
}

#[async_trait]
impl Model for Scripted {
    fn provider(&self) -> &str {
        "script"
    }

    fn id(&self) -> &str {
        self.id
    }

    fn outgoing(&self, request: &Request) -> Outgoing {
        Outgoing { label: request.label.clone(), url: "script:".into(), body: json!(request.user) }
    }

    async fn generate(&self, _: &Request) -> Step {
        let step = self.steps.lock().unwrap().pop_front().unwrap_or_else(|| says(GOOD));
        tokio::time::sleep(Duration::from_secs(1)).await;
        step
    }
}

/// Once its steps run out, it replies well.
pub fn model(id: &'static str, steps: Vec<Step>) -> Arc<dyn Model> {
    Arc::new(Scripted { id, steps: Mutex::new(steps.into()) })
}

pub fn session(adviser: Vec<Step>, budget: Budget) -> Session {
    Session::new(model("adviser", adviser), model("judge", vec![]), budget)
}

pub fn says(text: &str) -> Step {
    let usage = Usage { input: 60, output: 30, thinking: 10 };
    Ok(Reply { text: text.into(), usage, model_version: Some("v1".into()) })
}

pub fn fails(cause: Cause) -> Step {
    Err(ModelError::new(cause, "scripted"))
}

pub fn cut_off() -> Step {
    Err(ModelError::new(Cause::CutOff, "").with_partial(says(r#"{"sco"#)?))
}

#[derive(Debug, Deserialize)]
struct Rating {
    score: u8,
}

pub async fn ask(session: &Session, role: Role) -> String {
    ask_for(session, role, request("A plan.")).await
}

/// Asks for an even score, and sums up the outcome in a word or two.
pub async fn ask_for(session: &Session, role: Role, request: Request) -> String {
    let even =
        |rating: &Rating| if rating.score.is_multiple_of(2) { Ok(()) } else { Err("It is odd.".into()) };
    match session.ask(role, request, even).await {
        Ok(rating) => rating.score.to_string(),
        Err(AskError::Rejected { reply, reason }) => format!("{}: {reason}", reply.score),
        Err(AskError::Failed(failure)) => failure.code().to_string(),
        Err(AskError::Rehearsal) => "rehearsal".into(),
    }
}

pub fn attempts(session: &Session) -> Vec<Attempt> {
    session.calls().iter().map(|call| call.attempt).collect()
}
