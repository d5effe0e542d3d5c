//! What a run tells whoever is watching it.

use std::sync::Arc;

use crate::Task;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Reading,
    /// Something that the user should know before the run goes on.
    Notice(String),
    Started(Task),
    Finished(Task),
    Amending,
    Backtesting,
    Comparing,
    Saving,
    /// `case` counts from 1.
    Replaying {
        case: usize,
        of: usize,
    },
    Calibrating,
}

pub type Progress = Arc<dyn Fn(Event) + Send + Sync>;
