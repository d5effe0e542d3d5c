//! Something wrong or missing in the input or the run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub level: Level,
    /// Lasts from release to release, so scripts may match on it.
    pub code: String,
    /// Where, what, and what to do.
    pub message: String,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// Figures are incomplete or probably wrong.
    Error,
    Warning,
    /// An assumption that the reader should know of.
    Info,
}

impl Finding {
    pub fn error(code: &str, message: impl Into<String>) -> Finding {
        Finding { level: Level::Error, code: code.to_owned(), message: message.into() }
    }

    pub fn warning(code: &str, message: impl Into<String>) -> Finding {
        Finding { level: Level::Warning, ..Finding::error(code, message) }
    }

    pub fn info(code: &str, message: impl Into<String>) -> Finding {
        Finding { level: Level::Info, ..Finding::error(code, message) }
    }
}
