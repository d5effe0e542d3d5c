//! Taking a job under a lease, and seeing it to its end.
//!
//! A job's run has one id whoever works on it, and the store takes an id once. So a job that is taken over,
//! even from a server that was only slow, is still recorded once.

use std::sync::Arc;

use tokio::sync::watch;
use tokio::time::sleep;
use uuid::Uuid;
use wco_ledger::{FindingCode, Provider};
use wco_orchestrator::{Error, Event, Fault, ModelChoice, RunRequest, Task, clock, spool};
use wco_report::{Activity, Agent, Job, JobKind, JobState, RunId};

use crate::Service;
use crate::books::no_books;

/// A job that has lost this many servers may be what stops them.
const MOST_ATTEMPTS: u32 = 3;

impl Service {
    /// Says whether there was one.
    pub(crate) async fn work_one_job(&self) -> Result<bool, Error> {
        for seen in self.store.free_jobs(clock::now()).await? {
            let (run, now) = (seen.run.unwrap_or_else(|| RunId(Uuid::now_v7())), clock::now());
            let job = Job {
                attempts: seen.attempts + 1,
                state: JobState::Running,
                run: Some(run),
                agents: Default::default(),
                ..seen
            };
            if self.store.take_job(&job, now, now + self.limits.lease).await? {
                self.work(job, run).await?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn work(&self, job: Job, run: RunId) -> Result<(), Error> {
        let state = watch::Sender::new(job.clone());
        let outcome = tokio::select! {
            outcome = self.attempt(&job, run, state.clone()) => outcome,
            () = self.hold_lease(state.subscribe()) => return Ok(()),
        };
        let mut job = state.borrow().clone();
        // Alerts come first: they are not repeated, whereas one that followed the job's end could be lost.
        match outcome {
            Ok(()) => {
                self.raise_alerts(&job.company, run, job.asked_by.is_none() && job.kind == JobKind::Analysis)
                    .await?;
                (job.state, job.stage) = (JobState::Done, "Done".to_owned());
                job.agents = Agent::ALL.map(|agent| (agent, Activity::Done)).into();
            }
            // The lease runs out, and it is tried again.
            Err(error @ Error::Store(_)) if job.attempts < MOST_ATTEMPTS => return Err(error),
            Err(error) => {
                self.raise_failure(&job, &error).await?;
                (job.state, job.stage, job.run, job.error) =
                    (JobState::Failed, "Failed".to_owned(), None, Some(error.remote_message()));
            }
        }
        self.store.update_job(&job, None).await?;
        self.log(&format!(
            "{}: {} {}. {}",
            job.company,
            job.kind.key(),
            job.stage.to_lowercase(),
            job.error.unwrap_or_else(|| format!("Run {run}."))
        ));
        Ok(())
    }

    /// Writes each change of state, and renews the lease. It ends only if another server has taken the job.
    async fn hold_lease(&self, mut state: watch::Receiver<Job>) {
        loop {
            tokio::time::timeout(self.limits.lease / 4, state.changed()).await.ok();
            let job = state.borrow_and_update().clone();
            if let Ok(false) = self.store.update_job(&job, Some(clock::now() + self.limits.lease)).await {
                return;
            }
        }
    }

    async fn attempt(&self, job: &Job, run: RunId, state: watch::Sender<Job>) -> Result<(), Error> {
        if job.attempts > 1 && self.is_stored(job, run).await? {
            return Ok(());
        }
        if job.attempts > MOST_ATTEMPTS {
            return Err(Fault::Internal.saying(format!("{MOST_ATTEMPTS} servers stopped during this run. Check their memory and logs, then run it again.")));
        }
        self.refresh_folder(job, &state).await?;
        let shelf = self.shelf(&job.company).await?.ok_or_else(no_books)?;
        let (goal, skip_bad_rows, forecast_only, notices) =
            (job.goal, job.skip_bad_rows, job.kind == JobKind::Forecast, self.notices());
        let model = if forecast_only {
            ModelChoice { provider: Some(Provider::None), ..ModelChoice::default() }
        } else {
            self.model.clone()
        };
        let (service, watched) = (self.clone(), state.clone());
        let progress = Arc::new(move |event| {
            watched.send_modify(|job| note(job, &event));
            notices(event);
        });
        let analyze = move |environment: wco_orchestrator::Environment| async move {
            let request = shelf.request(&environment.open_store().await?, Some(run), forecast_only).await?;
            let request =
                RunRequest { goal, model, skip_bad_rows: skip_bad_rows || request.skip_bad_rows, ..request };
            service.analyze(environment, request, progress).await
        };
        let report = self.history.workers.run(analyze).await?;
        while spool::holds(&self.environment, &self.store, run) && self.store.ping().await.is_err() {
            state.send_modify(|job| job.stage = "Waiting for the store".to_owned());
            sleep(crate::upkeep::TICK).await;
        }
        if report.saved && !forecast_only {
            let review = move |environment| async move {
                wco_orchestrator::History::of(environment, report.company_id.clone())
                    .await?
                    .pack(&report)
                    .await
            };
            if let Err(error) = self.history.workers.run(review).await {
                self.log(&format!("{}: the record of accuracy lacks run {run}. {error}", job.company));
            }
            return Ok(());
        }
        if report.saved || self.is_stored(job, run).await? {
            return Ok(());
        }
        let why = report.findings.into_iter().find(|finding| finding.code == FindingCode::NotSaved);
        Err(Fault::Unavailable.saying(why.map(|finding| finding.message).unwrap_or_default()))
    }

    /// A sync that fails fails the run, whereas old rates are only a finding.
    async fn refresh_folder(&self, job: &Job, state: &watch::Sender<Job>) -> Result<(), Error> {
        let preferences = self.store.preferences(&job.company).await?;
        let Some(folder) = preferences.folder.clone().filter(|_| preferences.sync || preferences.rates)
        else {
            return Ok(());
        };
        state.send_modify(|job| job.stage = "Fetching the books".to_owned());
        let refresh = move |environment| async move {
            let mut notes = Vec::new();
            if preferences.sync {
                notes = wco_orchestrator::sync(
                    &environment,
                    &folder,
                    Some(wco_orchestrator::day_of(&preferences, clock::now())),
                )
                .await?
                .notes;
            }
            if preferences.rates {
                notes.extend(
                    wco_orchestrator::fetch_rates(&environment, &folder, None)
                        .await
                        .err()
                        .map(|it| it.to_string()),
                );
            }
            Ok(notes)
        };
        self.history
            .workers
            .run(refresh)
            .await?
            .iter()
            .for_each(|note| self.log(&format!("{}: {note}", job.company)));
        Ok(())
    }

    /// If it waits on this server's disk, it is stored now.
    async fn is_stored(&self, job: &Job, run: RunId) -> Result<bool, Error> {
        if spool::holds(&self.environment, &self.store, run) {
            self.flush_spool().await?;
        }
        Ok(!self.store.find_runs(&job.company, &run.to_string()).await?.is_empty())
    }
}

fn note(job: &mut Job, event: &Event) {
    let (stage, activity) = match *event {
        Event::Reading => ("Reading the books", None),
        Event::Started(Task::Analyse(agent)) => ("Analysing", Some((agent, Activity::Analysing))),
        Event::Finished(Task::Analyse(agent)) => ("Analysing", Some((agent, Activity::Waiting))),
        Event::Started(Task::Advise(agent)) => ("Advising", Some((agent, Activity::Advising))),
        Event::Finished(Task::Advise(agent)) => ("Advising", Some((agent, Activity::Done))),
        Event::Started(Task::Judge(agent)) => ("Judging", Some((agent, Activity::Judging))),
        Event::Finished(Task::Judge(agent)) => ("Judging", Some((agent, Activity::Done))),
        Event::Amending => ("Amending the prompts", None),
        Event::Saving => ("Saving", None),
        _ => return,
    };
    job.stage = stage.to_owned();
    job.agents.extend(activity);
}
