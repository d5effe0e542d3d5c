//! Stored runs, kept at hand for pages: their reports, their rows, and what-ifs on their books.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::OnceCell;
use tokio::task::block_in_place;
use wco_agents::Analysis;
use wco_ledger::{Books, Fact, Side, SourceFile};
use wco_report::{
    Comparison, CyclePoint, ExpectedDocument, ExpectedFlows, Explanation, Recommendation, Report, RunId,
    RunSummary,
};
use wco_treasury::Cash;

use super::schedule::day_of;
use super::{Service, Workspace};
use crate::compare::{MOST_SCENARIOS, side_by_side};
use crate::explain::{self, Rows};
use crate::run::Finished;
use crate::{Environment, Error, Fault, History, Progress, RunRequest, clock, earlier};

const WORK_ITEMS: usize = 20;

pub(super) struct Loaded {
    report: Report,
    /// With short worklists, so that each request can mark a copy with the decisions made since.
    advice: Vec<Recommendation>,
}

/// What is large, and so is read only when it is asked for.
#[derive(Default)]
pub(super) struct Ledgers {
    flows: OnceCell<Vec<ExpectedFlows>>,
    documents: [OnceCell<Arc<[ExpectedDocument]>>; 2],
    books: OnceCell<Arc<Books>>,
    analysis: OnceCell<Arc<Analysis>>,
    cash: OnceCell<Arc<Cash>>,
}

/// One run of the workspace's company.
#[derive(Clone)]
pub struct OpenRun {
    pub(super) workspace: Workspace,
    loaded: Arc<Loaded>,
}

impl Loaded {
    fn of(report: Report) -> Arc<Loaded> {
        let mut advice = report.recommendations.clone();
        advice.iter_mut().for_each(|it| it.worklist.items.truncate(WORK_ITEMS));
        Arc::new(Loaded { report, advice })
    }
}

impl Service {
    /// A new run is the one that people open next, so what it has in memory is kept in place of the company's last.
    pub(super) async fn analyze(
        self,
        environment: Environment,
        request: RunRequest,
        progress: Progress,
    ) -> Result<Report, Error> {
        let keep = |Finished { report, analysis, flows }: Finished<'_>| {
            if !report.saved {
                return;
            }
            let (key, books) = ((report.company_id.clone(), report.run), analysis.engine.books.clone());
            let ledgers = Ledgers {
                flows: flows.into(),
                books: books.into(),
                analysis: Arc::new(analysis).into(),
                ..Ledgers::default()
            };
            self.ledgers.insert(key.clone(), Arc::new(ledgers));
            self.reports.insert(key.clone(), Loaded::of(report.clone()));
            self.ledgers.retain(|(company, run), _| *company != key.0 || *run == key.1);
        };
        crate::run::analyze_and(&environment, &request, progress, keep).await
    }
}

impl Workspace {
    /// `name` is a run's id, its start or its end, or `latest`.
    pub async fn run(&self, name: &str) -> Result<OpenRun, Error> {
        let found = match name {
            History::LATEST => self.runs(1).await?.iter().map(|it| it.run).collect(),
            _ => self.store().find_runs(self.company(), name).await?,
        };
        match found[..] {
            [run] => self.open(run).await,
            [] => Err(no_such_run()),
            _ => Err(Error::SeveralRuns(name.to_owned())),
        }
    }

    /// The newest first.
    pub async fn runs(&self, limit: usize) -> Result<Vec<RunSummary>, Error> {
        Ok(self.store().runs(self.company(), limit).await?)
    }

    pub(super) async fn open(&self, run: RunId) -> Result<OpenRun, Error> {
        let load = async {
            let report = self.store().report(self.company(), run).await?.ok_or_else(no_such_run)?;
            Ok::<_, Error>(Loaded::of(report))
        };
        let loaded = self.service.reports.get_or_insert_async(&(self.company().clone(), run), load).await?;
        Ok(OpenRun { workspace: self.clone(), loaded })
    }
}

impl OpenRun {
    /// As it was made.
    pub fn report(&self) -> &Report {
        &self.loaded.report
    }

    /// As people have since left them, each with the start of its worklist.
    pub async fn recommendations(&self) -> Result<Vec<Recommendation>, Error> {
        let mut advice = self.loaded.advice.clone();
        self.workspace.history().apply_decisions(&self.report().summary(), &mut advice).await?;
        Ok(advice)
    }

    /// A daily forecast asks no model, so advice is read from the full analysis before it, if there is one.
    pub async fn full_analysis(self) -> Result<OpenRun, Error> {
        let Report { company_id, run, forecast_only: true, .. } = self.report() else { return Ok(self) };
        match self.workspace.store().last_analysis(company_id, *run).await? {
            Some(run) => self.workspace.open(run).await,
            None => Ok(self),
        }
    }

    /// How many days old its books are today, if that is more than the company allows.
    pub async fn stale_days(&self) -> Result<Option<i32>, Error> {
        let preferences = self.workspace.preferences().await?;
        let days = day_of(&preferences, clock::now()) - self.report().as_of;
        Ok((days > preferences.stale_after_days.into() && !self.report().demo).then_some(days))
    }

