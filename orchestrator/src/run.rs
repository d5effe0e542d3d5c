//! The main job: from books to a stored report.

use std::path::PathBuf;
use std::sync::Arc;

use tokio::task::block_in_place;
use uuid::Uuid;
use wco_agents::{inventory, payables, receivables};
use wco_ingest::Options;
use wco_ledger::{Books, Date, Finding, SourceFile};
use wco_llm::Outgoing;
use wco_report::{Agent, ModelUse, Reasons, Report, RunId, Score};
use wco_storage::NewRun;

use crate::models::{self, Models};
use crate::pipeline::{self, Outcome};
use crate::{Environment, Error, Event, ModelChoice, Progress, clock};

#[derive(Clone, Debug)]
pub struct RunRequest {
    pub books: BooksSource,
    pub as_of: Option<Date>,
    pub skip_bad_rows: bool,
    pub model: ModelChoice,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BooksSource {
    /// A folder of tables, or one JSON document.
    Path(PathBuf),
    Demo,
}

/// A store that cannot be written costs only the saving, and the report says so.
#[tracing::instrument(skip_all)]
pub async fn analyze(
    environment: &Environment,
    request: &RunRequest,
    progress: Progress,
) -> Result<Report, Error> {
    progress(Event::Reading);
    let (files, books) = block_in_place(|| read(request))?;
    let models = Models::chosen(&request.model, &books.settings.model, environment);
    let session = models.as_ref().map(Models::session).transpose()?.map(Arc::new);
    let store = environment.open_store().await;
    if let Some(models) = &models {
        let is_told = match &store {
            Ok(store) => store
                .has_used_provider(&books.settings.id, &models.provider().to_string())
                .await
                .unwrap_or(false),
            Err(_) => false,
        };
        if !is_told {
            progress(Event::Notice(models.disclosure()));
        }
    }

    let outcome = pipeline::run(books, session.clone(), progress.clone()).await?;
    let calls = session.as_deref().map(models::calls).unwrap_or_default();
    let model =
        session.as_deref().filter(|_| !calls.is_empty()).map(|session| models::usage(session, &calls));
    let mut report = report(&outcome, model, request.books == BooksSource::Demo);

    progress(Event::Saving);
    let flows = outcome.analysis.engine.expected_flows();
    let run = NewRun {
        report: &report,
        files: &files,
        skip_bad_rows: request.skip_bad_rows,
        flows: &flows,
        calls: &calls,
    };
    if let Err(error) = async { Ok::<_, Error>(store?.save_run(run).await?) }.await {
        report.saved = false;
        report.findings.push(Finding::warning("not_saved", format!("This run was not saved. {error}")));
        report.findings.sort_by_key(|finding| finding.level);
    }
    Ok(report)
}

/// The requests that a run would make, in order. Nothing is sent or stored.
pub async fn rehearse(environment: &Environment, request: &RunRequest) -> Result<Vec<Outgoing>, Error> {
    let (_, books) = block_in_place(|| read(request))?;
    let models = Models::chosen(&request.model, &books.settings.model, environment).ok_or(Error::NoModel)?;
    let session = Arc::new(models.rehearsal()?);
    pipeline::run(books, Some(session.clone()), Arc::new(|_| ())).await?;
    let mut requests = session.rehearsed();
    let agent =
        |request: &Outgoing| Agent::ALL.iter().position(|agent| request.label.starts_with(agent.key()));
    requests.sort_by_key(|request| (request.label.ends_with(".judge"), agent(request)));
    Ok(requests)
}

fn read(request: &RunRequest) -> Result<(Vec<SourceFile>, Arc<Books>), Error> {
    let files = match &request.books {
        BooksSource::Path(path) => wco_ingest::load(path)?,
        BooksSource::Demo => wco_demo::books(),
    };
    let options =
        Options { as_of: request.as_of, today: clock::today(), skip_bad_rows: request.skip_bad_rows };
    let books = wco_ingest::parse(&files, &options)?;
    Ok((files, Arc::new(books)))
}

fn report(outcome: &Outcome, model: Option<ModelUse>, demo: bool) -> Report {
    let Outcome { analysis, roadmap, verdicts, .. } = outcome;
    let (books, run) = (analysis.books(), RunId(Uuid::now_v7()));
    let mut recommendations = roadmap.recommendations(analysis, run);
    for (agent, verdict) in Agent::ALL.into_iter().zip(verdicts) {
        for (recommendation, score) in
            recommendations.iter_mut().filter(|it| it.agent == agent).zip(&verdict.scores)
        {
            let Reasons { relevance, actionability, financial_impact, risk_awareness } = &score.reasons;
            let [relevance, actionability, financial_impact, risk_awareness] =
                [relevance, actionability, financial_impact, risk_awareness]
                    .map(|reason| analysis.aliases.reveal(reason));
            let reasons = Reasons { relevance, actionability, financial_impact, risk_awareness };
            recommendation.score = Some(Score { reasons, ..score.clone() });
        }
    }
    let sources = [&books.findings, &analysis.findings, &outcome.findings, &roadmap.findings].into_iter();
    let mut findings: Vec<_> =
        sources.chain(verdicts.iter().map(|verdict| &verdict.findings)).flatten().cloned().collect();
    findings.sort_by_key(|finding| finding.level);
    Report {
        run,
        created_at: clock::now(),
        company: books.settings.name.clone(),
        company_id: books.settings.id.clone(),
        as_of: books.as_of,
        currency: books.currency(),
        objective: books.settings.objective.clone(),
        demo,
        incomplete: books.skipped_rows > 0,
        saved: true,
        ccc: analysis.cycle,
        benchmark: books.settings.benchmark.clone(),
        receivables: receivables::section(analysis),
        payables: payables::section(analysis),
        inventory: inventory::section(analysis),
        facility: analysis.facility.clone(),
        forecast: analysis.forecast.clone(),
        recommendations,
        roadmap: roadmap.record(analysis, run),
        model,
        findings,
        facts: roadmap.named_facts(analysis),
    }
}
