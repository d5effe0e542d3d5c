//! All that is needed to read one company from one system. It is stored only sealed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::{Application, Error};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Xero,
    QuickBooks,
    ErpNext,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret(pub(crate) String);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Connection {
    pub system: System,
    pub(crate) url: Url,
    /// Xero's tenant, QuickBooks' realm or ERPNext's company.
    pub(crate) company: String,
    /// None where the secret is a key that does not change.
    pub(crate) application: Option<Application>,
    /// The newest refresh token, or that key.
    pub(crate) secret: Secret,
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            System::Xero => "Xero",
            System::QuickBooks => "QuickBooks",
            System::ErpNext => "ERPNext",
        }
    }
}

impl FromStr for System {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<System, Self::Err> {
        let mut all = [System::Xero, System::QuickBooks, System::ErpNext].into_iter();
        all.find(|it| it.name().eq_ignore_ascii_case(text)).ok_or("use xero, quickbooks or erpnext")
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Secret {
        Secret(text.trim().to_owned())
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}

impl Connection {
    pub fn is_to_same_company(&self, other: &Connection) -> bool {
        (self.system, &self.company) == (other.system, &other.company)
    }

    /// `key` is `api_key:api_secret`. With no company, the site must have one.
    pub fn to_erpnext(
        url: Option<Url>,
        company: Option<String>,
        key: Option<Secret>,
    ) -> Result<Connection, Error> {
        let (Some(url), Some(secret)) = (url, key.filter(|it| it.0.contains(':'))) else {
            return Err(Error::Setup("Give the site with `--url`, and set WCO_ERP_SECRET to a user's API key and secret, as KEY:SECRET.".to_owned()));
        };
        Ok(Connection {
            system: System::ErpNext,
            url: private(url)?,
            company: company.unwrap_or_default(),
            application: None,
            secret,
        })
    }
}

/// One to which a secret may be sent.
pub(crate) fn private(url: Url) -> Result<Url, Error> {
    let is_local = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    match url.scheme() == "https" || (url.scheme() == "http" && is_local) {
        true => Ok(url),
        false => Err(Error::Setup(
            "A service's address must start with https://, since a secret is sent to it.".to_owned(),
        )),
    }
}
