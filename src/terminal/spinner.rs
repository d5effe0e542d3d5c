//! Progress on standard error: a spinner in a terminal, and plain lines anywhere else.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::ProgressBar;
use wco_ledger::words;
use wco_orchestrator::{Event, Progress, Task};
use wco_report::Agent;

use super::Page;
use super::page::Tone;

/// Clears itself when dropped.
pub struct Spinner(ProgressBar);

impl Spinner {
    pub fn start() -> Spinner {
        let bar = ProgressBar::new_spinner();
        bar.enable_steady_tick(Duration::from_millis(100));
        Spinner(bar)
    }

    pub fn progress(&self) -> Progress {
        let (bar, state) = (self.0.clone(), Mutex::new((BTreeSet::new(), "")));
        Arc::new(move |event| {
            let (running, last_stage) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
            let stage = match event {
                Event::Notice(notice) => {
                    let mut page = Page::default();
                    page.item(Tone::Caution, "", &notice);
                    return bar.suspend(|| super::note(page));
                }
                Event::Reading => "Reading the books",
                Event::Saving => "Saving the run",
                Event::Started(task) => {
                    running.insert(task);
                    stage(task)
                }
                Event::Finished(task) => {
                    running.remove(&task);
                    *last_stage
                }
            };
            let agents: Vec<_> = running.iter().map(|&task| agent(task).label().to_lowercase()).collect();
            bar.set_message(if agents.is_empty() {
                stage.to_owned()
            } else {
                format!("{stage}: {}", words::list(&agents))
            });
            if std::mem::replace(last_stage, stage) != stage && bar.is_hidden() {
                super::say(&format!("{stage}…"));
            }
        })
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn stage(task: Task) -> &'static str {
    match task {
        Task::Analyse(_) => "Analysing",
        Task::Advise(_) => "Advising",
        Task::Judge(_) => "Judging",
    }
}

fn agent(task: Task) -> Agent {
    let (Task::Analyse(agent) | Task::Advise(agent) | Task::Judge(agent)) = task;
    agent
}
