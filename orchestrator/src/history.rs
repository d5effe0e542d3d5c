//! The store, as far as one caller may see it.

use std::sync::Arc;

use wco_agents::Analysis;
use wco_ledger::{Books, CompanyId, Settings, words};
use wco_report::{RunId, RunSummary};
use wco_storage::Store;

use crate::run_cache::RunCache;
use crate::workers::Workers;
use crate::{Environment, Error, earlier};

/// The runs of one company, or of all that the store holds.
#[derive(Clone)]
pub struct History {
    pub(crate) store: Store,
    pub(crate) environment: Environment,
    pub(crate) companies: Vec<CompanyId>,
    pub(crate) cache: Arc<RunCache>,
    pub workers: Workers,
}

impl History {
    /// Names the newest run wherever a run's id is asked for.
    pub const LATEST: &str = "latest";

    pub async fn open(environment: &Environment, company: Option<&str>) -> Result<History, Error> {
        let store = environment.open_store().await?;
        let mut companies = store.companies().await?;
        if let Some(name) = company {
            let exact = companies.iter().find(|id| id.as_str() == name.trim());
            let found =
                exact.or_else(|| companies.iter().find(|id| id.as_str().eq_ignore_ascii_case(name.trim())));
            let known = match companies.as_slice() {
                [] => "The store holds no runs yet.".to_owned(),
                ids => format!("The store holds {}.", listed(ids)),
            };
            companies =
                vec![found.ok_or_else(|| Error::NoSuchCompany { name: name.to_owned(), known })?.clone()];
        }
        Ok(History::new(store, environment.clone(), companies))
    }

    pub async fn of(environment: Environment, company: CompanyId) -> Result<History, Error> {
        Ok(History::new(environment.open_store().await?, environment, vec![company]))
    }

    pub fn new(store: Store, environment: Environment, companies: Vec<CompanyId>) -> History {
        let workers = Workers::new(&environment);
        History { store, environment, companies, cache: Arc::new(RunCache::new()), workers }
    }

    /// It shares this one's connection, cache and workers.
    pub fn for_company(&self, company: &CompanyId) -> History {
        History {
            companies: vec![company.clone()],
            workers: self.workers.for_company(company),
            ..self.clone()
        }
    }

    /// For what belongs to one company; none if the store is empty. The demo's gives way to a user's own.
    pub fn company(&self) -> Result<Option<&CompanyId>, Error> {
        match self.companies.as_slice() {
            [demo, own] | [own, demo] if demo.as_str() == wco_demo::NAME => Ok(Some(own)),
            several @ [_, _, ..] => Err(Error::SeveralCompanies(listed(several))),
            one => Ok(one.first()),
        }
    }

    /// The newest first.
    pub async fn runs(&self, limit: usize) -> Result<Vec<RunSummary>, Error> {
        let mut runs = Vec::new();
        for company in &self.companies {
            runs.extend(self.store.runs(company, limit).await?);
        }
        runs.sort_by_key(|run| std::cmp::Reverse((run.created_at, run.run)));
        runs.truncate(limit);
        Ok(runs)
    }

    pub(crate) async fn latest_id(&self, company: &CompanyId) -> Result<RunId, Error> {
        Ok(self.store.runs(company, 1).await?.pop().ok_or(Error::NoRuns)?.run)
    }

    /// The books as that run read them.
    pub(crate) async fn books(&self, company: &CompanyId, run: RunId) -> Result<Books, Error> {
        crate::stored_books::load(&self.store, company, run).await
    }

    /// With the overrides and the earlier statements that the run took into account.
    pub(crate) async fn books_as_forecast(
        &self,
        company: &CompanyId,
        run: RunId,
    ) -> Result<Arc<Books>, Error> {
        Ok(earlier::with_entries(self.books(company, run).await?, &self.store, run).await)
    }

    /// Those of the company's newest run.
    pub(crate) async fn current_settings(&self, company: &CompanyId) -> Result<Settings, Error> {
        Ok(self.books(company, self.latest_id(company).await?).await?.settings)
    }

    /// A run's figures, for a model to see again. What it may see is today's choice, not that run's.
    pub(crate) async fn analysis(
        &self,
        company: &CompanyId,
        run: RunId,
        current: &Settings,
    ) -> Result<Analysis, Error> {
        let mut books = self.books(company, run).await?;
        books.settings.model = current.model.clone();
        Ok(Analysis::of(earlier::recall(books, Some(&self.store), run).await))
    }
}

fn listed(companies: &[CompanyId]) -> String {
    words::list(&companies.iter().map(|id| format!("`{id}`")).collect::<Vec<_>>())
}
