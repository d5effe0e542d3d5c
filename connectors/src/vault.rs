//! A folder's connection, sealed with AES-256-GCM. Whoever holds the vault holds the folder's lock.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use aws_lc_rs::digest::{SHA256, digest};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use tempfile::NamedTempFile;

use crate::{Connection, Error, Secret};

const SEALED: &str = ".connection";
const LOCK: &str = ".lock";
/// The file's first bytes, which name its format.
const FORMAT: &[u8] = b"wco1";
const LEAST_KEY_CHARS: usize = 32;

#[derive(Clone, Debug)]
pub enum Key {
    Given(Secret),
    /// It is made if it is not there.
    File(PathBuf),
}

pub struct Vault {
    folder: PathBuf,
    key: Key,
    _lock: File,
}

/// 256 bits, as text that fits in an address.
pub(crate) fn random() -> Result<String, Error> {
    let mut bytes = [0; 32];
    aws_lc_rs::rand::fill(&mut bytes).map_err(broken)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

fn broken<T>(_: T) -> Error {
    Error::Setup("The system's cryptography failed. Please report it.".to_owned())
}

/// On disk, and readable by its owner alone, but not yet under its name.
fn written(folder: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all().map(|()| file)
}

impl Key {
    fn cipher(&self) -> Result<RandomizedNonceKey, Error> {
        let text = match self {
            Key::Given(secret) => secret.0.clone(),
            Key::File(path) => {
                let (folder, new) = (path.parent().unwrap_or(path), random()?);
                if !path.exists() {
                    let file = fs::create_dir_all(folder).and_then(|()| written(folder, new.as_bytes()));
                    // If another process has just made one, that is the key.
                    file.map_err(Error::file(path))?.persist_noclobber(path).ok();
                }
                fs::read_to_string(path).map_err(Error::file(path))?
            }
        };
        if text.trim().len() < LEAST_KEY_CHARS {
            return Err(Error::Setup(format!(
                "WCO_SECRET_KEY needs {LEAST_KEY_CHARS} random characters or more."
            )));
        }
        RandomizedNonceKey::new(&AES_256_GCM, digest(&SHA256, text.trim().as_bytes()).as_ref())
            .map_err(broken)
    }
}

impl Vault {
    /// Waits for any other holder.
    pub fn lock(folder: &Path, key: Key) -> Result<Vault, Error> {
        let lock = File::create(folder.join(LOCK)).and_then(|file| file.lock().map(|()| file));
        Ok(Vault { folder: folder.to_owned(), key, _lock: lock.map_err(Error::file(folder))? })
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(SEALED).exists()
    }

    pub fn open(&self) -> Result<Connection, Error> {
        let (path, folder) = (self.folder.join(SEALED), self.folder.display());
        let bytes = fs::read(&path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                Error::Setup(format!("{folder} is not connected. Run `wco connect` on it first."))
            }
            _ => Error::file(&path)(error),
        })?;
        let cipher = self.key.cipher()?;
        let opened = bytes.strip_prefix(FORMAT).and_then(<[u8]>::split_first_chunk::<NONCE_LEN>).and_then(
            |(nonce, sealed)| {
                serde_json::from_slice(
                    cipher.open_in_place(Nonce::from(nonce), Aad::from(FORMAT), &mut sealed.to_vec()).ok()?,
                )
                .ok()
            },
        );
        opened.ok_or_else(|| {
            Error::Setup(format!("The connection of {folder} was sealed with another key. Set WCO_SECRET_KEY as it was then, or run `wco connect` again."))
        })
    }

    /// When this returns, it would outlast a loss of power.
    pub fn keep(&self, connection: &Connection) -> Result<(), Error> {
        let (path, mut sealed) = (self.folder.join(SEALED), serde_json::to_vec(connection).map_err(broken)?);
        let nonce =
            self.key.cipher()?.seal_in_place_append_tag(Aad::from(FORMAT), &mut sealed).map_err(broken)?;
        let file = written(&self.folder, &[FORMAT, nonce.as_ref(), &sealed].concat());
        file.and_then(|it| Ok(it.persist(&path)?)).map_err(Error::file(&path))?;
        #[cfg(unix)]
        File::open(&self.folder).and_then(|it| it.sync_all()).map_err(Error::file(&path))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_released_connection_opens_and_a_key_file_is_made_once() {
        let folder = tempfile::tempdir().unwrap();
        let vault = |key| Vault::lock(folder.path(), key).unwrap();
        fs::write(folder.path().join(SEALED), include_bytes!("sealed-0.1.0.bin")).unwrap();
        let connection =
            vault(Key::Given("a key that is long enough for a test".to_owned().into())).open().unwrap();
        assert_eq!([&connection.company, &connection.secret.0], ["Example Mfg", "key:secret"]);

        let own = || vault(Key::File(folder.path().join("data/secret.key")));
        assert!(own().open().is_err());
        own().keep(&connection).unwrap();
        assert!(own().open().unwrap().is_to_same_company(&connection));
    }
}
