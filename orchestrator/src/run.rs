//! The main job: from books to a stored report.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use tokio::task::block_in_place;
use tracing::Instrument;
use uuid::Uuid;
use wco_agents::Analysis;
use wco_ingest::Options;
use wco_ledger::{Books, CompanyId, Date, Finding, FindingCode, Slot, SourceFile, words};
use wco_llm::Outgoing;
use wco_report::{Agent, ExpectedFlows, Goal, ModelUse, Report, RunId};
use wco_storage::{NewRun, PackedBooks, PackedFiles, Problem, Store, StoreError};

use crate::learning::Past;
use crate::models::{self, Models};
use crate::{
    Environment, Error, Event, ModelChoice, Progress, assembly, backtest, clock, compare, earlier, pipeline,
    plan, redo, spool, traces,
};

#[derive(Clone, Debug)]
pub struct RunRequest {
    pub books: BooksSource,
    pub as_of: Option<Date>,
    pub skip_bad_rows: bool,
    /// A file of changes to suppose. Such a run is not saved, and no prompt learns from it.
    pub scenario: Option<PathBuf>,
    /// Also replay past weeks, and put the result in the report.
    pub backtest: bool,
    /// What the roadmap should reach, with the least disruption. It lasts until it is cleared.
    pub goal: Option<Goal>,
    pub clears_target: bool,
    pub model: ModelChoice,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BooksSource {
    /// A folder of tables, or one JSON document.
    Path(PathBuf),
    Demo,
    Held(Arc<HeldBooks>),
}

/// Files that a server holds for one company, whatever company they name, and the run that they are for.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldBooks {
    pub company: CompanyId,
    pub files: Vec<SourceFile>,
    /// Their date, if they give none.
    pub received: Date,
    /// When each file that may hold balances came.
    pub arrivals: Vec<(String, Date)>,
    pub is_demo: bool,
    /// Books of an earlier date are flagged.
    pub fresh_from: Option<Date>,
    pub run: RunId,
    pub forecast_only: bool,
    /// A run that is redone keeps its place among the others.
    pub first_made: Option<Timestamp>,
}

impl HeldBooks {
    fn staleness(&self, books: &Books) -> Option<Finding> {
        let fresh_from = self.fresh_from?;
        let is_fresh = |name: &String| self.arrivals.iter().any(|(it, day)| it == name && *day >= fresh_from);
        // History is meant to be old, as are the earlier parts of a record that a fresh file continues.
        let is_stale_in = |slot: &Slot, name: &String| {
            slot.files.contains(name) && !(slot.kind.is_cumulative() && slot.files.iter().any(is_fresh))
        };
        let is_old = |(name, day): &&(String, Date)| {
            *day < fresh_from && books.slots.iter().any(|slot| is_stale_in(slot, name))
        };
        let message = match self.arrivals.iter().filter(is_old).min_by_key(|(_, day)| *day) {
            _ if self.is_demo => return None,
            _ if books.as_of < fresh_from => format!(
                "These books are stale: they stand at {}, and the forecast starts there. Supply newer files, and move the books' date if it is set.",
                words::date(books.as_of)
            ),
            old => old.map(|(name, day)| {
                format!(
                    "{name} is from {}, but is read as of {}. Supply a newer one.",
                    words::date(*day),
                    words::date(books.as_of)
                )
            })?,
        };
        Some(Finding::warning(FindingCode::StaleBooks, message))
    }
}

impl BooksSource {
    pub(crate) fn held(&self) -> Option<&HeldBooks> {
        if let BooksSource::Held(held) = self { Some(held) } else { None }
    }
}

/// A store that cannot be written costs only the saving, and one that cannot be read leaves the run incomplete. The
/// report says so.
pub async fn analyze(
    environment: &Environment,
    request: &RunRequest,
    progress: Progress,
) -> Result<Report, Error> {
    catch_up(environment, request, &progress).await;
    Ok(traced(environment, request, &progress).await?.0)
}

/// With the forecast's flows if the run is not saved, since it then has them nowhere else.
pub async fn analyze_with_flows(
    environment: &Environment,
    request: &RunRequest,
    progress: Progress,
) -> Result<(Report, Option<Vec<ExpectedFlows>>), Error> {
    catch_up(environment, request, &progress).await;
    let (report, analysis) = traced(environment, request, &progress).await?;
    let flows = (!report.saved).then(|| analysis.engine.expected_flows());
    // Freeing a large ledger takes a while, and need not hold up the report.
    std::thread::spawn(move || drop(analysis));
    Ok((report, flows))
}

/// Runs that wait on this disk come first, so that this one learns from them. A server sees to them apart from its runs.
async fn catch_up(environment: &Environment, request: &RunRequest, progress: &Progress) {
    if request.books.held().is_some() || spool::is_empty(environment) {
        return;
    }
    let Ok(store) = environment.open_store().await else { return };
    let flushed = spool::flush(environment, &store).await;
    if let Err(error) = flushed.and(redo::all(environment, &store, progress).await) {
        progress(Event::Notice(format!("An earlier run is still not saved. {error}")));
    }
}

