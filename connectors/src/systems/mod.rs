//! Reading a system whole. A session can only `GET`.

mod erpnext;
mod quickbooks;
mod xero;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use async_trait::async_trait;
use reqwest::StatusCode;
use serde::de::DeserializeOwned;
use wco_ledger::{Currency, Date, Month, words};

use crate::cashbook::Cashbook;
use crate::http::{Http, address};
use crate::oauth::OAuth;
use crate::profit::Profit;
use crate::snapshot::{Account, Document, Ledgers, Settlement};
use crate::{Connection, Error, Organisation, Snapshot, System, Vault};

/// Of the profit and loss, each of which is a call.
const MONTHS: i32 = 24;
/// Of bank transactions: enough to show a yearly payment.
const BANK_DAYS: i32 = 400;
/// The most that Xero and QuickBooks give at once.
const PAGE: usize = 1000;
/// Of one list, which is past what the books can hold.
const MOST_PAGES: usize = 5000;

/// An accounting system. One value serves one sync, and may keep what the ledgers showed for the reports that follow.
#[async_trait]
pub(crate) trait Accounting: Send {
    /// None for one that is reached by a key.
    fn oauth(&self) -> Option<&'static dyn OAuth>;

    /// The header that names the company, if the address does not.
    fn company_header(&self) -> Option<&'static str> {
        None
    }

    async fn organisation(&mut self, session: &mut Session<'_>) -> Result<Organisation, Error>;

    async fn ledgers(
        &mut self,
        session: &mut Session<'_>,
        home: Currency,
        today: Date,
    ) -> Result<Ledgers, Error>;

    async fn profit(&mut self, session: &mut Session<'_>, month: Month) -> Result<Profit, Error>;

    /// By their accounts' ids. An account that the system cannot give in its own currency has none.
    async fn cashbooks(
        &mut self,
        session: &mut Session<'_>,
        accounts: &[Account],
        days: RangeInclusive<Date>,
    ) -> Result<HashMap<String, Cashbook>, Error>;
}

pub(crate) fn of(system: System) -> Box<dyn Accounting> {
    match system {
        System::Xero => Box::<xero::Xero>::default(),
        System::QuickBooks => Box::<quickbooks::QuickBooks>::default(),
        System::ErpNext => Box::<erpnext::ErpNext>::default(),
    }
}

pub(crate) struct Session<'a> {
    /// What the system would not give, though the sync went on.
    notes: Vec<String>,
    http: Http,
    /// None until the connection has been accepted.
    vault: Option<&'a Vault>,
    connection: Connection,
    /// The `Authorization` header, once there is one.
    proof: Option<String>,
}

/// Tests a new connection, and gives it back with its newest token.
pub async fn organisation(connection: Connection) -> Result<(Organisation, Connection), Error> {
    let mut session = Session::new(connection, None)?;
    Ok((of(session.connection.system).organisation(&mut session).await?, session.connection))
}

/// Every document each time, since none of the systems reliably tells what has changed or gone.
pub async fn pull(vault: &Vault, today: Date) -> Result<(System, Snapshot), Error> {
    let mut session = Session::new(vault.open()?, Some(vault))?;
    let mut system = of(session.connection.system);
    let organisation = system.organisation(&mut session).await?;
    let mut ledgers = system.ledgers(&mut session, organisation.currency, today).await?;
    let months = months(&mut *system, &mut session, today).await;
    let months = session.unless_refused("The profit and loss was not brought up to date", months)?;
    let cashbooks = system.cashbooks(&mut session, &ledgers.accounts, today - BANK_DAYS..=today).await;
    let mut cashbooks = session.unless_refused("The bank transactions are left out", cashbooks)?;
    ledgers.accounts.iter_mut().for_each(|it| it.cashbook = cashbooks.remove(&it.id));
    Ok((
        session.connection.system,
        Snapshot { organisation, today, ledgers, months, refusals: session.notes },
    ))
}

/// Those that have ended, from the first with any trade.
async fn months(
    system: &mut dyn Accounting,
    session: &mut Session<'_>,
    today: Date,
) -> Result<Vec<(Month, Profit)>, Error> {
    let mut months = Vec::new();
    for back in -MONTHS..0 {
        let month = today.month() + back;
        let profit = system.profit(session, month).await?;
        if !months.is_empty() || !profit.lines.is_empty() {
            months.push((month, profit));
        }
    }
    Ok(months)
}

