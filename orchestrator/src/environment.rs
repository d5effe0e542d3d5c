//! The settings that come from environment variables.

use std::env;
use std::path::{Path, PathBuf};

use wco_connectors::Key;
use wco_ledger::Provider;
use wco_llm::{ApiKey, Waits};
use wco_storage::Store;
use wco_telemetry::Collector;

use crate::{Error, Secret};

#[derive(Clone, Debug)]
pub struct Environment {
    /// The login name.
    pub user: Option<String>,
    /// None if it is not set and the user has no data folder.
    pub(crate) store: Option<String>,
    /// Where finished runs wait for a store that has gone away.
    pub(crate) spool: Option<PathBuf>,
    /// While this file is there, the treasury desk is stopped.
    pub(crate) stop_file: Option<PathBuf>,
    /// Who is at the terminal, for the treasury desk.
    pub(crate) token: Option<Secret>,
    pub mail: Option<Mail>,
    pub(crate) feeds: Feeds,
    pub(crate) gemini: Service,
    pub(crate) openai: Service,
    /// Told of each wait for a model, so that a server can give the processor to other work.
    pub(crate) waits: Waits,
    /// A wrong setting matters only to what uses the collector.
    collector: Result<Option<Collector>, String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Service {
    pub base_url: Option<String>,
    pub key: Option<ApiKey>,
}

#[derive(Clone, Debug)]
pub struct Mail {
    /// It may hold a password.
    pub url: Secret,
    pub from: Option<String>,
}

/// For accounting systems and rate services.
#[derive(Clone, Debug)]
pub(crate) struct Feeds {
    /// What connections are sealed with.
    pub key: Option<Key>,
    pub erp_secret: Option<wco_connectors::Secret>,
    pub fred_key: Option<wco_connectors::Secret>,
    pub fred_url: Option<String>,
    pub ecb_url: Option<String>,
}

impl Environment {
    /// An empty variable counts as not set.
    pub fn read() -> Environment {
        let get = |name: &str| env::var(name).ok().filter(|value| !value.trim().is_empty());
        let service = |url, key| Service { base_url: get(url), key: get(key).map(ApiKey::new) };
        let own = |name: &str| Some(dirs::data_dir()?.join("wco").join(name));
        Environment {
            user: get("USER").or(get("USERNAME")),
            store: get("WCO_DB").or_else(|| Some(own("wco.db")?.to_str()?.to_owned())),
            spool: get("WCO_SPOOL").map(PathBuf::from).or(own("spool")),
            stop_file: get("WCO_STOP_FILE").map(PathBuf::from).or(own("stop")),
            feeds: Feeds {
                key: get("WCO_SECRET_KEY")
                    .map(|it| Key::Given(it.into()))
                    .or(own("secret.key").map(Key::File)),
                erp_secret: get("WCO_ERP_SECRET").map(Into::into),
                fred_key: get("FRED_API_KEY").map(Into::into),
                fred_url: get("WCO_FRED_URL"),
                ecb_url: get("WCO_ECB_URL"),
            },
            token: get("WCO_TOKEN").map(|token| token.trim().to_owned().into()),
            mail: get("WCO_SMTP_URL").map(|url| Mail { url: url.into(), from: get("WCO_SMTP_FROM") }),
            gemini: service("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"),
            openai: service("OPENAI_BASE_URL", "OPENAI_API_KEY"),
            waits: Waits::default(),
            collector: Collector::from_variables(get).map_err(|error| error.to_string()),
        }
    }

    /// The same, with its store in this file.
    pub fn with_store(&self, file: &Path) -> Environment {
        Environment { store: file.to_str().map(str::to_owned), ..self.clone() }
    }

    pub fn telling(&self, waits: Waits) -> Environment {
        Environment { waits, ..self.clone() }
    }

    /// What another process needs, beside the variables that it inherits, to read the same environment.
    pub fn variables(&self) -> Option<(&str, &str)> {
        Some(("WCO_DB", self.store.as_deref()?))
    }

    /// Opening a file that is not there would make an empty store.
    pub fn require_store(&self) -> Result<(), Error> {
        match self.store.as_deref().is_some_and(|it| it.contains("://") || Path::new(it).exists()) {
            true => Ok(()),
            false => Err(crate::Fault::Missing.saying("There is no store to copy. Check WCO_DB.")),
        }
    }

    pub async fn back_up(&self, to: &Path) -> Result<(), Error> {
        Ok(Store::back_up(self.store.as_deref().ok_or(Error::NoDataFolder)?, to).await?)
    }

    pub async fn open_store(&self) -> Result<Store, Error> {
        Ok(Store::open(self.store.as_deref().ok_or(Error::NoDataFolder)?).await?)
    }

    pub(crate) fn collector(&self) -> Result<Option<&Collector>, Error> {
        self.collector.as_ref().map(Option::as_ref).map_err(|why| Error::CollectorSetup(why.clone()))
    }

    pub(crate) fn service(&self, provider: Provider) -> &Service {
        if provider == Provider::OpenAi { &self.openai } else { &self.gemini }
    }
}
