//! A person's decision on a recommendation, which later runs remember.

use std::sync::Arc;

use uuid::Uuid;
use wco_agents::Aliases;
use wco_report::{Outcome, Recommendation, Report, Ruling, State};

use crate::{Error, History, OpenRun, clock};

const REASON_CHARS: usize = 300;
/// A reason is masked against the books of this many dates, found among this many of the latest runs.
const MASKED_DATES: usize = 13;
const SEARCHED_RUNS: usize = 400;

impl OpenRun {
    /// A rejection needs a reason, since later runs go by it. The run's own report is not changed.
    pub async fn decide(
        &self,
        advice: Recommendation,
        outcome: Outcome,
        by: String,
        reason: String,
    ) -> Result<Ruling, Error> {
        self.apart(
            move |run| async move { run.history.rule(run.report(), &advice, outcome, &by, &reason).await },
        )
        .await
    }

    /// By its key or its number.
    fn recommendation(&self, name: &str) -> Result<Recommendation, Error> {
        let all = &self.report().recommendations;
        let numbered = || all.get(name.parse::<usize>().ok()?.checked_sub(1)?);
        let missing = || Error::NoSuchRecommendation {
            run: self.report().run.short(),
            name: name.to_owned(),
            keys: all.iter().map(|advice| advice.key.as_str()).collect::<Vec<_>>().join(", "),
        };
        all.iter().find(|advice| advice.key == name).or_else(numbered).cloned().ok_or_else(missing)
    }
}

impl History {
    /// `name` is a recommendation's id, or its key or number in `run`. It is given as people have since left it.
    pub async fn recommendation(&self, name: &str, run: &str) -> Result<(OpenRun, Recommendation), Error> {
        let (run, name) = name.split_once('.').unwrap_or((run, name));
        let run = self.run(run).await?;
        let advice = run.recommendation(name)?;
        Ok((run, advice))
    }

    /// Like [`History::recommendation`], but it never guesses the company, and a key also finds a lever that
    /// the run left out because of an earlier decision.
    pub async fn to_decide(&self, name: &str, run: &str) -> Result<(OpenRun, Recommendation), Error> {
        if name.contains('.') {
            return self.recommendation(name, run).await;
        }
        let open = self.own_run(run).await?;
        let found = open.recommendation(name);
        if let Err(Error::NoSuchRecommendation { .. }) = &found
            && let Some(ruling) = self.store.rulings(open.company()).await?.iter().find(|it| it.key == name)
        {
            return self.recommendation(&ruling.recommendation.to_string(), run).await;
        }
        Ok((open, found?))
    }

    async fn rule(
        &self,
        report: &Report,
        advice: &Recommendation,
        outcome: Outcome,
        by: &str,
        reason: &str,
    ) -> Result<Ruling, Error> {
        let (reason, least) = (reason.trim(), usize::from(outcome == Outcome::Rejected));
        if !(least..=REASON_CHARS).contains(&reason.chars().count()) {
            return Err(Error::Length { what: "The reason", most: REASON_CHARS });
        }
        if outcome == Outcome::Reopened && advice.state != State::Rejected {
            return Err(
                crate::Fault::Conflict.saying("This step is not rejected, so there is nothing to take back.")
            );
        }
        let cases = self.store.cases_of_run(&report.company_id, report.run).await?;
        let entry =
            cases.into_iter().flat_map(|case| case.entries).find(|entry| entry.recommendation == advice.id);
        let entry = entry.ok_or_else(|| Error::NoSuchRun(report.run.to_string()))?;
        let at = clock::now();
        let ruling = Ruling {
            id: Uuid::now_v7(),
            at,
            moves: advice.moves_for(outcome, by, reason, at),
            recommendation: entry.recommendation,
            key: entry.key,
            agent: advice.agent,
            outcome,
            by: by.to_owned(),
            reason: reason.to_owned(),
            masked_reason: self.mask(report, reason).await?,
            title: entry.exhibit.title,
            extent: entry.extent,
        };
        self.keep_moved_payments(report, advice, &ruling).await?;
        self.store.save_ruling(&report.company_id, &ruling).await?;
        Ok(ruling)
    }

    /// Without the names in this run's books, or in those of the company's latest dates.
    async fn mask(&self, report: &Report, reason: &str) -> Result<String, Error> {
        let (company, mut masked) = (&report.company_id, reason.to_owned());
        if reason.is_empty() {
            return Ok(masked);
        }
        let mut latest = self.store.runs(company, SEARCHED_RUNS).await?;
        latest.sort_by_key(|it| std::cmp::Reverse(it.as_of));
        latest.dedup_by_key(|it| it.as_of);
        let others = latest.iter().take(MASKED_DATES).map(|it| it.run).filter(|&run| run != report.run);
        for run in [report.run].into_iter().chain(others) {
            let books = Arc::new(self.books(company, run).await?);
            masked = Aliases::with_schedule(books, &report.forecast).mask_with_payments(&masked);
        }
        Ok(masked)
    }
}
