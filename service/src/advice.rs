//! What people do with a run's advice: decide, assign and judge again.

use wco_ledger::Date;
use wco_orchestrator::{Error, Fault, History, OpenRun, Subject, clock};
use wco_report::{Assignment, Evaluation, Outcome, Recommendation, Ruling, StoredScore};

use crate::Workspace;

const ASSIGNEE_CHARS: usize = 100;

impl Workspace {
    /// With its whole worklist.
    pub async fn recommendation(&self, id: &str) -> Result<(OpenRun, Recommendation), Error> {
        let missing = || Fault::Missing.saying("This company has no such recommendation.");
        let run = self.history().run(id.split_once('.').ok_or_else(missing)?.0).await?;
        let advice = run
            .report()
            .recommendations
            .iter()
            .find(|it| it.id.to_string() == id)
            .cloned()
            .ok_or_else(missing)?;
        Ok((run, advice))
    }

    pub async fn decide(&self, id: &str, outcome: Outcome, reason: String) -> Result<Ruling, Error> {
        self.recommendation(id).await?;
        let (run, advice) = self.history().recommendation(id, History::LATEST).await?;
        run.decide(advice, outcome, self.member.user.to_string(), reason).await
    }

    /// With the server's model.
    pub async fn evaluate(&self, run: &OpenRun, subject: Subject) -> Result<Vec<Evaluation>, Error> {
        run.evaluate(subject, self.service.model.clone(), self.service.notices()).await
    }

    /// It lasts from run to run. An empty name makes it nobody's.
    pub async fn assign(&self, id: &str, to: &str, due: Option<Date>) -> Result<Assignment, Error> {
        let (_, advice) = self.recommendation(id).await?;
        if to.chars().count() > ASSIGNEE_CHARS || to.contains(char::is_control) {
            return Err(Fault::Invalid
                .saying(format!("A name has at most {ASSIGNEE_CHARS} characters, on one line.")));
        }
        let assignment = Assignment {
            key: advice.key,
            to: to.trim().to_owned(),
            due,
            by: self.member.user.clone(),
            at: clock::now(),
        };
        self.store().assign(self.company(), &assignment).await?;
        Ok(assignment)
    }

    pub async fn assignments(&self) -> Result<Vec<Assignment>, Error> {
        let mut all = self.store().assignments(self.company()).await?;
        all.retain(|it| !it.to.is_empty() || it.due.is_some());
        Ok(all)
    }

    /// The newest first.
    pub async fn scores(&self, limit: usize) -> Result<Vec<StoredScore>, Error> {
        Ok(self.store().scores(self.company(), limit).await?)
    }
}
