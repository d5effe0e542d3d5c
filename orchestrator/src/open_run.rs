//! A stored run, as the command line, the server and MCP all open it.

use std::sync::Arc;

use serde_json::Value;
use tokio::task::block_in_place;
use wco_agents::{Analysis, Subjects};
use wco_ledger::{Books, CompanyId, Fact, RowFilter, Side};
use wco_report::{Comparison, CyclePoint, ExpectedDocument, ExpectedFlows, Explanation, Report, RunId};
use wco_treasury::Cash;

use crate::compare::{MOST_SCENARIOS, side_by_side};
use crate::explain::{self, Rows};
use crate::run_cache::{CachedReport, Ledgers};
use crate::{Error, Fault, History, expected};

/// With more documents than this, a company keeps only one run's books in memory.
const LARGE_BOOKS: usize = 500_000;

#[derive(Clone)]
pub struct OpenRun {
    /// Of this run's company alone.
    pub(crate) history: History,
    cached: Arc<CachedReport>,
    decided: Arc<Report>,
}

impl History {
    /// `name` is a run's id, its start or its end, or [`History::LATEST`].
    pub async fn run(&self, name: &str) -> Result<OpenRun, Error> {
        let mut found = Vec::new();
        if name == History::LATEST {
            found.extend(self.runs(1).await?.into_iter().map(|run| (run.company_id, run.run)));
        } else {
            for company in &self.companies {
                let runs = self.store.find_runs(company, name).await?;
                found.extend(runs.into_iter().map(|run| (company.clone(), run)));
            }
        }
        match found.as_slice() {
            [] => Err(Error::NoSuchRun(name.to_owned())),
            [(company, run)] => self.load(company, *run).await,
            _ => Err(Error::SeveralRuns(name.to_owned())),
        }
    }

    /// Like [`History::run`], but [`History::LATEST`] never guesses the company. For commands that change something.
    pub async fn own_run(&self, name: &str) -> Result<OpenRun, Error> {
        if name != History::LATEST {
            return self.run(name).await;
        }
        self.latest_run(self.only_company()?).await
    }

    pub(crate) async fn latest_run(&self, company: &CompanyId) -> Result<OpenRun, Error> {
        self.load(company, self.latest_id(company).await?).await
    }

    pub async fn load(&self, company: &CompanyId, run: RunId) -> Result<OpenRun, Error> {
        let read = async {
            let report = self.store.report(company, run).await?;
            report.map(CachedReport::of).ok_or_else(|| Error::NoSuchRun(run.to_string()))
        };
        let cached = self.cache.reports.get_or_insert_async(&(company.clone(), run), read).await?;
        let mut rulings = self.store.all_rulings(company).await?;
        rulings.retain(|it| cached.report.predates(it));
        let decided = cached.decided(rulings, self.store.assignments(company).await?);
        Ok(OpenRun { history: self.for_company(company), cached, decided })
    }
}

impl OpenRun {
    /// With every decision and owner, whichever run they were given on.
    pub fn report(&self) -> &Report {
        &self.decided
    }

    pub fn shared_report(&self) -> Arc<Report> {
        self.decided.clone()
    }

    /// For a file that leaves the server, and so must say for itself that its books are stale.
    pub async fn dated_report(&self) -> Result<Report, Error> {
        let mut report = self.report().clone();
        let stale = |days| {
            let message = format!("The books are {days} days old, and the forecast starts from then.");
            wco_ledger::Finding::error(wco_ledger::FindingCode::StaleBooks, message)
        };
        report.findings.splice(..0, self.stale_days().await?.map(stale));
        Ok(report)
    }

    pub fn as_made(&self) -> &Report {
        &self.cached.report
    }

    /// A daily forecast asks no model, so scores and traces are read from the full analysis before it, if there is one.
    pub async fn full_analysis(self) -> Result<OpenRun, Error> {
        let Report { company_id, run, forecast_only: true, .. } = self.report() else { return Ok(self) };
        match self.history.store.last_analysis(company_id, *run).await? {
            Some(run) => self.history.load(company_id, run).await,
            None => Ok(self),
        }
    }

    /// Up to this run's date, the latest first.
    pub async fn cycles(&self, limit: usize) -> Result<Vec<CyclePoint>, Error> {
        Ok(self.history.store.cycles(&self.report().summary(), limit).await?)
    }

    /// Reads what its pages list into memory, in place of the company's other runs.
    pub async fn preload(&self) -> Result<(), Error> {
        self.history.cache.keep_only(self.report());
        tokio::try_join!(self.documents(Side::Receivable), self.documents(Side::Payable))?;
        self.subjects(&self.ledgers()).await.map(drop)
    }

    /// The open documents that the forecast dates, the largest first. `party` is any part of a name, in either case.
    pub async fn expected(&self, side: Option<Side>, party: &str) -> Result<Vec<ExpectedDocument>, Error> {
        Ok(expected::matching(self.flows(&self.ledgers()).await?, side, party))
    }

    /// Every open invoice or bill, credits too, so that they add up to the balance. The largest first.
    pub async fn documents(&self, side: Side) -> Result<Arc<[ExpectedDocument]>, Error> {
        let ledgers = self.ledgers();
        let list = || async {
            let (books, flows) = tokio::try_join!(self.books(&ledgers), self.flows(&ledgers))?;
            Ok::<_, Error>(block_in_place(|| expected::all_open(&books, flows, side)).into())
        };
        ledgers.documents[side].get_or_try_init(list).await.cloned()
    }

