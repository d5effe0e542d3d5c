//! The pack that goes to the lender, and freezing it.

use std::sync::Arc;

use wco_ledger::{Override, words};
use wco_report::{Pack, Report, Sendable, State, Submission};

use crate::{Error, Fault, History, OpenRun, clock};

impl OpenRun {
    /// As it was frozen, if the run was submitted, and else as things stand.
    pub async fn pack(&self) -> Result<Arc<Pack>, Error> {
        let stamp = self.history.store.review_stamp(self.company()).await?;
        let key = (self.company().clone(), self.report().run, stamp);
        let make = self.apart(|run| async move { run.history.pack(run.report()).await.map(Arc::new) });
        self.history.cache.packs.get_or_insert_async(&key, make).await
    }

    /// A submitted run has the decisions and owners that it was submitted with.
    pub async fn sendable(&self) -> Result<Sendable, Error> {
        let flows = self.history.store.flows(self.company(), self.report().run).await?;
        let pack = Arc::unwrap_or_clone(self.pack().await?);
        let Some(submission) = &pack.submission else {
            return Ok(Sendable { report: self.shared_report(), flows, pack });
        };
        let mut report = self.as_made().clone();
        let mut rulings = self.history.store.all_rulings(self.company()).await?;
        rulings.retain(|it| report.predates(it) && it.at <= submission.at);
        report.decide(&rulings, &pack.assignments);
        Ok(Sendable { report: Arc::new(report), flows, pack })
    }

    /// What someone who is about to submit this run should know.
    pub async fn cautions(&self) -> Result<Vec<String>, Error> {
        let report = self.report();
        let entered: Vec<Override> = self.history.store.entries(self.company(), None).await?;
        let sent: Vec<Submission> = self.history.store.entries(self.company(), None).await?;
        let added = entered.iter().filter(|it| it.at > report.created_at).count();
        let removed =
            report.overrides.iter().filter(|own| entered.iter().all(|it| it.id != own.entry.id)).count();
        let late = [(added, "lacks", "entered"), (removed, "still counts", "removed")]
            .into_iter()
            .filter(|it| it.0 > 0);
        let late = late.map(|(count, verb, how)| {
            format!("It {verb} {} {how} since it was made. Run again first.", words::count(count, "override"))
        });
        let rival = sent.iter().find(|it| it.as_of == report.as_of && it.run != report.run);
        let rival = rival.map(|it| {
            format!("Run {} of the same books' date has been submitted, by {}.", it.run.short(), it.by)
        });
        let outside = report
            .accepted_outside()
            .map(|it| format!("It lacks the accepted step “{}”. Run again first.", it.title));
        Ok(late.chain(outside).chain(rival).collect())
    }

    /// Whether its workbooks, being frozen, lack a decision that the plan has.
    pub async fn is_decided_since_submission(&self) -> Result<bool, Error> {
        let sent: Vec<Submission> = self.history.store.entries(self.company(), None).await?;
        let mut moves = self.report().recommendations.iter().flat_map(|it| &it.moves);
        Ok(sent
            .iter()
            .find(|it| it.run == self.report().run)
            .is_some_and(|sent| moves.any(|it| it.at > sent.at)))
    }

    /// Submitting a run again changes nothing, and gives its first submission.
    pub async fn submit(&self, by: String) -> Result<Submission, Error> {
        self.apart(move |run| async move { run.history.submit(run.report(), &by).await }).await
    }
}

impl History {
    pub async fn pack(&self, report: &Report) -> Result<Pack, Error> {
        if let Some(frozen) = self.store.pack(&report.company_id, report.run).await? {
            return Ok(frozen);
        }
        let advice = &report.recommendations;
        let in_state = |state| advice.iter().filter(|it| it.state == state).map(|it| it.id.clone()).collect();
        Ok(Pack {
            submission: None,
            review: self.review_afresh(report).await?,
            accepted: in_state(State::Locked),
            rejected: in_state(State::Rejected),
            assignments: advice.iter().filter_map(|it| it.assignment.clone()).collect(),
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
