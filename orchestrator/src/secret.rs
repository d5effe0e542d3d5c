//! Text that proves something, and so is never printed by accident.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use wco_storage::SecretHash;

use crate::Error;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    /// 256 bits from the system. The prefix lets scanners find one that has leaked.
    pub fn random() -> Result<Secret, Error> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| Error::Internal(format!("random numbers ({error})")))?;
        Ok(Secret(format!("wco_{}", bytes.map(|byte| format!("{byte:02x}")).concat())))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub fn hash(&self) -> SecretHash {
        SecretHash::of(&self.0)
    }

    /// What a page of this session sends with each change. Another site can neither read it nor work it out.
    pub fn csrf_token(&self) -> String {
        SecretHash::of(&format!("csrf {}", self.0)).as_str().to_owned()
    }

    /// Hashes are compared, so the time taken gives nothing away.
    pub fn has_csrf_token(&self, token: &str) -> bool {
        SecretHash::of(token) == SecretHash::of(&self.csrf_token())
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Secret {
        Secret(text)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(…)")
    }
}
