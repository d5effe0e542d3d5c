//! Whom a database's certificate must be signed by.

use std::path::{Path, PathBuf};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::Problem;

#[derive(Debug, PartialEq)]
pub enum Authority {
    /// Those that are installed on the machine.
    System,
    File(PathBuf),
}

/// The URL without its `sslrootcert`, which the client does not know, and the authority that it named.
pub fn take_authority(url: &str) -> (String, Option<Authority>) {
    const KEY: &str = "sslrootcert=";
    let parts =
        ['?', '&'].into_iter().find_map(|joint| Some((joint, url.split_once(&format!("{joint}{KEY}"))?)));
    let Some((joint, (before, rest))) = parts else { return (url.to_owned(), None) };
    let (written, url) = match rest.split_once('&') {
        Some((written, after)) => (written, format!("{before}{joint}{after}")),
        None => (rest, before.to_owned()),
    };
    // Unlike a form's, this plus is no space.
    let pair = format!("{KEY}{}", written.replace('+', "%2B"));
    let path: String = url::form_urlencoded::parse(pair.as_bytes()).map(|(_, value)| value).collect();
    (url, Some(if path == "system" { Authority::System } else { Authority::File(path.into()) }))
}

impl Authority {
    pub fn connector(&self) -> Result<MakeRustlsConnect, Problem> {
        match self {
            Authority::System => MakeRustlsConnect::with_native_certs().map(|it| it.0).map_err(|_| {
                Problem::Unreachable(
                    "no certificate authority is installed; name one with sslrootcert".to_owned(),
                )
            }),
            Authority::File(path) => {
                let roots = roots(path).map_err(|why| Problem::BadAuthority { path: path.clone(), why })?;
                let provider = rustls::crypto::aws_lc_rs::default_provider().into();
                let config = ClientConfig::builder_with_provider(provider)
                    .with_safe_default_protocol_versions()
                    .map_err(Problem::failed)?;
                Ok(MakeRustlsConnect::new(config.with_root_certificates(roots).with_no_client_auth()))
            }
        }
    }
}

fn roots(path: &Path) -> Result<RootCertStore, String> {
    let found = CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(found.map_err(|error| error.to_string())?);
    if roots.is_empty() { Err("it holds no certificate".to_owned()) } else { Ok(roots) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_authority_is_taken_out_of_the_url() {
        let file = |path: &str| Some(Authority::File(path.into()));
        for (query, left, authority) in [
            ("?user=a", "?user=a", None),
            ("?sslrootcert=/ca.pem", "", file("/ca.pem")),
            ("?sslrootcert=%2Fa%20b+c.pem&user=a", "?user=a", file("/a b+c.pem")),
            ("?user=a&sslrootcert=system&port=1", "?user=a&port=1", Some(Authority::System)),
        ] {
            let found = take_authority(&format!("postgres://db/wco{query}"));
            assert_eq!(found, (format!("postgres://db/wco{left}"), authority));
        }
    }
}
