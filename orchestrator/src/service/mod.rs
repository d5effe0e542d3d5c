//! What a server does: it knows people, holds books, runs them when asked or due, and sends alerts.

mod advice;
mod alerts;
mod books;
mod changes;
mod delivery;
mod demo;
mod health;
mod invitations;
mod jobs;
mod people;
mod reading;
mod runs;
mod schedule;
mod secret;
mod sessions;
mod upkeep;
mod weekly;
mod worker;

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use quick_cache::sync::Cache;
use tokio::sync::{Mutex, Notify, Semaphore, oneshot};
use wco_ledger::CompanyId;
use wco_report::{Member, Reading, Role, RunId, UserName};
use wco_storage::Store;
use wco_treasury::Actor;

use crate::{Environment, Error, Fault, History, ModelChoice, Treasury};
pub use changes::{Change, Changes};
pub use health::ServiceHealth;
pub use invitations::Welcome;
pub use jobs::NewJob;
pub use runs::OpenRun;
pub use schedule::{NewPreferences, Upcoming};
pub use secret::Secret;
pub use sessions::Session;

/// Heavy work at once, of which jobs take at most two.
const WORK_AT_ONCE: usize = 4;
/// Each takes 19 MB.
const PASSWORD_HASHES_AT_ONCE: usize = 4;
const CACHED_REPORTS: usize = 48;
const CACHED_BOOKS: usize = 6;

/// Takes one line for the operator.
pub type Log = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Of a company's files together, unzipped.
    pub upload_bytes: u64,
    /// A job whose server is silent for this long is taken over.
    pub lease: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { upload_bytes: 500_000_000, lease: Duration::from_secs(30) }
    }
}

/// Clones share everything.
#[derive(Clone)]
pub struct Service(Arc<Shared>);

pub struct Shared {
    pub limits: Limits,
    environment: Environment,
    store: Store,
    model: ModelChoice,
    log: Log,
    working: Arc<Semaphore>,
    hashing: Semaphore,
    flushing: Mutex<()>,
    queued: Notify,
    /// A stored run never changes, so none of these goes stale.
    reports: Cache<(CompanyId, RunId), Arc<runs::Loaded>>,
    ledgers: Cache<(CompanyId, RunId), Arc<runs::Ledgers>>,
    /// By the stamp of all that they rest on.
    packs: Cache<(CompanyId, RunId, u64), Arc<wco_report::Pack>>,
    /// By the stamp of the files that were read.
    readings: Cache<(CompanyId, String), Arc<Reading>>,
    collector: Mutex<Option<health::Seen>>,
}

impl Deref for Service {
    type Target = Shared;
    fn deref(&self) -> &Shared {
        &self.0
    }
}

/// The service as one member sees it. Nothing here reaches another company; the caller checks the role.
#[derive(Clone)]
pub struct Workspace {
    pub member: Member,
    service: Service,
    is_operator: bool,
}

impl Service {
    pub async fn open(
        environment: &Environment,
        model: ModelChoice,
        limits: Limits,
        log: Log,
    ) -> Result<Service, Error> {
        Ok(Service(Arc::new(Shared {
            limits,
            environment: environment.clone(),
            store: environment.open_store().await?,
            model,
            log,
            working: Arc::new(Semaphore::new(WORK_AT_ONCE)),
            hashing: Semaphore::new(PASSWORD_HASHES_AT_ONCE),
            flushing: Mutex::default(),
            queued: Notify::new(),
            reports: Cache::new(CACHED_REPORTS),
            ledgers: Cache::new(CACHED_BOOKS),
            readings: Cache::new(CACHED_REPORTS),
            packs: Cache::new(CACHED_BOOKS),
            collector: Mutex::default(),
        })))
    }

    pub fn workspace(&self, member: Member) -> Workspace {
        Workspace { member, service: self.clone(), is_operator: false }
    }

    /// For whoever is at the server's own terminal. With `may_create`, an unknown company is made.
    pub async fn as_operator(&self, company: Option<&str>, may_create: bool) -> Result<Workspace, Error> {
        let found = History::open(&self.environment, company).await;
        let company = match (found, company) {
            (Err(Error::NoSuchCompany { .. }), Some(name)) if may_create => self.add_company(name).await?,
            (found, _) => found?.company()?.cloned().ok_or_else(|| {
                Fault::Missing.saying("The store holds no company yet. Name one with `--company`.")
            })?,
        };
        let member = Member { company, user: user_named("operator")?, role: Role::Admin, is_owner: true };
        Ok(Workspace { is_operator: true, ..self.workspace(member) })
    }

    pub async fn back_up(&self, to: &Path) -> Result<(), Error> {
        Ok(self.store.back_up(to).await?)
    }

    /// Gives the number of rows.
    pub async fn copy_to(&self, url: &str) -> Result<usize, Error> {
        Ok(self.store.copy_to(url).await?)
    }

    /// One line, whatever users' text it holds.
    pub fn log(&self, message: &str) {
        let line: String = message.chars().map(|it| if it.is_control() { ' ' } else { it }).collect();
        (self.log)(&format!("{:.0} {line}", crate::clock::now()));
    }

    /// Runs heavy work on threads and connections of its own, so that pages never wait behind it.
    async fn apart<T, F>(&self, work: impl FnOnce(Environment) -> F + Send + 'static) -> Result<T, Error>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>>,
    {
        let fault = |cause: &dyn ToString| Error::Internal(format!("a worker ({})", cause.to_string()));
        let permit = self.working.clone().acquire_owned().await.map_err(|it| fault(&it))?;
        let (environment, (done, result)) = (self.environment.clone(), oneshot::channel());
        let thread = move || {
            let outcome = tokio::runtime::Runtime::new().map(|runtime| runtime.block_on(work(environment)));
            drop((done.send(outcome), permit));
        };
        std::thread::Builder::new().stack_size(8 << 20).spawn(thread).map_err(|it| fault(&it))?;
        result.await.map_err(|it| fault(&it))?.map_err(|it| fault(&it))?
    }

    fn history(&self, company: &CompanyId) -> History {
        History {
            store: self.store.clone(),
            environment: self.environment.clone(),
            companies: vec![company.clone()],
        }
    }
}

impl Workspace {
    pub fn history(&self) -> History {
        self.service.history(self.company())
    }

    pub async fn treasury(&self) -> Result<Treasury, Error> {
        let actor = Actor {
            name: self.member.user.to_string(),
            role: self.member.role,
            is_signed_in: !self.is_operator,
        };
        let (company, model) = (self.company().clone(), self.service.model.clone());
        let today = schedule::day_of(&self.preferences().await?, crate::clock::now());
        Treasury { history: self.history(), company, actor, today, model, workspace: Some(self.clone()) }
            .dated()
            .await
    }

    fn company(&self) -> &CompanyId {
        &self.member.company
    }

    fn store(&self) -> &Store {
        &self.service.store
    }
}

fn user_named(name: &str) -> Result<UserName, Error> {
    name.parse().map_err(|rule| Fault::Invalid.saying(format!("That cannot be used: {rule}.")))
}
