//! The treasury desk's use cases. Each change is one transaction, which the store keeps whole or not at all.

mod planning;

use std::path::Path;
use std::sync::Arc;

use jiff::tz::TimeZone;
use tokio::task::block_in_place;
use wco_ledger::{BankFile, Books, CompanyId, Date, SourceFile};
use wco_report::treasury::{
    AuditEntry, DeskState, Imported, Instruction, NewTransfer, Stop, Transfer, TransferId, Verified,
};
use wco_report::{Role, RunId};
use wco_storage::Store;
use wco_treasury::{Actor, Cash, Desk, Policy, Transaction};

pub use planning::{PlanRequest, plan_books};

use crate::{Environment, Error, Fault, History, ModelChoice, clock};

/// One company's desk, as one person uses it.
pub struct Treasury {
    pub(crate) history: History,
    pub(crate) company: CompanyId,
    pub(crate) actor: Actor,
    pub(crate) today: Date,
    pub(crate) zone: TimeZone,
    pub(crate) model: ModelChoice,
}

type Decided<T> = Result<T, wco_treasury::Error>;

impl Treasury {
    /// As the holder of `WCO_TOKEN`, and else as `name` with an operator's rights, who cannot approve.
    pub async fn at_terminal(
        environment: &Environment,
        company: Option<&str>,
        name: String,
        model: ModelChoice,
    ) -> Result<Treasury, Error> {
        let history = History::open(environment, company).await?;
        let (company, actor) = match &environment.token {
            None => (history.only_company()?.clone(), Actor { name, role: Role::Admin, is_signed_in: false }),
            Some(token) => {
                let member = history.store.holder(&token.hash(), false, clock::now()).await?;
                let member = member.filter(|it| history.companies.contains(&it.company)).ok_or_else(|| {
                    Fault::Unproven.saying("WCO_TOKEN is not a token that is in force for this company. Make one with `wco token create`.")
                })?;
                (
                    member.company,
                    Actor { name: member.user.to_string(), role: member.role, is_signed_in: true },
                )
            }
        };
        Treasury { history, company, actor, today: clock::today(), zone: TimeZone::system(), model }
            .dated()
            .await
    }

    /// `history` is of one company.
    pub async fn open(
        history: History,
        actor: Actor,
        zone: TimeZone,
        model: ModelChoice,
    ) -> Result<Treasury, Error> {
        let company = history.only_company()?.clone();
        let today = Date::from_civil(clock::now().to_zoned_datetime(zone.clone()).date());
        Treasury { history, company, actor, today, zone, model }.dated().await
    }

    /// The demo's day is always that of its books.
    pub(crate) async fn dated(self) -> Result<Treasury, Error> {
        let demo = self.store().runs(&self.company, 1).await?.pop().filter(|run| run.demo);
        Ok(Treasury { today: demo.map_or(self.today, |run| run.as_of), ..self })
    }

    pub fn company(&self) -> &CompanyId {
        &self.company
    }

    pub async fn state(&self) -> Result<DeskState, Error> {
        self.look(|it| Ok(it.state())).await
    }

    pub async fn transfer(&self, id: &TransferId) -> Result<Transfer, Error> {
        self.look(|it| it.desk().transfer(id).cloned()).await
    }

    /// The newest first.
    pub async fn log(&self) -> Result<Vec<AuditEntry>, Error> {
        Ok(self.desk().await?.log().iter().rev().cloned().map(AuditEntry::without_files).collect())
    }

    pub async fn verify(&self) -> Result<Verified, Error> {
        Ok(self.store().verify_log(&self.company, None).await??)
    }

    pub async fn adopt(&self, text: &str) -> Result<u32, Error> {
        let policy = Policy::parse(text)?;
        let latest = self.store().runs(&self.company, 1).await?.pop();
        latest.map_or(Ok(()), |run| policy.check_currency(run.currency))?;
        self.decide(|it| it.adopt(&policy).map(|()| policy.version)).await
    }

    pub async fn add_document(&self, file: &SourceFile) -> Result<(), Error> {
        let text = wco_ingest::decode(file)
            .map_err(|_| Fault::Invalid.saying("A document must be text. Save it as .txt first."))?;
        self.decide(|it| it.add_document(&file.name, &text)).await
    }

    pub async fn remove_document(&self, name: &str) -> Result<(), Error> {
        self.decide(|it| it.remove_document(name)).await
    }

    pub async fn set_switch(&self, reason: &str) -> Result<(), Error> {
        self.decide(|it| it.set_switch(reason)).await
    }

    pub async fn clear_switch(&self, reason: &str) -> Result<(), Error> {
        self.decide(|it| it.clear_switch(reason)).await
    }

    pub async fn propose(&self, new: &NewTransfer) -> Result<Transfer, Error> {
        let cash = self.cash().await?;
        self.decide(|it| it.propose(&cash, new)).await
    }

    /// With no step named, those that are to be sent first.
    pub async fn propose_steps(&self, days: usize, steps: &[TransferId]) -> Result<Vec<Transfer>, Error> {
        let cash = self.cash().await?;
        self.decide(|it| it.propose_steps(&cash, days, steps)).await
    }

    pub async fn approve(&self, id: &TransferId) -> Result<Transfer, Error> {
        self.decide(|it| it.approve(id)).await
    }

