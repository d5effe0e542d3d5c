//! The settings that come from environment variables.

use std::env;

use wco_ledger::Provider;
use wco_llm::ApiKey;
use wco_storage::Store;

use crate::Error;

#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// None if it is not set and the user has no data folder.
    pub(crate) store: Option<String>,
    pub(crate) gemini: Service,
    pub(crate) openai: Service,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Service {
    pub base_url: Option<String>,
    pub key: Option<ApiKey>,
}

impl Environment {
    /// An empty variable counts as not set.
    pub fn read() -> Environment {
        let get = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
        let service = |url, key| Service { base_url: get(url), key: get(key).map(ApiKey::new) };
        let in_data_folder = || Some(dirs::data_dir()?.join("wco").join("wco.db").to_str()?.to_owned());
        Environment {
            store: get("WCO_DB").or_else(in_data_folder),
            gemini: service("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"),
            openai: service("OPENAI_BASE_URL", "OPENAI_API_KEY"),
        }
    }

    pub(crate) async fn open_store(&self) -> Result<Store, Error> {
        Ok(Store::open(self.store.as_deref().ok_or(Error::NoDataFolder)?).await?)
    }

    pub(crate) fn service(&self, provider: Provider) -> &Service {
        if provider == Provider::OpenAi { &self.openai } else { &self.gemini }
    }
}
