//! Asking for a run: at once, or as a job to follow.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use uuid::Uuid;
use wco_ledger::CompanyId;
use wco_orchestrator::{Error, Event, Fault, Progress, Turn, clock};
use wco_report::{Goal, Job, JobId, JobKind, JobState, Preferences, Report};

use crate::books::no_books;
use crate::process::{Outcome, Work};
use crate::{Service, Workspace};

const MOST_WAITING: usize = 5;

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewJob {
    pub kind: JobKind,
    /// It lasts until it is cleared.
    pub goal: Option<Goal>,
    pub skip_bad_rows: bool,
}

impl NewJob {
    pub(crate) fn waiting(self, company: &CompanyId, id: JobId, due_at: Timestamp) -> Job {
        Job {
            id,
            company: company.clone(),
            due_at,
            kind: self.kind,
            asked_by: None,
            goal: self.goal,
            skip_bad_rows: self.skip_bad_rows,
            state: JobState::Waiting,
            attempts: 0,
            run: None,
            stage: "Waiting for a server".to_owned(),
            agents: Default::default(),
            error: None,
        }
    }
}

impl Service {
    pub(crate) fn notices(&self) -> Progress {
        let service = self.clone();
        Arc::new(move |event| {
            if let Event::Notice(notice) = event {
                service.log(&notice);
            }
        })
    }
}

impl Workspace {
    /// Runs one JSON document of books as this company's. Later jobs use it, until something is uploaded.
    pub async fn analyze(&self, json: Vec<u8>) -> Result<Report, Error> {
        self.check_not_demo().await?;
        let alone = self.service.admission.lock_of(self.company()).lock_owned().await;
        let ((place, turn), workspace) = (self.service.admission.enter().await, self.clone());
        // A caller who leaves gives up their place in the queue, but a run that has begun is seen to its end.
        let run = tokio::spawn(async move {
            let report = workspace.run_posted(json, turn).await;
            drop((alone, place));
            workspace.service.queued.notify_one();
            report
        });
        run.await.map_err(|error| Error::Internal(format!("a run ({error})")))?
    }

    async fn run_posted(&self, json: Vec<u8>, turn: Turn) -> Result<Report, Error> {
        let work = Work::Posted(self.company().clone());
        let Outcome::Report(report) = self.service.run_apart(work, json, turn, drop).await? else {
            return Err(Error::Internal("a run that gave no report".to_owned()));
        };
        let report = *report;
        let follow_up = || async {
            let (before, now) = (self.preferences().await?, Some(clock::now()));
            self.store()
                .set_preferences(
                    self.company(),
                    &Preferences { posted_at: now, since: before.since.or(now), ..before },
                )
                .await?;
            self.service.raise_alerts(self.company(), report.run, false).await
        };
        if report.saved
            && let Err(error) = follow_up().await
        {
            self.service.log(&format!("Alerts could not be raised. {error}"));
        }
        Ok(report)
    }

    pub async fn start_job(&self, wanted: NewJob) -> Result<Job, Error> {
        self.service.shelf(self.company()).await?.ok_or_else(no_books)?;
        if let Some(goal) = wanted.goal {
            match self.with_history(async move |history, _| history.set_target(Some(goal)).await).await {
                Ok(()) | Err(Error::NoRuns) => {}
                Err(error) => return Err(error),
            }
        }
        if self.jobs(MOST_WAITING).await?.iter().filter(|job| !job.state.has_ended()).count() == MOST_WAITING
        {
            return Err(Fault::Throttled
                .saying(format!("{MOST_WAITING} runs are waiting already. Try again when one has ended.")));
        }
        let job = wanted.waiting(self.company(), JobId(Uuid::now_v7().to_string()), clock::now());
        let job = Job { asked_by: Some(self.member.user.clone()), ..job };
        self.store().queue_job(&job).await?;
        self.service.queued.notify_one();
        Ok(job)
    }

    pub async fn job(&self, id: &JobId) -> Result<Job, Error> {
        self.store()
            .job(self.company(), id)
            .await?
            .ok_or_else(|| Fault::Missing.saying("This company has no such job."))
    }

    /// The newest first.
    pub async fn jobs(&self, limit: usize) -> Result<Vec<Job>, Error> {
        Ok(self.store().jobs(self.company(), limit).await?)
    }
}
