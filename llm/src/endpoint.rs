//! Where a provider is and how to be let in, checked before anything is sent.

use std::fmt;
use std::time::Duration;

use reqwest::Url;
use reqwest::header::HeaderValue;

#[derive(Clone, Debug)]
pub struct Endpoint {
    /// `None` means the provider's own service.
    pub base_url: Option<String>,
    pub key: Option<ApiKey>,
    /// For one attempt, from connecting to the last byte.
    pub timeout: Duration,
    /// The most for one reply, thinking included.
    pub reply_tokens: Option<u32>,
}

impl Endpoint {
    /// The base URL, with no closing slash on a path.
    pub(crate) fn base(&self, default: &'static str) -> Result<Url, SetupError> {
        let mut url = Url::parse(self.base_url.as_deref().unwrap_or(default))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or(SetupError::NotAUrl { example: default })?;
        // The URL is printed and stored, so it may have no place for a secret.
        if !url.username().is_empty() || url.password().is_some() || url.query().or(url.fragment()).is_some()
        {
            return Err(SetupError::UrlExtras);
        }
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(&path);
        Ok(url)
    }
}

#[derive(Clone)]
pub struct ApiKey(String);

impl ApiKey {
    /// Drops the space or line end that often comes with a pasted key.
    pub fn new(key: String) -> ApiKey {
        ApiKey(key.trim().to_owned())
    }

    pub(crate) fn header(&self, prefix: &str) -> Result<HeaderValue, SetupError> {
        if self.0.is_empty() || !self.0.chars().all(|c| c.is_ascii_graphic()) {
            return Err(SetupError::Key);
        }
        let mut value = HeaderValue::try_from(format!("{prefix}{}", self.0)).map_err(|_| SetupError::Key)?;
        value.set_sensitive(true);
        Ok(value)
    }

    pub(crate) fn redact(&self, text: &str) -> String {
        text.replace(&self.0, "[key]")
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ApiKey([key])")
    }
}

/// No message repeats the URL or the key, since a mistyped one may still hold a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("The model's base URL is not a web address. Write it in full, like {example}")]
    NotAUrl { example: &'static str },
    #[error(
        "The model's base URL holds a user name, a password, a `?` or a `#`. Remove it, and give any key as the API key."
    )]
    UrlExtras,
    #[error("The model's base URL ends in {suffix}, which is added for you. Remove it.")]
    UrlSuffix { suffix: &'static str },
    #[error(
        "The API key is empty, or holds a space or a character that no key has. Copy it again from the provider."
    )]
    Key,
    #[error("{id:?} is not a model id. Write it as the provider lists it, like {example}")]
    ModelId { id: String, example: &'static str },
}
