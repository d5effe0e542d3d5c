//! Something wrong or missing in the input or the run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::FindingCode;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub level: Level,
    pub code: FindingCode,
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
    pub fn error(code: FindingCode, message: impl Into<String>) -> Finding {
        Finding { level: Level::Error, code, message: message.into() }
    }

    pub fn warning(code: FindingCode, message: impl Into<String>) -> Finding {
        Finding { level: Level::Warning, ..Finding::error(code, message) }
    }

    pub fn info(code: FindingCode, message: impl Into<String>) -> Finding {
        Finding { level: Level::Info, ..Finding::error(code, message) }
    }
}
