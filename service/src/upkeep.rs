//! What a server does unasked, until it is told to stop.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use wco_ledger::CompanyId;
use wco_orchestrator::{Error, clock, redo, spool};
use wco_report::{JobId, JobKind};

use crate::process::Work;
use crate::{NewJob, Service, schedule};

pub(crate) const TICK: Duration = Duration::from_secs(1);
/// A store that can be read may still refuse a run, and each try costs a whole one.
const REDO_PAUSE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
enum Chore {
    Schedule,
    Jobs,
    Alerts,
    Redo,
}

impl Service {
    /// Queues what is due, works jobs and sends alerts. After `stop` it ends what it has begun.
    pub async fn keep_up(&self, stop: CancellationToken) {
        let chores = [Chore::Schedule, Chore::Jobs, Chore::Alerts, Chore::Redo];
        let chores = chores.map(|chore| self.clone().repeat(chore, stop.clone()));
        tokio::task::JoinSet::from_iter(chores).join_all().await;
        self.admission.all_ended().await;
    }

    async fn repeat(self, chore: Chore, stop: CancellationToken) {
        let (mut queued, mut last_fault) = (BTreeMap::new(), None);
        while !stop.is_cancelled() {
            let has_more = match chore {
                Chore::Schedule => self.queue_due(&mut queued).await.map(|()| false),
                Chore::Jobs => match stop.run_until_cancelled(self.admission.enter()).await {
                    Some((place, turn)) => self.begin_job(place, turn).await,
                    None => Ok(false),
                },
                Chore::Redo => self.redo(&stop).await.map(|()| false),
                Chore::Alerts => self.send_alerts().await.map(|()| false),
            };
            // A fault that lasts is logged once.
            let fault = has_more.as_ref().err().map(Error::to_string);
            fault.iter().filter(|_| fault != last_fault).for_each(|fault| self.log(fault));
            last_fault = fault;
            if !has_more.unwrap_or(false) {
                tokio::select! {
                    () = stop.cancelled() => {}
                    () = sleep(TICK) => {}
                    () = self.queued.notified(), if chore == Chore::Jobs => {}
                }
            }
        }
    }

    /// Every server queues the same id for the same time, and the store takes it once.
    async fn queue_due(
        &self,
        queued: &mut BTreeMap<(CompanyId, &'static str), Timestamp>,
    ) -> Result<(), Error> {
        for (company, preferences) in self.store.all_preferences().await? {
            for kind in JobKind::BOTH {
                let key = (company.clone(), kind.key());
                let Some(due) = schedule::due(&preferences, kind, clock::now())
                    .filter(|due| queued.get(&key) != Some(due))
                else {
                    continue;
                };
                let id = JobId(format!("{}-{}", kind.key(), due.strftime("%Y%m%dT%H%MZ")));
                self.store
                    .queue_job(&NewJob { kind, ..NewJob::default() }.waiting(&company, id, due))
                    .await?;
                queued.insert(key, due);
            }
        }
        self.flush_spool().await
    }

    async fn redo(&self, stop: &CancellationToken) -> Result<(), Error> {
        if !redo::is_due(&self.environment, &self.store) {
            return Ok(());
        }
        self.store.ping().await?;
        let Some((place, turn)) = stop.run_until_cancelled(self.admission.enter()).await else {
            return Ok(());
        };
        let outcome = self.run_apart(Work::Redo, Vec::new(), turn, drop).await;
        drop(place);
        if let Err(error) = outcome {
            self.log(&format!("A run that was made without the store is still not saved. {error}"));
            stop.run_until_cancelled(sleep(REDO_PAUSE)).await;
        }
        Ok(())
    }

    pub(crate) async fn flush_spool(&self) -> Result<(), Error> {
        let _alone = self.flushing.lock().await;
        spool::flush(&self.environment, &self.store).await
    }
}
