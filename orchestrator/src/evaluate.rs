//! Judging outside a run: stored advice, a typed text, and the judge itself. Prompts learn from none of it.

use std::sync::Arc;

use uuid::Uuid;
use wco_evaluator::{Dossier, RUBRIC_VERSION, Trial};
use wco_ledger::{Finding, Level, words};
use wco_report::{Agent, Calibration, Evaluation, Exhibit, Hold, Recommendation, Report};

use crate::learning::Past;
use crate::models::{self, Models};
use crate::run::{self, BooksSource, RunRequest};
use crate::{Environment, Error, Event, History, ModelChoice, OpenRun, Progress, clock, pipeline};

#[derive(Clone, Debug)]
pub enum Subject {
    WholeRun,
    Recommendation(Box<Recommendation>),
    /// It is judged against that agent's facts.
    Typed {
        text: String,
        agent: Agent,
    },
}

struct Item<'a> {
    agent: Agent,
    advice: Option<&'a Recommendation>,
    /// As the user knows it.
    text: &'a str,
    exhibit: (String, Exhibit),
}

impl OpenRun {
    /// Code checks come first. Without a model they are all that there is.
    pub async fn evaluate(
        &self,
        subject: Subject,
        choice: ModelChoice,
        progress: Progress,
    ) -> Result<Vec<Evaluation>, Error> {
        self.apart(
            move |run| async move { run.history.evaluate(run.report(), &subject, &choice, progress).await },
        )
        .await
    }
}

impl History {
    async fn evaluate(
        &self,
        report: &Report,
        subject: &Subject,
        choice: &ModelChoice,
        progress: Progress,
    ) -> Result<Vec<Evaluation>, Error> {
        let company = &report.company_id;
        let settings = self.current_settings(company).await?;
        let analysis = self.analysis(company, report.run, &settings).await?;
        let items = match subject {
            Subject::Typed { text, .. }
                if !(1..=Dossier::TEXT_CHARS).contains(&text.trim().chars().count()) =>
            {
                return Err(Error::Length { what: "The text", most: Dossier::TEXT_CHARS });
            }
            Subject::Typed { text, agent } => {
                let exhibit = Exhibit { text: analysis.aliases.mask(text.trim()), ..Exhibit::default() };
                vec![Item {
                    agent: *agent,
                    advice: None,
                    text: text.trim(),
                    exhibit: ("typed".to_owned(), exhibit),
                }]
            }
            Subject::Recommendation(advice) => self.items(report, std::slice::from_ref(&**advice)).await?,
            Subject::WholeRun => self.items(report, &report.recommendations).await?,
        };
        let mut evaluations: Vec<_> = items.iter().map(|item| checked(item, report)).collect();
        let Some(models) = Models::chosen(choice, &settings.model, &self.environment) else {
            return Ok(evaluations);
        };

        let session = models.session()?;
        models.disclose(Some(&self.store), company, &progress).await;
        let mut findings = Vec::new();
        for agent in Agent::ALL {
            let exhibits =
                items.iter().filter(|item| item.agent == agent).map(|item| item.exhibit.clone()).collect();
            let verdict = wco_evaluator::judge(
                &session,
                &analysis,
                &Dossier::new(&analysis, &report.facts, agent, exhibits),
            )
            .await;
            for (evaluation, score) in
                evaluations.iter_mut().filter(|it| it.agent == agent).zip(&verdict.scores)
            {
                evaluation.score = Some(wco_evaluator::named(score, &analysis.aliases));
            }
            findings.extend(verdict.findings);
        }
        if let Err(error) = self.store.save_evaluations(company, &evaluations, &models::calls(&session)).await
        {
            progress(Event::Notice(format!("The scores were not saved. {error}")));
        }
        tell(findings, evaluations.iter().any(|it| it.score.is_some()), &progress)?;
        Ok(evaluations)
    }

    async fn items<'a>(&self, report: &Report, wanted: &'a [Recommendation]) -> Result<Vec<Item<'a>>, Error> {
        let cases = self.store.cases_of_run(&report.company_id, report.run).await?;
        let item = |advice: &'a Recommendation| {
            let entry = cases
                .iter()
                .flat_map(|case| &case.entries)
                .find(|entry| entry.recommendation == advice.id)?;
            let exhibit = (entry.lever.clone(), entry.exhibit.clone());
            Some(Item { agent: advice.agent, advice: Some(advice), text: &advice.title, exhibit })
        };
        Ok(wanted.iter().filter_map(item).collect())
    }
}

fn checked(item: &Item, report: &Report) -> Evaluation {
    let is_over_cash =
        |it: &&Recommendation| matches!(it.held_for, None | Some(Hold::Unaffordable | Hold::DoesNotPay));
    let checks = wco_evaluator::checks(
        &item.exhibit.1,
        &report.facts,
        item.advice.filter(is_over_cash).and_then(|it| it.held_back.as_deref()),
    );
    Evaluation {
        id: Uuid::now_v7(),
        created_at: clock::now(),
        run: report.run,
        recommendation: item.advice.map(|advice| advice.id.clone()),
        agent: item.agent,
        text: item.text.to_owned(),
        passed: checks.iter().all(|check| check.fault.is_none()),
        checks,
        score: None,
    }
}

/// It uses the demo company's advice, so nothing of the user's is sent, and it stores nothing.
pub async fn calibrate(
    environment: &Environment,
    choice: &ModelChoice,
    progress: Progress,
) -> Result<Calibration, Error> {
    let books = Arc::new(run::read(&RunRequest::of(BooksSource::Demo))?.1);
    let models = Models::chosen(choice, &books.settings.model, environment).ok_or(Error::NoModel)?;
    let past = Arc::new(Past::load(None, &books.settings.id, false).await);
    let outcome = pipeline::run(books.clone(), Arc::default(), None, past, Arc::new(|_| ())).await?;
    let trial = Trial::of(&outcome.analysis, &outcome.roadmap);
    let session = models.session_of(trial.calls())?;
    let calls = words::count(trial.calls(), "call");
    progress(Event::Notice(format!(
        "This makes {calls} to the judge, besides any retries, on the demo company's advice."
    )));
    progress(Event::Calibrating);
    let (damages, findings) = trial.hold(&session, &outcome.analysis).await;
    tell(findings, damages.iter().any(|damage| damage.pairs > 0), &progress)?;
    let model = models::usage(&session, &models::calls(&session)).ok_or(Error::NoModel)?;
    let incomplete = damages.iter().any(|damage| damage.passed.is_none());
    Ok(Calibration { model, rubric: RUBRIC_VERSION.to_owned(), incomplete, damages })
}

/// A judge's failures are notices if it scored anything, and else the first is an error.
fn tell(mut findings: Vec<Finding>, has_scores: bool, progress: &Progress) -> Result<(), Error> {
    findings.dedup();
    match findings.iter().find(|finding| finding.level != Level::Info) {
        Some(failure) if !has_scores => Err(Error::Judge(failure.message.clone())),
        _ => {
            findings.into_iter().for_each(|finding| progress(Event::Notice(finding.message)));
            Ok(())
        }
    }
}
