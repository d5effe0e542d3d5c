//! Accounting systems and rate services, read into rows of the books' tables. Nothing here writes to them.

mod cashbook;
mod connection;
mod error;
mod http;
mod oauth;
mod profit;
pub mod rates;
mod snapshot;
mod systems;
mod vault;

pub use connection::{Connection, Secret, System};
pub use error::Error;
pub use oauth::{Application, Consent};
pub use snapshot::{Organisation, Snapshot};
pub use systems::{organisation, pull};
pub use url::Url;
pub use vault::{Key, Vault};
