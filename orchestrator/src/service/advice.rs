//! What people do with a run's advice: decide, assign, judge again, and read how it came about.

use wco_ledger::Date;
use wco_report::{Agent, Assignment, Evaluation, Outcome, Recommendation, Ruling, StoredScore, Trace};

use super::{OpenRun, Workspace};
use crate::{Error, Fault, History, Subject, clock};

const ASSIGNEE_CHARS: usize = 100;

impl Workspace {
    /// As it was made, with its whole worklist.
    pub async fn recommendation(&self, id: &str) -> Result<(OpenRun, Recommendation), Error> {
        let missing = || Fault::Missing.saying("This company has no such recommendation.");
        let run = self.run(id.split_once('.').ok_or_else(missing)?.0).await?;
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
        let (id, member) = (id.to_owned(), self.member.clone());
        let rule = move |environment| async move {
            let history = History::of(environment, member.company).await?;
            let (report, advice) = history.recommendation(&id, History::LATEST).await?;
            history.rule(&report, &advice, outcome, member.user.as_str(), &reason).await
        };
        self.service.apart(rule).await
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
        all.retain(|it| !it.to.is_empty());
        Ok(all)
    }

    /// The newest first.
    pub async fn scores(&self, limit: usize) -> Result<Vec<StoredScore>, Error> {
        Ok(self.store().scores(self.company(), limit).await?)
    }
}

impl OpenRun {
    /// One recommendation, or a text as one agent's advice, or else the whole run.
    pub async fn evaluate(
        self,
        advice: Option<Recommendation>,
        typed: Option<(String, Agent)>,
    ) -> Result<Vec<Evaluation>, Error> {
        let (service, company) = (self.workspace.service.clone(), self.workspace.company().clone());
        let judge = move |environment| async move {
            let subject = match (&advice, &typed) {
                (Some(advice), _) => Subject::Recommendation(advice),
                (None, Some((text, agent))) => Subject::Typed { text, agent: *agent },
                (None, None) => Subject::WholeRun,
            };
            let (history, service) = (History::of(environment, company).await?, &self.workspace.service);
            history.evaluate(self.report(), subject, &service.model, service.notices()).await
        };
        service.apart(judge).await
    }

    /// With its page in Phoenix, if a collector is set.
    pub async fn trace(&self) -> Result<(Trace, Option<String>), Error> {
        let trace = self.workspace.history().trace(self.report()).await?;
        let page =
            self.workspace.service.environment.collector().ok().flatten().and_then(|it| it.page_of(&trace));
        Ok((trace, page))
    }
}
