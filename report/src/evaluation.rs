//! Advice that is judged outside a run, and the judging of the judge.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Agent, Dimension, ModelUse, RecommendationId, RunId, Score};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evaluation {
    pub id: Uuid,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    /// The run whose objective and facts it was judged against.
    pub run: RunId,
    /// None for a text that the user typed.
    pub recommendation: Option<RecommendationId>,
    pub agent: Agent,
    /// The recommendation's title, or the typed text.
    pub text: String,
    /// Every code check passed. No score changes this.
    pub passed: bool,
    pub checks: Vec<Check>,
    /// None unless a model judged it.
    pub score: Option<Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub name: String,
    /// None if it passed.
    pub fault: Option<String>,
}

/// How often a judge tells sound advice from a damaged copy.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Calibration {
    pub model: ModelUse,
    pub rubric: String,
    /// Some advice went unscored, so the result does not vet the judge.
    pub incomplete: bool,
    pub damages: Vec<DamageResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DamageResult {
    pub damage: String,
    /// The dimension that should fall. None for padding, where it is enough that the total does not rise.
    pub aimed_at: Option<Dimension>,
    /// Sound and damaged pairs that were both scored.
    pub pairs: usize,
    /// By dimension, then overall.
    pub tallies: Vec<Tally>,
    /// None unless every pair was scored.
    pub passed: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Tally {
    /// None for the total.
    pub dimension: Option<Dimension>,
    pub sound_higher: usize,
    pub tied: usize,
    pub damaged_higher: usize,
}
