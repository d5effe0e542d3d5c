//! What is kept in memory of stored runs. A stored run never changes, so none of it goes stale.

use std::convert::Infallible;
use std::sync::Arc;

use enum_map::EnumMap;
use quick_cache::sync::Cache;
use tokio::sync::OnceCell;
use wco_agents::Analysis;
use wco_ledger::{Books, CompanyId, Side};
use wco_report::{ExpectedDocument, ExpectedFlows, Pack, Recommendation, Report, RunId};
use wco_treasury::Cash;

use crate::run::Finished;

const CACHED_REPORTS: usize = 48;
const CACHED_BOOKS: usize = 6;
const WORK_ITEMS: usize = 20;

/// Every key holds the company, so that no company is served another's run.
pub(crate) struct RunCache {
    pub reports: Cache<(CompanyId, RunId), Arc<CachedReport>>,
    ledgers: Cache<(CompanyId, RunId), Arc<Ledgers>>,
    /// By the stamp of all that they rest on.
    pub packs: Cache<(CompanyId, RunId, u64), Arc<Pack>>,
}

pub(crate) struct CachedReport {
    pub report: Report,
    /// With short worklists, so that each request can mark a copy with the decisions made since.
    pub advice: Vec<Recommendation>,
}

/// What is large, and so is read only when it is asked for.
#[derive(Default)]
pub(crate) struct Ledgers {
    pub flows: OnceCell<Vec<ExpectedFlows>>,
    pub documents: EnumMap<Side, OnceCell<Arc<[ExpectedDocument]>>>,
    pub books: OnceCell<Arc<Books>>,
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

    /// A new run is the one that people open next, so what it has in memory is kept in place of the company's last.
    pub fn keep(&self, Finished { report, analysis, flows }: Finished<'_>) {
        if !report.saved {
            return;
        }
        let key = (report.company_id.clone(), report.run);
        let ledgers = Ledgers {
            flows: flows.into(),
            books: analysis.engine.books.clone().into(),
            analysis: Arc::new(analysis).into(),
            ..Ledgers::default()
        };
        self.ledgers.insert(key.clone(), Arc::new(ledgers));
        self.reports.insert(key.clone(), CachedReport::of(report.clone()));
        self.ledgers.retain(|(company, run), _| *company != key.0 || *run == key.1);
    }
}

impl CachedReport {
    pub fn of(report: Report) -> Arc<CachedReport> {
        let mut advice = report.recommendations.clone();
        advice.iter_mut().for_each(|it| it.worklist.items.truncate(WORK_ITEMS));
        Arc::new(CachedReport { report, advice })
    }
}