pub(crate) async fn traced(
    environment: &Environment,
    request: &RunRequest,
    progress: &Progress,
) -> Result<(Report, Analysis), Error> {
    let (done, trace) =
        wco_telemetry::record("analyze", clock::now, Box::pin(run(environment, request, progress))).await;
    let (report, analysis, store) = done?;
    traces::keep(environment, store.as_ref(), &report, trace, analysis.books().settings.tracing, progress)
        .await;
    Ok((report, analysis))
}

/// Also gives the store, if the run is in it.
async fn run(
    environment: &Environment,
    request: &RunRequest,
    progress: &Progress,
) -> Result<(Report, Analysis, Option<Store>), Error> {
    progress(Event::Reading);
    let (files, as_read, books) = block_in_place(|| read_to_keep(request))?;
    let models = Models::chosen(&request.model, &books.settings.model, environment);
    let session = models.as_ref().map(Models::session).transpose()?.map(Arc::new);
    let (store, held) = (environment.open_store().await, request.books.held());
    let run = held.map_or_else(|| RunId(Uuid::now_v7()), |held| held.run);
    let mut books = earlier::recall_if_open(books, &store, run).await;
    let standing = Arc::new(standing(environment, store.as_ref().ok(), request, &mut books).await);
    // Whoever holds the books can run them again, and has no use for an incomplete report.
    held.map_or(Ok(()), |_| earlier::require_entries(&books))?;
    let settings = &books.settings;
    if let Some(models) = &models {
        models.disclose(store.as_ref().ok(), &settings.id, progress).await;
    }
    let past = Arc::new(Past::load(store.as_ref().ok(), &settings.id, session.is_some()).await);

    let outcome =
        pipeline::run(books.clone(), standing.clone(), session.clone(), past.clone(), progress.clone())
            .await?;
    let (learned, lessons) = match books.scenario.is_some() || outcome.analysis.forecast.overrides_unread {
        true => Default::default(),
        false => past.learn(&outcome, run, session.as_deref(), progress).await,
    };
    let calls = session.as_deref().map(models::calls).unwrap_or_default();
    let model = session.as_deref().and_then(|session| models::usage(session, &calls));
    let model = model.map(|model| ModelUse { prompts: past.versions(), ..model });
    let is_demo = held.map_or(request.books == BooksSource::Demo, |held| held.is_demo);
    let created_at = held.and_then(|held| held.first_made).unwrap_or_else(clock::now);
    let mut report = assembly::report(&outcome, run, created_at, model, is_demo, lessons);
    report.forecast_only = held.is_some_and(|held| held.forecast_only);
    report.backtest = request.backtest.then(|| backtest::replay(&books, progress));
    standing.add_to(&mut report, &books, store.as_ref().ok()).await;
    // The rest is freed now, since saving is when a run holds most.
    let analysis = { outcome }.analysis;

    if books.scenario.is_some() {
        report.saved = false;
        return Ok((report, analysis, None));
    }
    if report.forecast.overrides_unread {
        let fate = match block_in_place(|| redo::keep(environment, &store, request, &report, &files)) {
            true => {
                "This run is not saved. Its books are kept on disk, and run again when the store is back."
            }
            false => "This run was not saved. Run it again when the store works.",
        };
        mark_unsaved(&mut report, fate.to_owned());
        return Ok((report, analysis, None));
    }
    progress(Event::Saving);
    let (flows, skip_bad_rows) = (analysis.engine.flow_list(), request.skip_bad_rows);
    let whole = NewRun {
        report: &report,
        files: &files,
        books: Some(&as_read),
        skip_bad_rows,
        flows: &flows,
        calls: &calls,
        learned: &learned,
    };
    let saved = save(environment, store?, request, whole, &books, progress).await;
    let store = saved.map_err(|why| mark_unsaved(&mut report, why)).ok();
    drop(flows);
    Ok((report, analysis, store))
}

/// The error says what has become of the run.
async fn save(
    environment: &Environment,
    store: Store,
    request: &RunRequest,
    whole: NewRun<'_>,
    books: &Books,
    progress: &Progress,
) -> Result<Store, String> {
    let write = async {
        store.save_run(whole).await?;
        if request.goal.is_some() || request.clears_target {
            plan::keep_target(&store, &books.settings.id, request.goal).await?;
        }
        Ok::<_, Error>(())
    };
    if let Err(error) = write.instrument(tracing::info_span!("save", kind = "CHAIN")).await {
        let fate = match block_in_place(|| spool::keep(environment, &error, whole)) {
            true => "This run is not saved yet: it is kept on disk, and written when the store is back.",
            false => "This run was not saved.",
        };
        return Err(format!("{fate} {error}"));
    }
    if let Err(error) = crate::treasury::observe(&store, books, whole.report.run).await {
        progress(Event::Notice(format!("The treasury desk has not seen these statements. {error}")));
    }
    Ok(store)
}

