//! Why a call failed, in words for the person who ran it.

use std::fmt;

use wco_ledger::FindingCode;

use crate::text::one_line;

const MAX_DETAIL_CHARS: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A per-minute limit.
    RateLimit,
    /// A daily quota, or the account's credit.
    Quota,
    Key,
    UnknownModel,
    /// Any other refusal of the request itself.
    Refused,
    /// A content filter stopped the prompt or the reply.
    Blocked,
    /// A fault in the server, or a connection that broke.
    Unavailable,
    /// No connection could be made.
    Unreachable,
    Timeout,
    /// The model stopped before the end of its reply.
    CutOff,
    /// The server cut the prompt to fit its context.
    PromptCut,
    /// The server's answer is not in the provider's format.
    Garbled,
    /// The model's text is not what was asked for.
    BadReply,
    Budget,
    /// The request is too long, or no reply could fit its schema.
    Unsendable,
}

/// A call that failed for good.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    cause: Cause,
    model: String,
    detail: String,
}

impl Failure {
    pub(crate) fn new(cause: Cause, model: &str, detail: &str) -> Failure {
        let detail = one_line(detail, MAX_DETAIL_CHARS).trim_end_matches('.').to_owned();
        Failure { cause, model: model.to_owned(), detail }
    }

    pub fn cause(&self) -> Cause {
        self.cause
    }

    pub fn code(&self) -> FindingCode {
        match self.cause {
            Cause::RateLimit | Cause::Quota => FindingCode::ModelQuota,
            Cause::Key => FindingCode::ModelKey,
            Cause::UnknownModel => FindingCode::ModelUnknown,
            Cause::Refused => FindingCode::ModelRefused,
            Cause::Blocked => FindingCode::ModelBlocked,
            Cause::Unavailable | Cause::Unreachable => FindingCode::ModelUnavailable,
            Cause::Timeout => FindingCode::ModelTimeout,
            Cause::CutOff | Cause::Garbled | Cause::BadReply => FindingCode::ModelBadReply,
            Cause::Budget => FindingCode::ModelBudget,
            Cause::Unsendable | Cause::PromptCut => FindingCode::ModelRequest,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ANOTHER_MODEL: &str = "Run again, or choose another model";
        let (happened, remedy) = match self.cause {
            Cause::RateLimit => ("is over its per-minute limit", "Wait a minute and run again"),
            Cause::Quota => (
                "has used up its daily quota or credit",
                "Run again tomorrow, add credit with the provider, or choose another model",
            ),
            Cause::Key => {
                ("did not accept the API key", "Check that the key is set, current and allowed to use it")
            }
            Cause::UnknownModel => ("was not found", "Check the model's id and the base URL"),
            Cause::Refused => {
                ("refused the request", "Check the account and the base URL, or choose another model")
            }
            Cause::Blocked => (
                "was stopped by the provider's content filter",
                "Reword the request, or choose another model",
            ),
            Cause::Unavailable => ("is unavailable", "Run again in a few minutes"),
            Cause::Unreachable => {
                ("could not be reached", "Check the network, the base URL and that the server is running")
            }
            Cause::Timeout => ("did not answer in time", "Run again, or allow it more time"),
            Cause::CutOff => ("did not finish its reply", ANOTHER_MODEL),
            Cause::PromptCut => (
                "was given only a part of the prompt",
                "Give the server 16,000 tokens of context, as OLLAMA_CONTEXT_LENGTH does",
            ),
            Cause::Garbled => ("sent an answer that could not be read", "Check the base URL"),
            Cause::BadReply => ("did not reply in the form asked for", ANOTHER_MODEL),
            Cause::Budget => {
                ("was not asked, because the run reached a limit", "Raise the limit and run again")
            }
            Cause::Unsendable => (
                "was not asked, because the request could not be sent",
                "Shorten any text of your own in it, or report this as a bug",
            ),
        };
        write!(f, "The model {} {happened}", self.model)?;
        if !self.detail.is_empty() {
            write!(f, " ({})", self.detail)?;
        }
        write!(f, ". {remedy}.")
    }
}

impl std::error::Error for Failure {}
