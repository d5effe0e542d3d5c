//! Writing books for a user to start from.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;

/// Writes a commented, empty set of books, and returns the names of the files that were not there yet.
pub fn init(folder: &Path) -> Result<Vec<String>, Error> {
    Ok(wco_ingest::init(folder)?)
}

/// Writes the demo company's books. It changes nothing if that would replace a different file.
pub fn export_demo(folder: &Path) -> Result<(), Error> {
    let files: Vec<_> =
        wco_demo::books().into_iter().map(|file| (folder.join(&file.name), file.bytes)).collect();
    let differs =
        |(path, bytes): &&(PathBuf, Vec<u8>)| path.exists() && fs::read(path).ok().as_ref() != Some(bytes);
    if let Some((path, _)) = files.iter().find(differs) {
        return Err(Error::WouldOverwrite(path.clone()));
    }
    fs::create_dir_all(folder).map_err(|source| Error::Write { path: folder.to_owned(), source })?;
    files
        .into_iter()
        .try_for_each(|(path, bytes)| fs::write(&path, bytes).map_err(|source| Error::Write { path, source }))
}
