//! How prompts are amended from the judge's scores, and what a trace holds.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learning {
    /// Off, no amendment is written and no trial is decided. Those in force stay.
    pub enabled: bool,
    /// The rolling mean is of this many of an agent's latest scores.
    pub window: usize,
    /// Fewer scores than this decide nothing.
    pub least_scores: usize,
    /// An amendment waits for a person before its trial.
    pub needs_approval: bool,
}

impl Default for Learning {
    fn default() -> Self {
        Learning { enabled: true, window: 20, least_scores: 3, needs_approval: false }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tracing {
    /// Spans keep their times, tokens and marks, but no message, advice or reason.
    pub hide_text: bool,
}
