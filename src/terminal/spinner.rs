//! Progress on standard error: a spinner in a terminal, and plain lines anywhere else.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::ProgressBar;
use wco_ledger::words;
use wco_orchestrator::{Event, Progress, Task};

use super::{Page, Tone};

/// Shows the progress of `work`, and clears it at the end.
pub async fn watch<T>(work: impl AsyncFnOnce(Progress) -> T) -> T {
    let bar = ProgressBar::new_spinner();
    bar.enable_steady_tick(Duration::from_millis(100));
    let display = Mutex::new(Display { bar: bar.clone(), running: BTreeSet::new(), stage: String::new() });
    let done =
        work(Arc::new(move |event| display.lock().unwrap_or_else(PoisonError::into_inner).show(event))).await;
    bar.finish_and_clear();
    done
}

struct Display {
    bar: ProgressBar,
    running: BTreeSet<Task>,
    stage: String,
}

impl Display {
    fn show(&mut self, event: Event) {
        let stage = match event {
            Event::Notice(notice) => {
                let mut page = Page::default();
                page.item(Tone::Caution, "", &notice);
                return self.bar.suspend(|| super::note(page));
            }
            Event::Reading => "Reading the books".to_owned(),
            Event::Amending => "Amending prompts".to_owned(),
            Event::Backtesting => "Replaying past weeks".to_owned(),
            Event::Comparing => "Comparing".to_owned(),
            Event::Saving => "Saving the run".to_owned(),
            Event::Calibrating => "Judging".to_owned(),
            Event::Replaying { case, of } => format!("Replaying case {case} of {of}"),
            Event::Started(task) => {
                self.running.insert(task);
                match task {
                    Task::Analyse(_) => "Analysing".to_owned(),
                    Task::Advise(_) => "Advising".to_owned(),
                    Task::Judge(_) | Task::Advocate | Task::Review => "Judging".to_owned(),
                }
            }
            Event::Finished(task) => {
                self.running.remove(&task);
                self.stage.clone()
            }
        };
        let agent = |task: &Task| match task {
            Task::Analyse(agent) | Task::Advise(agent) | Task::Judge(agent) => agent.label().to_lowercase(),
            Task::Advocate => "the devil's advocate".to_owned(),
            Task::Review => "the review".to_owned(),
        };
        let agents: Vec<_> = self.running.iter().map(agent).collect();
        self.bar.set_message(if agents.is_empty() {
            stage.clone()
        } else {
            format!("{stage}: {}", words::list(&agents))
        });
        if stage != self.stage && self.bar.is_hidden() {
            super::say(&format!("{stage}…"));
        }
        self.stage = stage;
    }
}
