//! A run's account of its calls: what was made, what is left, and what is no longer worth trying.

use std::time::Duration;

use reqwest::Url;
use serde_json::Value;

use crate::{Cause, Failure, Model, Outgoing, Usage};

/// A rule of thumb, for attempts that the provider has not counted.
const CHARS_PER_TOKEN: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Adviser,
    Judge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    First,
    /// The same request again, after a passing fault.
    Retry,
    /// The request with a note of what was wrong with the last reply.
    Repair,
}

/// Limits for a whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// First attempts.
    pub calls: u32,
    /// Retries and repairs together.
    pub retries: u32,
    /// An attempt starts only if its input fits in what is left. Replies under way may then go over.
    pub tokens: u64,
}

/// The record of one attempt.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub label: String,
    pub role: Role,
    pub provider: String,
    pub model: String,
    pub model_version: Option<String>,
    pub attempt: Attempt,
    pub system: String,
    pub user: String,
    pub schema: Value,
    pub reply: Option<String>,
    /// `None` if the reply was accepted.
    pub fault: Option<String>,
    pub usage: Usage,
    pub elapsed: Duration,
}

/// Where a request goes, and its likely cost.
pub(crate) struct Target {
    server: Option<String>,
    model: String,
    input_tokens: u64,
}

impl Target {
    pub fn new(model: &dyn Model, outgoing: &Outgoing) -> Target {
        Target {
            server: Url::parse(&outgoing.url).ok().map(|url| url.origin().ascii_serialization()),
            model: model.id().to_owned(),
            input_tokens: outgoing.chars() as u64 / CHARS_PER_TOKEN,
        }
    }
}

/// A failure that later calls would only meet again.
struct Stop {
    server: Option<String>,
    model: String,
    failure: Failure,
}

impl Stop {
    fn covers(&self, target: &Target) -> bool {
        match self.failure.cause() {
            Cause::Key => true,
            Cause::Unreachable => self.server == target.server,
            _ => self.server == target.server && self.model == target.model,
        }
    }
}

struct Entry {
    call: Call,
    /// The provider's count once there is one, and until then the estimate.
    tokens: u64,
}

pub(crate) struct Meter {
    budget: Budget,
    entries: Vec<Entry>,
    stops: Vec<Stop>,
}

impl Meter {
    pub fn new(budget: Budget) -> Meter {
        Meter { budget, entries: Vec::new(), stops: Vec::new() }
    }

    pub fn calls(&self) -> Vec<Call> {
        self.entries.iter().map(|entry| entry.call.clone()).collect()
    }

    pub fn allows(&self, target: &Target, attempt: Attempt) -> Result<(), Failure> {
        if let Some(stop) = self.stops.iter().find(|stop| stop.covers(target)) {
            return Err(stop.failure.clone());
        }
        let over = |limit: String| Err(Failure::new(Cause::Budget, &target.model, &limit));
        let first = attempt == Attempt::First;
        let (name, cap) = if first { ("calls", self.budget.calls) } else { ("retries", self.budget.retries) };
        let made =
            self.entries.iter().filter(|entry| (entry.call.attempt == Attempt::First) == first).count();
        if made >= cap as usize {
            return over(format!("{name}: {cap}"));
        }
        let tokens =
            self.entries.iter().fold(target.input_tokens, |sum, entry| sum.saturating_add(entry.tokens));
        if tokens > self.budget.tokens {
            return over(format!("tokens: {}", self.budget.tokens));
        }
        Ok(())
    }

    /// Checks and books in one step, so that two callers cannot both take the last call.
    pub fn open(&mut self, target: &Target, call: Call) -> Result<usize, Failure> {
        self.allows(target, call.attempt)?;
        self.entries.push(Entry { call, tokens: target.input_tokens });
        Ok(self.entries.len() - 1)
    }

    /// `worked` says that the model may have read the request, whether or not it reported tokens.
    pub fn close(&mut self, index: usize, call: Call, worked: bool) {
        if let Some(entry) = self.entries.get_mut(index) {
            if call.usage.total() > 0 || !worked {
                entry.tokens = call.usage.total();
            }
            entry.call = call;
        }
    }

    /// Notes a request's final failure, and stops further calls if it is one that lasts.
    pub fn give_up(&mut self, target: &Target, failure: &Failure) {
        let lasts = match failure.cause() {
            Cause::Key | Cause::Quota | Cause::UnknownModel | Cause::Unreachable => true,
            // A model that has never answered would make every later call wait out its time too.
            Cause::Timeout => !self
                .entries
                .iter()
                .any(|entry| entry.call.model == target.model && entry.call.reply.is_some()),
            _ => false,
        };
        if lasts {
            let (server, model) = (target.server.clone(), target.model.clone());
            self.stops.push(Stop { server, model, failure: failure.clone() });
        }
    }
}
