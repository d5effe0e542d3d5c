//! Keeping under a per-minute limit, once a provider has said that it is reached.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

const MINUTE: Duration = Duration::from_secs(61);

/// For each model that has refused, when its latest calls start.
#[derive(Default)]
pub(crate) struct Pace(HashMap<String, VecDeque<Instant>>);

impl Pace {
    pub fn begin(&mut self, model: &str) {
        self.0.entry(model.to_owned()).or_default();
    }

    /// Books the next start. None while the model has not refused.
    pub fn book(&mut self, model: &str, calls_a_minute: usize) -> Option<Instant> {
        let starts = self.0.get_mut(model)?;
        let oldest = if starts.len() >= calls_a_minute { starts.pop_front() } else { None };
        let start = oldest.map_or(Instant::now(), |it| (it + MINUTE).max(Instant::now()));
        starts.push_back(start);
        Some(start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn after_a_refusal_five_calls_start_in_each_minute() {
        let (mut pace, now) = (Pace::default(), Instant::now());
        assert_eq!(pace.book("m", 5), None);
        pace.begin("m");
        let waits = [(); 11].map(|()| (pace.book("m", 5).unwrap() - now).as_secs());
        assert_eq!((waits, pace.book("other", 5)), ([0, 0, 0, 0, 0, 61, 61, 61, 61, 61, 122], None));
    }
}