    pub async fn decline(&self, id: &TransferId, reason: &str) -> Result<Transfer, Error> {
        self.decide(|it| it.decline(id, reason)).await
    }

    pub async fn cancel(&self, id: &TransferId, reason: &str) -> Result<Transfer, Error> {
        self.decide(|it| it.cancel(id, reason)).await
    }

    pub async fn issue(&self, id: &TransferId) -> Result<Instruction, Error> {
        self.transfer(id).await?;
        let cash = self.cash().await?;
        self.decide(|it| it.issue(&cash, id)).await
    }

    pub async fn instruction(&self, id: &TransferId) -> Result<Instruction, Error> {
        Ok(self.begin(&mut self.desk().await?)?.instruction(id)?)
    }

    pub fn read(file: &SourceFile) -> Result<BankFile, Error> {
        let unusable = |error: wco_ingest::Error| {
            Fault::Invalid.saying(error.to_string().replace("The books", "The file"))
        };
        block_in_place(|| wco_ingest::bank_file(file)).map_err(unusable)
    }

    pub async fn import(&self, file: &SourceFile, read: &BankFile) -> Result<Imported, Error> {
        self.decide(|it| it.import(&file.name, &file.bytes, read)).await
    }

    pub async fn confirm(&self, id: &TransferId, entry: &str) -> Result<Transfer, Error> {
        self.decide(|it| it.confirm(id, entry)).await
    }

    pub async fn post(&self, id: &TransferId, reference: &str) -> Result<Transfer, Error> {
        self.decide(|it| it.post(id, reference)).await
    }

    pub(crate) fn store(&self) -> &Store {
        &self.history.store
    }

    pub(crate) async fn desk(&self) -> Result<Desk, Error> {
        Ok(self.store().desk(&self.company).await??)
    }

    pub(crate) fn begin<'a>(&'a self, desk: &'a mut Desk) -> Decided<Transaction<'a>> {
        let begun =
            desk.begin(&self.actor, clock::now(), self.today, outside_stop(&self.history.environment));
        Ok(begun?.in_zone(self.zone.clone()))
    }

    pub(crate) async fn decide<T>(
        &self,
        work: impl Fn(&mut Transaction<'_>) -> Decided<T>,
    ) -> Result<T, Error> {
        let approvers = self.approvers().await?;
        let decide = |desk: &mut Desk| {
            let mut transaction = self.begin(desk)?;
            transaction.keep_approvals_of(&approvers)?;
            work(&mut transaction)
        };
        Ok(self.store().at_desk(&self.company, decide).await??)
    }

    /// As the next decision would find it. Nothing is stored.
    async fn look<T>(&self, read: impl FnOnce(&Transaction<'_>) -> Decided<T>) -> Result<T, Error> {
        let (mut desk, approvers) = (self.desk().await?, self.approvers().await?);
        let mut transaction = self.begin(&mut desk)?;
        transaction.keep_approvals_of(&approvers)?;
        Ok(read(&transaction)?)
    }

    async fn approvers(&self) -> Result<Vec<String>, Error> {
        let members = self.store().members(&self.company).await?;
        Ok(members.iter().filter(|it| it.role >= Role::Approver).map(|it| it.user.to_string()).collect())
    }

    /// Of the latest run.
    async fn cash(&self) -> Result<Arc<Cash>, Error> {
        self.history.latest_run(&self.company).await?.cash().await
    }
}

impl History {
    /// Of each company that has one. `kept` is an earlier head, and so needs one company.
    pub async fn verify_logs(&self, kept: Option<&str>) -> Result<Vec<Verified>, Error> {
        kept.map(|_| self.only_company()).transpose()?;
        let mut logs = Vec::new();
        for company in &self.companies {
            let named = |error| Fault::Conflict.saying(format!("{company}: {error}"));
            logs.push(self.store.verify_log(company, kept).await?.map_err(named)?);
        }
        Ok(logs.into_iter().filter(|it| it.entries > 0).collect())
    }
}

/// A file that cannot be looked for counts as there.
fn outside_stop(environment: &Environment) -> Option<Stop> {
    let file = environment.stop_file.as_ref().filter(|it| it.try_exists().unwrap_or(true))?;
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    Some(Stop {
        by: "a stop file".to_owned(),
        at: clock::now(),
        reason: format!("Remove `{name}`, at WCO_STOP_FILE, to clear it."),
    })
}

/// The statements among a run's books are receipts too.
pub(crate) async fn observe(store: &Store, books: &Books, run: RunId) -> Result<(), Error> {
    if books.statements.is_empty() {
        return Ok(());
    }
    let actor = Actor { name: format!("run {}", run.short()), role: Role::Viewer, is_signed_in: false };
    let observe = |desk: &mut Desk| {
        desk.begin(&actor, clock::now(), books.as_of.min(clock::today()), None)?
            .observe("the books", &books.statements)
    };
    Ok(store.at_desk(&books.settings.id, observe).await??)
}

pub fn read_file(path: &Path) -> Result<SourceFile, Error> {
    Ok(wco_ingest::load_file(path)?)
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    wco_ingest::decode(&read_file(path)?).map(Into::into).map_err(|why| Fault::Invalid.saying(why))
}
