//! The pack that goes to the lender, and freezing it.

use std::sync::Arc;

use wco_ledger::{Override, words};
use wco_report::{ExpectedFlows, Pack, Report, State, Submission};

use crate::{Error, Fault, History, OpenRun, clock};

/// What a workbook is made from, besides its report.
pub struct Sendable {
    pub flows: Vec<ExpectedFlows>,
    pub pack: Pack,
}

impl OpenRun {
    /// As it was frozen, if the run was submitted, and else as things stand.
    pub async fn pack(&self) -> Result<Arc<Pack>, Error> {
        let stamp = self.history.store.review_stamp(self.company()).await?;
        let key = (self.company().clone(), self.report().run, stamp);
        let make = self.apart(|run| async move { run.history.pack(run.report()).await.map(Arc::new) });
        self.history.cache.packs.get_or_insert_async(&key, make).await
    }

    pub async fn sendable(&self) -> Result<Sendable, Error> {
        let flows = self.history.store.flows(self.company(), self.report().run).await?;
        Ok(Sendable { flows, pack: Arc::unwrap_or_clone(self.pack().await?) })
    }

    /// What someone who is about to submit this run should know.
    pub async fn cautions(&self) -> Result<Vec<String>, Error> {
        let report = self.report();
        let entered: Vec<Override> = self.history.store.entries(self.company(), None).await?;
        let sent: Vec<Submission> = self.history.store.entries(self.company(), None).await?;
        let late = entered.iter().filter(|it| it.at > report.created_at).count();
        let late = (late > 0).then(|| {
            format!("It lacks {} entered since it was made. Run again first.", words::count(late, "override"))
        });
        let rival = sent.iter().find(|it| it.as_of == report.as_of && it.run != report.run);
        let rival = rival.map(|it| {
            format!("Run {} of the same books' date has been submitted, by {}.", it.run.short(), it.by)
        });
        Ok(late.into_iter().chain(rival).collect())
    }

    /// Submitting a run again changes nothing, and gives its first submission.
    pub async fn submit(&self, by: String) -> Result<Submission, Error> {
        self.apart(move |run| async move { run.history.submit(run.report(), &by).await }).await
    }
}

impl History {
    pub(crate) async fn pack(&self, report: &Report) -> Result<Pack, Error> {
        if let Some(frozen) = self.store.pack(&report.company_id, report.run).await? {
            return Ok(frozen);
        }
        let mut advice = report.recommendations.clone();
        self.apply_decisions(&report.summary(), &mut advice).await?;
        let in_state = |state| advice.iter().filter(|it| it.state == state).map(|it| it.id.clone()).collect();
        Ok(Pack {
            submission: None,
            review: self.review_afresh(report).await?,
            accepted: in_state(State::Locked),
            rejected: in_state(State::Rejected),
        })
    }

    pub(crate) async fn submit(&self, report: &Report, by: &str) -> Result<Submission, Error> {
        if report.incomplete {
            return Err(Fault::Conflict.saying("This run left out rows that could not be read, so it cannot be submitted. Mend them, and run again."));
        }
        let submission =
            Submission { run: report.run, as_of: report.as_of, by: by.to_owned(), at: clock::now() };
        let pack = Pack { submission: Some(submission.clone()), ..self.pack(report).await? };
        self.store.submit(&report.company_id, &submission, &pack).await?;
        Ok(self.pack(report).await?.submission.unwrap_or(submission))
    }

    /// The latest books first.
    pub async fn submissions(&self) -> Result<Vec<Submission>, Error> {
        let mut all: Vec<Submission> = Vec::new();
        for company in &self.companies {
            all.extend(self.store.entries(company, None).await?);
        }
        all.sort_by_key(|it| std::cmp::Reverse((it.as_of, it.at)));
        Ok(all)
    }
}