/// Gives each document those settlements that name its id. One of a credit takes the credit's sign.
fn settle(documents: &mut [Document], settlements: impl IntoIterator<Item = (String, Settlement)>) {
    let places: HashMap<_, _> = documents.iter().enumerate().map(|(at, it)| (it.id.clone(), at)).collect();
    for (at, it) in settlements.into_iter().filter_map(|(id, it)| Some((*places.get(&id)?, it))) {
        let amount = if documents[at].amount.is_sign_negative() { -it.amount } else { it.amount };
        documents[at].settlements.push(Settlement { amount, ..it });
    }
}

/// The one that is named, or the only one.
fn choose<T>(mut all: Vec<T>, wanted: Option<&str>, name: impl Fn(&T) -> &str) -> Result<T, Error> {
    let names =
        words::list(&all.iter().map(|it| format!("`{}`", name(it).escape_debug())).collect::<Vec<_>>());
    all.retain(|it| wanted.is_none_or(|wanted| name(it).eq_ignore_ascii_case(wanted.trim())));
    match (all.pop(), all.is_empty()) {
        (Some(one), true) => Ok(one),
        _ if names.is_empty() => {
            Err(Error::Setup("This user can read no company. Give them access to one.".to_owned()))
        }
        _ => Err(Error::Setup(format!("This user can read {names}. Name one with `--company`."))),
    }
}

impl<'a> Session<'a> {
    fn new(connection: Connection, vault: Option<&'a Vault>) -> Result<Session<'a>, Error> {
        let mut http = Http::new(connection.system.name())?;
        http.secrets.extend(connection.secret.0.split(':').map(str::to_owned));
        let proof = connection.application.is_none().then(|| format!("token {}", connection.secret.0));
        Ok(Session { notes: Vec::new(), http, vault, connection, proof })
    }

    /// For what the ledgers can do without. `loss` starts the note.
    fn unless_refused<T: Default>(&mut self, loss: &str, read: Result<T, Error>) -> Result<T, Error> {
        match read {
            Err(Error::Service { service, why }) => {
                self.notes.push(format!("{loss}: {service} {why}."));
                Ok(T::default())
            }
            read => read,
        }
    }

    /// The old refresh token dies, so the new one is on disk before anything else is done.
    async fn renew(&mut self) -> Result<(), Error> {
        let Connection { system, application: Some(application), secret, .. } = &self.connection else {
            return Ok(());
        };
        let grant = [("grant_type", "refresh_token"), ("refresh_token", &secret.0)];
        let tokens = application.tokens(*system, &mut self.http, &grant).await?;
        self.connection.secret = tokens.refresh_token;
        self.vault.iter().try_for_each(|it| it.keep(&self.connection))?;
        self.proof = Some(format!("Bearer {}", tokens.access_token.0));
        Ok(())
    }

    async fn get<T: DeserializeOwned>(
        &mut self,
        what: &str,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<T, Error> {
        let (url, mut is_fresh) =
            (address(&self.connection.url, path, query), self.connection.application.is_none());
        loop {
            let Some(proof) = &self.proof else {
                is_fresh = self.renew().await.map(|()| true)?;
                continue;
            };
            let header = of(self.connection.system).company_header();
            let request = |client: &reqwest::Client| {
                let request = client
                    .get(url.clone())
                    .header("accept", "application/json")
                    .header("authorization", proof);
                header
                    .into_iter()
                    .fold(request, |request, name| request.header(name, &self.connection.company))
            };
            match self.http.send(what, request).await? {
                reply if reply.status == StatusCode::UNAUTHORIZED && !is_fresh => self.proof = None,
                reply => return self.http.read(what, &reply),
            }
        }
    }

    /// Pages by position slip if a record is added or removed between two of them.
    fn slipped(&self, what: &str) -> Error {
        self.http.fault(format!("changed its {what} while they were being read; sync again")).passing()
    }

    fn endless(&self, what: &str) -> Error {
        self.http.fault(format!("has more {what} than the books can hold"))
    }
}
