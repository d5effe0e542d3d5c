//! What a server does: it knows people, holds books, runs them when asked or due, and sends alerts.

mod admission;
mod advice;
mod alerts;
mod books;
mod delivery;
mod health;
mod invitations;
mod jobs;
mod people;
mod process;
mod questions;
mod reading;
mod schedule;
mod sessions;
mod upkeep;
mod uploads;
mod worker;

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use quick_cache::sync::Cache;
use tokio::sync::{Mutex, Notify, Semaphore};
use wco_ledger::{CompanyId, SourceFile};
use wco_orchestrator::{Environment, Error, Fault, History, ModelChoice, Secret, Treasury, clock, zone};
use wco_report::treasury::Imported;
use wco_report::{Invitation, Member, Reading, Role, UserName};
use wco_storage::Store;
use wco_treasury::Actor;

pub use health::ServiceHealth;
pub use invitations::Welcome;
pub use jobs::NewJob;
use process::{Outcome, Work};
pub use process::{WORK_COMMAND, take_order};
pub use schedule::{NewPreferences, Upcoming};
pub use sessions::Session;

/// Each takes 19 MB.
const PASSWORD_HASHES_AT_ONCE: usize = 4;
const CACHED_READINGS: usize = 48;

/// Takes one line for the operator.
pub type Log = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Limits {
    /// Of a company's files in use, together and, unzipped.
    pub upload_bytes: u64,
    /// Of one run, or one reading of files.
    pub memory_bytes: u64,
    /// A job whose server is silent for this long is taken over.
    pub lease: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { upload_bytes: 500_000_000, memory_bytes: 4_000_000_000, lease: Duration::from_secs(30) }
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
    hashing: Semaphore,
    flushing: Mutex<()>,
    queued: Notify,
    admission: admission::Admission,
    /// Of no company: each workspace narrows it to its own, and all share its cache and workers.
    history: History,
    /// By the stamp of the files that were read.
    readings: Cache<(CompanyId, String), Arc<Reading>>,
    collector: health::Seen,
    room: health::Seen,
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
        let store = environment.open_store().await?;
        Ok(Service(Arc::new(Shared {
            limits,
            environment: environment.clone(),
            history: History::new(store.clone(), environment.clone(), Vec::new()),
            store,
            model,
            log,
            hashing: Semaphore::new(PASSWORD_HASHES_AT_ONCE),
            flushing: Mutex::default(),
            queued: Notify::new(),
            admission: admission::Admission::new(),
            readings: Cache::new(CACHED_READINGS),
            collector: Default::default(),
            room: Default::default(),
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

    /// For a throwaway store. Gives the code of a link that signs in.
    pub async fn stage_demo(&self) -> Result<Secret, Error> {
        let (model, progress) = (self.model.clone(), self.notices());
        let stage =
            async move |environment| wco_orchestrator::stage_demo(&environment, model, progress).await;
        self.invite(&Invitation::Demo { company: self.history.workers.run(stage).await? }).await
    }

    /// Gives the number of rows.
    pub async fn copy_to(&self, url: &str) -> Result<usize, Error> {
        Ok(self.store.copy_to(url).await?)
    }

    /// One line, whatever users' text it holds.
    pub fn log(&self, message: &str) {
        let line: String = message.chars().map(|it| if it.is_control() { ' ' } else { it }).collect();
        (self.log)(&format!("{:.0} {line}", clock::now()));
    }
}

impl Workspace {
    /// It reaches this company's runs alone.
    pub fn history(&self) -> History {
        self.service.history.for_company(self.company())
    }

    pub async fn treasury(&self) -> Result<Treasury, Error> {
        let actor = Actor {
            name: self.member.user.to_string(),
            role: self.member.role,
            is_signed_in: !self.is_operator,
        };
        Treasury::open(self.history(), actor, zone(&self.preferences().await?), self.service.model.clone())
            .await
    }

    pub async fn import_bank_file(&self, file: &SourceFile) -> Result<Imported, Error> {
        match self.read_apart(Work::BankFile(file.name.clone()), file.bytes.clone()).await? {
            Outcome::BankFile(read) => self.treasury().await?.import(file, &read).await,
            _ => Err(Error::Internal("a bank file that gave nothing".to_owned())),
        }
    }

    /// For work that rereads books, and so runs on a worker. `work` gets the company's history and the member's name.
    pub async fn with_history<T, F>(
        &self,
        work: impl FnOnce(History, String) -> F + Send + 'static,
    ) -> Result<T, Error>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>>,
    {
        let member = self.member.clone();
        let work = move |environment| async move {
            work(History::of(environment, member.company).await?, member.user.to_string()).await
        };
        self.history().workers.run(work).await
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