    /// Each set of rows leaves out its first `skip`, and shows at most `most`.
    pub async fn explain(&self, id: &str, skip: usize, most: usize) -> Result<Explanation, Error> {
        let ledgers = self.ledgers();
        let fact = explain::fact(self.report(), id, || self.subjects(&ledgers)).await?;
        let (_, filters) = explain::sources(self.report(), &fact);
        let books = match filters.iter().any(|it| matches!(it, RowFilter::Schedule { .. })) {
            true => self.books_with_history(&ledgers).await?,
            false => self.books(&ledgers).await?,
        };
        let needs_flows = filters.iter().any(|it| matches!(it, RowFilter::Flows { .. }));
        let flows = if needs_flows { self.flows(&ledgers).await? } else { &[] };
        Ok(Rows { books: &books, report: self.report(), flows, skip, most }.explain(fact))
    }

    /// A `customer`, `supplier` or `item`: its name as the books spell it, and its figures.
    pub async fn subject(&self, noun: &str, name: &str) -> Result<(String, Vec<Fact>), Error> {
        let subjects = self.subjects(&self.ledgers()).await?;
        let found = block_in_place(|| subjects.find(noun, name));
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
            crate::scenarios::read(
                &format!("Scenario {number}"),
                &crate::scenarios::text_of(scenario)?,
                base.books(),
            )
        };
        let scenarios = scenarios.iter().zip(1..).map(read).collect::<Result<Vec<_>, Error>>()?;
        self.history.workers.run(move |_| async move { Ok(side_by_side(&base, scenarios)) }).await
    }

    pub(crate) async fn cash(&self) -> Result<Arc<Cash>, Error> {
        let ledgers = self.ledgers();
        let books = self.books_with_history(&ledgers).await?;
        let analysis = ledgers.analysis.get().cloned();
        // The desk needs only the forecast, so it does not wait for a whole analysis.
        let sum = move |_| async move {
            Ok(Arc::new(
                analysis.map_or_else(|| cash_of(books), |it| Cash::of(&it.engine, it.inventory.kinds())),
            ))
        };
        ledgers.cash.get_or_try_init(|| self.history.workers.run(sum)).await.cloned()
    }

    /// Runs `work` on a worker, with this run and a connection of the worker's own.
    pub(crate) async fn apart<T, F>(
        &self,
        work: impl FnOnce(OpenRun) -> F + Send + 'static,
    ) -> Result<T, Error>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>>,
    {
        let (cached, decided) = (self.cached.clone(), self.decided.clone());
        let work = move |environment| async move {
            let history = History::of(environment, cached.report.company_id.clone()).await?;
            work(OpenRun { history, cached, decided }).await
        };
        self.history.workers.run(work).await
    }

    pub(crate) fn company(&self) -> &CompanyId {
        &self.report().company_id
    }

    pub(crate) fn ledgers(&self) -> Arc<Ledgers> {
        self.history.cache.ledgers(self.report())
    }

    pub(crate) async fn flows<'a>(&self, ledgers: &'a Ledgers) -> Result<&'a [ExpectedFlows], Error> {
        let read = || self.history.store.flows(self.company(), self.report().run);
        Ok(ledgers.flows.get_or_try_init(read).await?)
    }

    pub(crate) async fn books(&self, ledgers: &Ledgers) -> Result<Arc<Books>, Error> {
        let read = |run: OpenRun| async move {
            let books = run.history.books_as_forecast(run.company(), run.report().run).await?;
            crate::earlier::require_entries(&books).map(|()| books)
        };
        let hold = || async {
            let books = self.apart(read).await?;
            if Side::BOTH.into_iter().flat_map(|side| books.all_documents(side)).nth(LARGE_BOOKS).is_some() {
                self.history.cache.keep_only(self.report());
            }
            Ok(books)
        };
        ledgers.books.get_or_try_init(hold).await.cloned()
    }

    async fn subjects(&self, ledgers: &Ledgers) -> Result<Arc<Subjects>, Error> {
        let books = self.books(ledgers).await?;
        Ok(ledgers
            .subjects
            .get_or_init(async || Arc::new(block_in_place(|| Subjects::of(books))))
            .await
            .clone())
    }

    async fn books_with_history(&self, ledgers: &Ledgers) -> Result<Arc<Books>, Error> {
        let books = self.books(ledgers).await?;
        let read = |run: OpenRun| async move {
            Ok(crate::earlier::with_history(books, &run.history.store, run.report().run).await)
        };
        ledgers.with_history.get_or_try_init(|| self.apart(read)).await.cloned()
    }

    pub(crate) async fn analysis(&self, ledgers: &Ledgers) -> Result<Arc<Analysis>, Error> {
        let books = self.books_with_history(ledgers).await?;
        let analyse = move |_| async move { Ok(Arc::new(Analysis::of(books))) };
        ledgers.analysis.get_or_try_init(|| self.history.workers.run(analyse)).await.cloned()
    }
}

pub(crate) fn cash_of(books: Arc<Books>) -> Cash {
    let inventory = books.settings.facility.as_ref().map(|_| wco_agents::inventory::analyse(&books));
    Cash::of_books(books, inventory.as_ref().map_or(&[], |it| it.kinds()))
}
