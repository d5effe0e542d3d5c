//! Whether to try a request again, and after how long.

use std::time::Duration;

use crate::{Cause, ModelError};

const MAX_ATTEMPTS: usize = 4;
const MAX_WAIT: Duration = Duration::from_secs(61);

/// The faults that one request has met.
#[derive(Default)]
pub(crate) struct Backoff {
    causes: Vec<Cause>,
}

impl Backoff {
    /// The wait before the next attempt, or `None` to give up.
    pub fn after(&mut self, error: &ModelError) -> Option<Duration> {
        let (attempts, first_wait_secs) = match error.cause {
            // A per-minute limit outlasts the shorter waits.
            Cause::RateLimit => (MAX_ATTEMPTS, 10),
            Cause::Unavailable | Cause::CutOff => (MAX_ATTEMPTS, 1),
            // These attempts are slow in themselves, and a person is waiting.
            Cause::Timeout | Cause::Unreachable => (2, 1),
            _ => return None,
        };
        self.causes.push(error.cause);
        let alike = self.causes.iter().filter(|cause| **cause == error.cause).count();
        if alike >= attempts || self.causes.len() >= MAX_ATTEMPTS {
            return None;
        }
        let doubling = Duration::from_secs(first_wait_secs << (alike - 1));
        Some(error.retry_after.unwrap_or(doubling).min(MAX_WAIT))
    }
}
