//! The versions of an agent's prompt, and how each fared.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::Date;

use crate::{Agent, Author, Dimension, Gain, Means, RunId};

/// Counts one company's versions of one agent's prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Version(pub u32);

impl Version {
    /// The prompt that ships with the program.
    pub const BASE: Version = Version(1);
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Version {
    type Err = ParseIntError;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim_start_matches('v').parse().map(Version)
    }
}

/// A version after the base: its parent with one amendment. It never changes; events record its fate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Amendment {
    pub agent: Agent,
    pub version: Version,
    pub parent: Version,
    pub dimension: Dimension,
    pub text: String,
    /// The rules, if it is the plain template.
    pub author: Author,
    pub cause: String,
    pub evidence: Evidence,
}

/// What an amendment was written from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub scores: Sample,
    /// The runs that those scores came from, each with its books' date.
    pub runs: Vec<(RunId, Date)>,
    /// The lowest scored advice, with aliases for names.
    pub examples: Vec<Example>,
    pub conduct: Conduct,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Example {
    pub text: String,
    pub mark: u8,
    pub reason: String,
}

/// How an agent's recent model calls went, from their spans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conduct {
    pub calls: usize,
    pub failures: usize,
    pub repairs: usize,
    /// Replies that the grounding check refused.
    pub ungrounded: usize,
    pub median_milliseconds: Option<f64>,
}

/// Scores that can be compared: of one adviser's work, by one judge, under one rubric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sample {
    #[serde(flatten)]
    pub yardstick: Yardstick,
    pub count: usize,
    pub means: Means,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Yardstick {
    pub adviser: String,
    pub judge: String,
    pub rubric: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PromptEvent {
    pub agent: Agent,
    pub version: Version,
    /// Counts the version's events from 0, so that two processes cannot both record the same step.
    pub ordinal: usize,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub status: PromptStatus,
    /// None if the program decided.
    pub by: Option<String>,
    pub reason: String,
    /// At the end of a trial, its scores less its parent's.
    pub gains: Vec<Gain>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PromptStatus {
    Base,
    /// Waiting for a person's approval.
    Proposed,
    Trial,
    Kept,
    RolledBack,
}

impl PromptStatus {
    pub fn label(self) -> &'static str {
        match self {
            PromptStatus::Base => "base",
            PromptStatus::Proposed => "awaiting approval",
            PromptStatus::Trial => "on trial",
            PromptStatus::Kept => "kept",
            PromptStatus::RolledBack => "rolled back",
        }
    }
}

/// A version as it stands.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PromptVersion {
    pub agent: Agent,
    pub version: Version,
    pub status: PromptStatus,
    /// The next run uses it.
    pub in_force: bool,
    /// None for the base prompt, as are `parent`, `amendment`, `author`, `cause` and `evidence`.
    pub dimension: Option<Dimension>,
    pub parent: Option<Version>,
    pub amendment: Option<String>,
    pub author: Option<Author>,
    pub cause: Option<String>,
    pub evidence: Option<Evidence>,
    pub events: Vec<PromptEvent>,
    /// What advice under it has scored, the latest yardstick first.
    pub scores: Vec<Sample>,
    /// The whole system instruction.
    pub instruction: String,
}
