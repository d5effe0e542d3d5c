//! Reading a system whole. A session can only `GET`.

mod erpnext;
pub(crate) mod quickbooks;
pub(crate) mod xero;

use std::collections::HashMap;

use reqwest::StatusCode;
use serde::de::DeserializeOwned;
use wco_ledger::{Date, Month, words};

use crate::http::{Http, address};
use crate::snapshot::{Document, Settlement};
use crate::{Connection, Error, Organisation, Snapshot, System, Vault};

/// Of revenue and cost, each of which is a call.
const MONTHS: i32 = 24;
/// The most that Xero and QuickBooks give at once.
const PAGE: usize = 1000;
/// Of one list, which is past what the books can hold.
const MOST_PAGES: usize = 5000;

struct Session<'a> {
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
    Ok((session.organisation().await?, session.connection))
}

/// Every document each time, since none of the systems reliably tells what has changed or gone.
pub async fn pull(vault: &Vault, today: Date) -> Result<(System, Snapshot), Error> {
    let mut session = Session::new(vault.open()?, Some(vault))?;
    let (system, organisation) = (session.connection.system, session.organisation().await?);
    let snapshot = match system {
        System::Xero => xero::pull(&mut session, organisation, today).await,
        System::QuickBooks => quickbooks::pull(&mut session, organisation, today).await,
        System::ErpNext => erpnext::pull(&mut session, organisation, today).await,
    };
    Ok((system, snapshot?))
}

/// Those that have ended, each with its first and last day as text.
fn months(today: Date) -> impl Iterator<Item = (Month, [String; 2])> {
    (-MONTHS..0)
        .map(move |back| today.month() + back)
        .map(|it| (it, [it.first_day(), it.last_day()].map(|day| day.to_string())))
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
        Ok(Session { http, vault, connection, proof })
    }

    async fn organisation(&mut self) -> Result<Organisation, Error> {
        match self.connection.system {
            System::Xero => xero::organisation(self).await,
            System::QuickBooks => quickbooks::organisation(self).await,
            System::ErpNext => erpnext::organisation(self).await,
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
            let tenant = (self.connection.system == System::Xero).then_some(&self.connection.company);
            let request = |client: &reqwest::Client| {
                let request = client
                    .get(url.clone())
                    .header("accept", "application/json")
                    .header("authorization", proof);
                tenant.into_iter().fold(request, |request, tenant| request.header("xero-tenant-id", tenant))
            };
            match self.http.send(what, request).await? {
                reply if reply.status == StatusCode::UNAUTHORIZED && !is_fresh => self.proof = None,
                reply => return self.http.read(what, &reply),
            }
        }
    }

    /// Pages by position slip if a record is added or removed between two of them.
    fn slipped(&self, what: &str) -> Error {
        self.http.fault(format!("changed its {what} while they were being read; sync again"))
    }

    fn endless(&self, what: &str) -> Error {
        self.http.fault(format!("has more {what} than the books can hold"))
    }
}
