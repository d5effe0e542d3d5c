//! Scoring advisers on the seeded companies. Nothing of anyone's books is sent.

use std::sync::Arc;

use uuid::Uuid;
use wco_agents::Analysis;
use wco_evaluator::benchmark::{CALLS_PER_COMPANY, score, total};
use wco_ledger::{ModelSettings, words};
use wco_report::{Agent, Benchmark};

use crate::models::{self, Models};
use crate::{Environment, Error, Event, Fault, History, ModelChoice, Progress, clock};

/// A name for each set of the four agents' instructions.
pub(crate) type Prompts = Vec<(String, [String; 4])>;

/// The rules, and the chosen model under the base prompts. `only` names some of the companies.
pub async fn benchmark(
    environment: &Environment,
    choice: &ModelChoice,
    settings: Option<&std::path::Path>,
    only: &[String],
    progress: Progress,
) -> Result<Benchmark, Error> {
    let read = |path: &std::path::Path| {
        crate::run::read(&crate::RunRequest::of(crate::BooksSource::Path(path.to_owned())))
    };
    let settings = settings.map(read).transpose()?.map(|(_, books)| books.settings.model).unwrap_or_default();
    let base = vec![(String::new(), Agent::ALL.map(|agent| wco_agents::instruction(agent, &[])))];
    run(environment, Models::chosen(choice, &settings, environment), base, only, progress).await
}

impl History {
    /// The two versions of an experiment, on the seeded companies in place of stored runs.
    pub async fn benchmark(
        &self,
        plan: crate::ExperimentPlan,
        choice: &ModelChoice,
        progress: Progress,
    ) -> Result<Benchmark, Error> {
        let settings: ModelSettings = self.current_settings(self.only_company()?).await?.model;
        let models = Models::chosen(choice, &settings, &self.environment).ok_or(Error::NoModel)?;
        run(&self.environment, Some(models), plan.prompts(), &[], progress).await
    }
}

async fn run(
    environment: &Environment,
    models: Option<Models<'_>>,
    prompts: Prompts,
    only: &[String],
    progress: Progress,
) -> Result<Benchmark, Error> {
    let mut companies = wco_demo::troubled();
    let names: Vec<_> = companies.iter().map(|it| it.name.to_owned()).collect();
    if let Some(unknown) = only.iter().find(|it| !names.contains(it)) {
        return Err(Fault::Invalid
            .saying(format!("No company is called “{unknown}”. They are {}.", words::list(&names))));
    }
    companies.retain(|it| only.is_empty() || only.iter().any(|name| name == it.name));
    let calls = companies.len() * prompts.len() * CALLS_PER_COMPANY;
    // Each company has a budget of its own, or the first would use up the repairs of the rest.
    let new_session = || models.as_ref().map(|it| it.session_of(CALLS_PER_COMPANY)).transpose();
    let (session, mut made) = (new_session()?, Vec::new());
    if session.is_some() {
        progress(Event::Notice(format!(
            "This takes up to {}, besides any retries.",
            words::count(calls, "model call")
        )));
    }
    let candidates = session.iter().flat_map(|session| {
        prompts.iter().map(move |(name, all)| {
            (format!("{}{name}", session.model(wco_llm::Role::Adviser).id()), Some(all))
        })
    });
    let mut advisers = Vec::new();
    for (name, candidate) in [("rules".to_owned(), None)].into_iter().chain(candidates).collect::<Vec<_>>() {
        let mut scores = Vec::new();
        for (company, case) in companies.iter().zip(1..) {
            progress(Event::Replaying { case, of: companies.len() });
            let options = wco_ingest::Options { as_of: None, today: clock::today(), skip_bad_rows: false };
            let analysis = Analysis::of(Arc::new(wco_ingest::parse(&company.files, &options)?));
            let own = new_session()?;
            scores.push(score(company, &analysis, own.as_ref().zip(candidate), clock::now).await);
            made.extend(own.iter().flat_map(models::calls));
        }
        let adviser = total(name, scores);
        if let Some(fault) = adviser.why_unscored().filter(|_| candidate.is_some()) {
            let name = &adviser.adviser;
            return Err(Fault::Unavailable.saying(format!("{name} gave nothing that can be scored. {fault}")));
        }
        advisers.push(adviser);
    }
    let model = session.as_ref().and_then(|it| models::usage(it, &made));
    let benchmark = Benchmark { id: Uuid::now_v7(), advisers, model };
    if let Some(collector) = environment.collector()? {
        progress(Event::Notice(match collector.publish_benchmark(&benchmark).await {
            Ok(url) => format!("It is in Phoenix at {url}"),
            Err(error) => format!("It did not reach Phoenix. {error}"),
        }));
    }
    Ok(benchmark)
}