    /// Up to this run's date, the latest first.
    pub async fn cycles(&self, limit: usize) -> Result<Vec<CyclePoint>, Error> {
        Ok(self.workspace.store().cycles(&self.report().summary(), limit).await?)
    }

    /// Every open invoice or bill, credits too, so that they add up to the balance. The largest first.
    pub async fn documents(&self, side: Side) -> Result<Arc<[ExpectedDocument]>, Error> {
        let ledgers = self.ledgers();
        let list = || async {
            let (books, flows) = (self.books(&ledgers).await?, self.flows(&ledgers).await?);
            Ok::<_, Error>(block_in_place(|| crate::expected::all_open(&books, flows, side)).into())
        };
        ledgers.documents[side as usize].get_or_try_init(list).await.cloned()
    }

    /// Each set of rows leaves out its first `skip`.
    pub async fn explain(&self, id: &str, skip: usize, most: usize) -> Result<Explanation, Error> {
        let (ledgers, report) = (self.ledgers(), self.report());
        let fact = match explain::fact(report, id, || self.analysis(&ledgers)).await {
            Err(Error::NoSuchFact { hint, .. }) => {
                return Err(
                    Fault::Missing.saying(format!("This run has no figure `{id}`. {hint}").trim_end())
                );
            }
            fact => fact?,
        };
        let (books, flows) = (self.books(&ledgers).await?, self.flows(&ledgers).await?);
        Ok(Rows { books: &books, report, flows, skip, most }.explain(fact))
    }

    /// A `customer`, `supplier` or `item`: its name as the books spell it, and its figures.
    pub async fn subject(&self, noun: &str, name: &str) -> Result<(String, Vec<Fact>), Error> {
        let found = explain::subject(&*self.analysis(&self.ledgers()).await?, noun, name);
        found.ok_or_else(|| {
            Fault::Missing.saying(format!(
                "These books have no {noun} of that name. Give it whole, as the ledger has it."
            ))
        })
    }

    /// Each scenario has the keys of a scenario file. With none, the built-in downside cases.
    pub async fn compare(&self, scenarios: &[Value]) -> Result<Comparison, Error> {
        if scenarios.len() > MOST_SCENARIOS {
            return Err(
                Fault::Invalid.saying(format!("At most {MOST_SCENARIOS} scenarios can be compared at once."))
            );
        }
        let base = self.analysis(&self.ledgers()).await?;
        let read = |(scenario, number): (&Value, usize)| {
            let unusable = |_| {
                Fault::Invalid.saying(format!(
                    "Scenario {number} must be an object with a list of changes under `change`, and no null."
                ))
            };
            let file = SourceFile {
                name: format!("Scenario {number}"),
                bytes: toml::to_string(scenario).map_err(unusable)?.into_bytes(),
            };
            Ok(wco_ingest::parse_scenario(&file, base.books())?)
        };
        let scenarios = scenarios.iter().zip(1..).map(read).collect::<Result<Vec<_>, Error>>()?;
        self.workspace.service.apart(move |_| async move { Ok(side_by_side(&base, scenarios)) }).await
    }

    pub(crate) async fn cash(&self) -> Result<Arc<Cash>, Error> {
        let ledgers = self.ledgers();
        let analysis = self.analysis(&ledgers).await?;
        let sum = move |_| async move { Ok(Arc::new(Cash::of(&analysis.engine))) };
        ledgers.cash.get_or_try_init(|| self.workspace.service.apart(sum)).await.cloned()
    }

    fn ledgers(&self) -> Arc<Ledgers> {
        let key = (self.report().company_id.clone(), self.report().run);
        let Ok(ledgers) = self
            .workspace
            .service
            .ledgers
            .get_or_insert_with(&key, || Ok::<_, std::convert::Infallible>(Arc::default()));
        ledgers
    }

    async fn flows<'a>(&self, ledgers: &'a Ledgers) -> Result<&'a [ExpectedFlows], Error> {
        let read = || self.workspace.store().flows(self.workspace.company(), self.report().run);
        Ok(ledgers.flows.get_or_try_init(read).await?)
    }

    async fn books(&self, ledgers: &Ledgers) -> Result<Arc<Books>, Error> {
        let (company, run) = (self.workspace.company().clone(), self.report().run);
        let read = move |environment| async move {
            let history = History::of(environment, company.clone()).await?;
            Ok(earlier::recall(history.books(&company, run).await?, Some(&history.store), run).await)
        };
        ledgers.books.get_or_try_init(|| self.workspace.service.apart(read)).await.cloned()
    }

    async fn analysis(&self, ledgers: &Ledgers) -> Result<Arc<Analysis>, Error> {
        let books = self.books(ledgers).await?;
        let analyse = move |_| async move { Ok(Arc::new(Analysis::of(books))) };
        ledgers.analysis.get_or_try_init(|| self.workspace.service.apart(analyse)).await.cloned()
    }
}

fn no_such_run() -> Error {
    Fault::Missing.saying("This company has no such run. The list of runs gives each one's id.")
}
