//! What is kept in memory of stored runs. A stored run never changes, so none of it goes stale.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

use enum_map::EnumMap;
use quick_cache::sync::Cache;
use tokio::sync::OnceCell;
use wco_agents::{Analysis, Subjects};
use wco_ledger::{Books, CompanyId, Side};
use wco_report::{Assignment, ExpectedDocument, ExpectedFlows, Pack, Report, Ruling, RunId};
use wco_treasury::Cash;

const CACHED_REPORTS: usize = 48;
const CACHED_BOOKS: usize = 6;

/// Every key holds the company, so that no company is served another's run.
pub(crate) struct RunCache {
    pub reports: Cache<(CompanyId, RunId), Arc<CachedReport>>,
    ledgers: Cache<(CompanyId, RunId), Arc<Ledgers>>,
    /// By the stamp of all that they rest on.
    pub packs: Cache<(CompanyId, RunId, u64), Arc<Pack>>,
}

pub(crate) struct CachedReport {
    pub report: Arc<Report>,
    /// With the decisions and owners that it was last asked for with.
    decided: Mutex<(Decisions, Arc<Report>)>,
}

type Decisions = (Vec<Ruling>, Vec<Assignment>);

/// What is large, and so is read only when it is asked for.
#[derive(Default)]
pub(crate) struct Ledgers {
    pub flows: OnceCell<Vec<ExpectedFlows>>,
    pub documents: EnumMap<Side, OnceCell<Arc<[ExpectedDocument]>>>,
    pub books: OnceCell<Arc<Books>>,
    /// With the earlier books too, which only a forecast needs.
    pub with_history: OnceCell<Arc<Books>>,
    pub subjects: OnceCell<Arc<Subjects>>,
    pub analysis: OnceCell<Arc<Analysis>>,
    pub cash: OnceCell<Arc<Cash>>,
}

impl RunCache {
    pub fn new() -> RunCache {
        RunCache {
            reports: Cache::new(CACHED_REPORTS),
            ledgers: Cache::new(CACHED_BOOKS),
            packs: Cache::new(CACHED_BOOKS),
        }
    }

    pub fn ledgers(&self, report: &Report) -> Arc<Ledgers> {
        let key = (report.company_id.clone(), report.run);
        let Ok(ledgers) = self.ledgers.get_or_insert_with(&key, || Ok::<_, Infallible>(Arc::default()));
        ledgers
    }

    /// Frees the ledgers of its company's other runs.
    pub fn keep_only(&self, report: &Report) {
        self.ledgers.retain(|(company, run), _| *company != report.company_id || *run == report.run);
    }
}

impl CachedReport {
    pub fn of(report: Report) -> Arc<CachedReport> {
        let report = Arc::new(report);
        Arc::new(CachedReport { decided: Mutex::new((Decisions::default(), report.clone())), report })
    }

    /// `rulings` are those since the run.
    pub fn decided(&self, rulings: Vec<Ruling>, assignments: Vec<Assignment>) -> Arc<Report> {
        let mut kept = self.decided.lock().unwrap_or_else(PoisonError::into_inner);
        let decisions = (rulings, assignments);
        if kept.0 != decisions {
            let mut report = Report::clone(&self.report);
            report.decide(&decisions.0, &decisions.1);
            *kept = (decisions, Arc::new(report));
        }
        kept.1.clone()
    }
}
