//! Keeping a folder of books up to date from an accounting system and from the rate services.

use std::path::{Path, PathBuf};

use serde::Serialize;
use tokio::task::block_in_place;
use wco_connectors::{Application, Connection, Consent, Organisation, System, Url, Vault, rates};
use wco_ingest::upload::BasicSettings;
use wco_ingest::{Rows, Update};
use wco_ledger::{Date, Table};

use crate::{Environment, Error, Fault, clock};

pub struct ConnectRequest {
    pub system: System,
    pub folder: PathBuf,
    pub client_id: Option<String>,
    pub redirect: String,
    /// As the system names it.
    pub company: Option<String>,
    pub url: Option<Url>,
    pub token_url: Option<Url>,
}

#[derive(Serialize)]
pub struct Fetched {
    pub source: &'static str,
    pub table: Table,
    pub date: Date,
    pub rows: usize,
}

#[derive(Serialize)]
pub struct Synced {
    pub fetched: Vec<Fetched>,
    pub notes: Vec<String>,
}

fn fetched(source: &'static str, date: Date, rows: &Rows) -> Fetched {
    Fetched { source, table: rows.table, date, rows: rows.rows.len() }
}

/// The folder stays as it is read for as long as the vault is held.
fn locked(environment: &Environment, folder: &Path) -> Result<(Vault, Update), Error> {
    let key = environment.feeds.key.clone().ok_or_else(|| {
        Fault::Unavailable.saying("There is no data folder for this user. Set WCO_SECRET_KEY.")
    })?;
    block_in_place(|| Ok((Vault::lock(folder, key)?, Update::of(folder)?)))
}

/// With the name and currency, if the folder has no settings yet.
fn settings(books: &Update, Organisation { name, currency }: &Organisation) -> Result<BasicSettings, Error> {
    match books.currency() {
        None => Ok(BasicSettings { name: Some(name.clone()), currency: Some(*currency), ..BasicSettings::default() }),
        Some(own) if own == *currency => Ok(BasicSettings::default()),
        Some(own) => Err(Fault::Conflict.saying(format!("company.toml is in {own}, and {name} keeps its books in {currency}. Change `currency`, or choose another folder."))),
    }
}

/// `consent` shows a person a link, and gives the address at which their browser ended. Gives the company's name.
pub async fn connect(
    environment: &Environment,
    request: ConnectRequest,
    consent: impl FnOnce(&Url) -> String,
) -> Result<String, Error> {
    let ConnectRequest { system, folder, client_id, redirect, company, url, token_url } = request;
    std::fs::create_dir_all(&folder).map_err(|source| Error::Write { path: folder.clone(), source })?;
    let ((vault, books), secret) = (locked(environment, &folder)?, environment.feeds.erp_secret.clone());
    if books.has_documents() && !Vault::is_in(&folder) {
        return Err(Fault::Conflict.saying(format!(
            "{} has invoices of its own, which a sync would replace. Move receivables.csv, payables.csv and payments.csv away, or choose a new folder.",
            folder.display()
        )));
    }
    let connection = match (system, client_id) {
        (System::ErpNext, _) => Connection::to_erpnext(url, company, secret)?,
        (_, None) => {
            return Err(Fault::Invalid.saying(format!(
                "Register an app with {}, and give its id with `--client-id`.",
                system.name()
            )));
        }
        (_, Some(client_id)) => {
            let asked = Consent::ask(
                system,
                Application { client_id, client_secret: secret, token_url },
                &redirect,
                url,
            )?;
            let landed = block_in_place(|| consent(&asked.link));
            asked.given(&landed, company.as_deref()).await?
        }
    };
    let (organisation, connection) = wco_connectors::organisation(connection).await?;
    if books.has_documents() && vault.open().is_ok_and(|old| !old.is_to_same_company(&connection)) {
        return Err(Fault::Conflict.saying(format!(
            "{} holds another company's books. Choose a new folder for {}.",
            folder.display(),
            organisation.name
        )));
    }
    books.publish(&[], Some(&settings(&books, &organisation)?))?;
    vault.keep(&connection)?;
    Ok(organisation.name)
}

/// The books then stand at `today`, by default the machine's.
pub async fn sync(environment: &Environment, folder: &Path, today: Option<Date>) -> Result<Synced, Error> {
    let ((vault, _), today) = (locked(environment, folder)?, today.unwrap_or_else(clock::today));
    let (system, snapshot) = wco_connectors::pull(&vault, today).await?;
    // Read again, since a person may have saved a file in the meantime.
    let books = Update::of(folder)?;
    if snapshot.is_empty() && books.has_documents() {
        return Err(Fault::Upstream.saying(format!(
            "{} shows no invoice or bill at all, though the books have some. Check what its user may read. The books are as they were.",
            system.name()
        )));
    }
    let changes = BasicSettings { as_of: Some(today), ..settings(&books, &snapshot.organisation)? };
    let (notes, delivery) = (snapshot.notes(), snapshot.delivery());
    let notes = [notes, block_in_place(|| books.deliver(&delivery, &changes))?].concat();
    Ok(Synced {
        fetched: delivery.tables.iter().map(|rows| fetched(system.name(), today, rows)).collect(),
        notes,
    })
}

/// For `as_of`, else the books' own date, else today.
pub async fn fetch_rates(
    environment: &Environment,
    folder: &Path,
    as_of: Option<Date>,
) -> Result<Synced, Error> {
    let ((_vault, books), feeds, today) = (locked(environment, folder)?, &environment.feeds, clock::today());
    let home = books.currency().ok_or_else(|| {
        Fault::Missing.saying(format!("{} has no company.toml. `wco init` writes one.", folder.display()))
    })?;
    let address = |name: &str, given: &Option<String>, usual: &str| {
        given
            .as_deref()
            .unwrap_or(usual)
            .parse::<Url>()
            .map_err(|_| Fault::Invalid.saying(format!("{name} is not a URL.")))
    };
    let (day, mut found) = (as_of.or(books.as_of()).unwrap_or(today), Vec::new());
    if let Some(series) = books.series() {
        let key = feeds.fred_key.as_ref().ok_or_else(|| {
            Fault::Unavailable
                .saying(format!("{series} comes from FRED. Set FRED_API_KEY to your key, which is free."))
        })?;
        found.push((
            "FRED",
            rates::interest(&address("WCO_FRED_URL", &feeds.fred_url, rates::FRED)?, key, series, day)
                .await?,
        ));
    }
    let exchange =
        rates::exchange(&address("WCO_ECB_URL", &feeds.ecb_url, rates::ECB)?, home, day, today).await?;
    let notes =
        Vec::from_iter(exchange.is_none().then(|| {
            format!("The ECB does not list {home}. Enter any exchange rates in rates.csv yourself.")
        }));
    found.extend(exchange.map(|it| ("ECB", it)));
    let fetched = found.iter().map(|(source, (date, rows))| fetched(source, *date, rows)).collect();
    let tables: Vec<_> = found.into_iter().map(|(_, (_, rows))| rows).collect();
    Update::of(folder)?.publish(&tables, None)?;
    Ok(Synced { fetched, notes })
}