fn mark_unsaved(report: &mut Report, why: String) {
    report.saved = false;
    // What was learned went with the run.
    report.findings.retain(|finding| !finding.code.is_about_a_prompt());
    report.findings.push(Finding::warning(FindingCode::NotSaved, why));
    report.findings.sort_by_key(|finding| finding.level);
}

/// A store that goes away now leaves the run as incomplete as one that never opened. A history that cannot be read is a
/// finding of its own.
async fn standing(
    environment: &Environment,
    store: Option<&Store>,
    request: &RunRequest,
    books: &mut Arc<Books>,
) -> plan::Standing {
    if let Some(store) = store.filter(|_| earlier::require_entries(books).is_ok()) {
        match plan::Standing::read(environment, store, request, books).await {
            Ok(standing) => return standing,
            Err(error @ Error::Store(StoreError { problem: Problem::Unreachable(_), .. })) => {
                Arc::make_mut(books).findings.push(earlier::entries_unread(&error));
            }
            Err(_) => {}
        }
    }
    plan::Standing { goal: request.goal, ..Default::default() }
}

/// The requests that a run would make, in order. Nothing is sent or stored.
pub async fn rehearse(environment: &Environment, request: &RunRequest) -> Result<Vec<Outgoing>, Error> {
    let (_, books) = block_in_place(|| read(request))?;
    let models = Models::chosen(&request.model, &books.settings.model, environment).ok_or(Error::NoModel)?;
    let session = Arc::new(models.rehearsal()?);
    let store = environment.open_store().await.ok();
    let mut books = earlier::recall_all(books, environment).await;
    let past = Past::load(store.as_ref(), &books.settings.id, true).await;
    let standing = Arc::new(standing(environment, store.as_ref(), request, &mut books).await);
    pipeline::run(books, standing, Some(session.clone()), Arc::new(past), Arc::new(|_| ())).await?;
    let mut requests = session.rehearsed();
    let agent =
        |request: &Outgoing| Agent::ALL.iter().position(|agent| request.label.starts_with(agent.key()));
    requests
        .sort_by_key(|request| (agent(request).is_none(), request.label.ends_with(".judge"), agent(request)));
    Ok(requests)
}

/// The requests of a run on the fictional company.
pub(crate) async fn of_the_demo(
    rehearsal: wco_llm::Session,
) -> Result<Vec<(wco_llm::Role, wco_llm::Request)>, Error> {
    let (_, books) = block_in_place(|| read(&RunRequest::of(BooksSource::Demo)))?;
    let (session, past) = (Arc::new(rehearsal), Past::load(None, &books.settings.id, true).await);
    pipeline::run(Arc::new(books), Arc::default(), Some(session.clone()), Arc::new(past), Arc::new(|_| ()))
        .await?;
    Ok(session.rehearsed_requests())
}

pub fn read(request: &RunRequest) -> Result<(Vec<SourceFile>, Books), Error> {
    let files = load(request)?;
    let books = parse(request, &files)?;
    Ok((files, books))
}

/// With the files and the books as they are stored. Reading leaves a core idle, which compresses the files meanwhile.
fn read_to_keep(request: &RunRequest) -> Result<(PackedFiles, PackedBooks, Books), Error> {
    let fault = || Error::Internal("storing the books".to_owned());
    let files = load(request)?;
    let (packed, books) = std::thread::scope(|scope| {
        let packing = scope.spawn(|| PackedFiles::of(&files));
        let books = parse(request, &files);
        (packing.join(), books)
    });
    drop(files);
    let (books, files) = (books?, packed.map_err(|_| fault())?.map_err(|_| fault())?);
    Ok((files, PackedBooks::of(&books).map_err(|_| fault())?, books))
}

fn load(request: &RunRequest) -> Result<Vec<SourceFile>, Error> {
    Ok(match &request.books {
        BooksSource::Path(path) => wco_ingest::load(path)?,
        BooksSource::Demo => wco_demo::books(),
        BooksSource::Held(held) => held.files.clone(),
    })
}

#[tracing::instrument(name = "read the books", skip_all, fields(kind = "CHAIN"))]
fn parse(request: &RunRequest, files: &[SourceFile]) -> Result<Books, Error> {
    let today = request.books.held().map_or_else(clock::today, |held| held.received);
    let options = Options { as_of: request.as_of, today, skip_bad_rows: request.skip_bad_rows };
    let mut books = wco_ingest::parse(files, &options)?;
    if let Some(held) = request.books.held() {
        books.settings.id = held.company.clone();
        books.findings.extend(held.staleness(&books));
    }
    if let Some(path) = &request.scenario {
        let scenario = compare::scenario(path, &books)?;
        books = wco_agents::suppose(books, scenario);
    }
    request.goal.map_or(Ok(()), |goal| plan::check(goal, &books))?;
    Ok(books)
}

impl RunRequest {
    /// The books as they are, with no model.
    pub fn of(books: BooksSource) -> RunRequest {
        RunRequest {
            books,
            as_of: None,
            skip_bad_rows: false,
            scenario: None,
            backtest: false,
            goal: None,
            clears_target: false,
            model: ModelChoice::default(),
        }
    }
}
