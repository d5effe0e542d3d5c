//! Taking a job under a lease, and seeing it to its end.
//!
//! A job's run has one id whoever works on it, and the store takes an id once. So a job that is taken over,
//! even from a server that was only slow, is still recorded once.

use tokio::sync::watch;
use tokio::time::sleep;
use uuid::Uuid;
use wco_orchestrator::{Error, Fault, Turn, clock, spool};
use wco_report::{Activity, Agent, Job, JobKind, JobState, RunId};

use crate::Service;
use crate::admission::Place;
use crate::process::{Stage, Work};

/// A job that has lost this many servers may be what stops them.
const MOST_ATTEMPTS: u32 = 3;

impl Service {
    /// Says whether there was one. It goes on by itself, so that one which waits for a model holds up no other.
    pub(crate) async fn begin_job(&self, place: Place, turn: Turn) -> Result<bool, Error> {
        let mut free = self.store.free_jobs(clock::now()).await?;
        free.sort_by_cached_key(|job| self.admission.last_job(&job.company));
        for seen in free {
            let Ok(alone) = self.admission.lock_of(&seen.company).try_lock_owned() else { continue };
            let (run, now) = (seen.run.unwrap_or_else(|| RunId(Uuid::now_v7())), clock::now());
            let job = Job {
                attempts: seen.attempts + 1,
                state: JobState::Running,
                run: Some(run),
                agents: Default::default(),
                ..seen
            };
            if self.store.take_job(&job, now, now + self.limits.lease).await? {
                self.admission.note_job(&job.company);
                let service = self.clone();
                tokio::spawn(async move {
                    if let Err(error) = service.work(job, run, turn).await {
                        service.log(&error.to_string());
                    }
                    drop((alone, place));
                    service.queued.notify_one();
                });
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn work(&self, job: Job, run: RunId, turn: Turn) -> Result<(), Error> {
        let state = watch::Sender::new(job.clone());
        let outcome = tokio::select! {
            outcome = self.attempt(&job, run, turn, state.clone()) => outcome,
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
            Err(error) if error.is_of_the_store() && job.attempts < MOST_ATTEMPTS => return Err(error),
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

    async fn attempt(
        &self,
        job: &Job,
        run: RunId,
        turn: Turn,
        state: watch::Sender<Job>,
    ) -> Result<(), Error> {
        if job.attempts > 1 && self.is_stored(job, run).await? {
            return Ok(());
        }
        if job.attempts > MOST_ATTEMPTS {
            return Err(Fault::Internal.saying(format!("{MOST_ATTEMPTS} servers stopped during this run. Check their memory and logs, then run it again.")));
        }
        let note = |Stage { words, activity }| {
            state.send_modify(|job| {
                job.stage = words;
                job.agents.extend(activity);
            });
        };
        let outcome = self.run_apart(Work::Job(Box::new(job.clone()), run), Vec::new(), turn, note).await;
        let Err(error) = outcome else {
            // Whoever asked for it opens it next.
            if job.asked_by.is_some() {
                let history = self.history.for_company(&job.company);
                tokio::spawn(async move { history.run(&run.to_string()).await?.preload().await });
            }
            return Ok(());
        };
        while spool::holds(&self.environment, &self.store, run) && self.store.ping().await.is_err() {
            state.send_modify(|job| job.stage = "Waiting for the store".to_owned());
            sleep(crate::upkeep::TICK).await;
        }
        // It may have failed only after the run was saved, or kept on disk.
        if self.is_stored(job, run).await? { Ok(()) } else { Err(error) }
    }

    /// If it waits on this server's disk, it is stored now.
    async fn is_stored(&self, job: &Job, run: RunId) -> Result<bool, Error> {
        if spool::holds(&self.environment, &self.store, run) {
            self.flush_spool().await?;
        }
        Ok(!self.store.find_runs(&job.company, &run.to_string()).await?.is_empty())
    }
}
