//! Whose run begins next. A company has one under way at a time, so it cannot crowd the others out.

use std::collections::BTreeMap;
use std::sync::{Arc, MutexGuard, PoisonError};

use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;
use wco_ledger::CompanyId;
use wco_orchestrator::Turn;

const COMPUTING_AT_ONCE: usize = 2;
/// With those that wait for a model, each of which keeps its process.
const BEGUN_AT_ONCE: u32 = 16;

pub(crate) struct Admission {
    computing: Arc<Semaphore>,
    begun: Arc<Semaphore>,
    companies: std::sync::Mutex<BTreeMap<CompanyId, Company>>,
}

#[derive(Default)]
struct Company {
    one_at_a_time: Arc<Mutex<()>>,
    last_job: Option<Instant>,
}

/// Kept from a run's start to its end.
pub(crate) struct Place {
    _permit: Option<OwnedSemaphorePermit>,
}

impl Admission {
    pub fn new() -> Admission {
        let [computing, begun] =
            [COMPUTING_AT_ONCE, BEGUN_AT_ONCE as usize].map(|most| Arc::new(Semaphore::new(most)));
        Admission { computing, begun, companies: Default::default() }
    }

    pub async fn enter(&self) -> (Place, Turn) {
        let place = Place { _permit: self.begun.clone().acquire_owned().await.ok() };
        (place, Turn::take(vec![self.computing.clone()]).await)
    }

    /// A company's run holds this, and takes it before it waits for a place.
    pub fn lock_of(&self, company: &CompanyId) -> Arc<Mutex<()>> {
        self.companies().entry(company.clone()).or_default().one_at_a_time.clone()
    }

    /// The company that has gone longest without a job goes first.
    pub fn last_job(&self, company: &CompanyId) -> Option<Instant> {
        self.companies().get(company)?.last_job
    }

    pub fn note_job(&self, company: &CompanyId) {
        self.companies().entry(company.clone()).or_default().last_job = Some(Instant::now());
    }

    pub async fn all_ended(&self) {
        drop(self.begun.acquire_many(BEGUN_AT_ONCE).await);
    }

    fn companies(&self) -> MutexGuard<'_, BTreeMap<CompanyId, Company>> {
        self.companies.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
