//! What one file is, with nothing stored.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use wco_ingest::starter;
use wco_report::Inspection;

use crate::Error;

/// One for each sheet, those that are recognised first, and any fault that would stop a run.
pub fn inspect(path: &Path) -> Result<(Vec<Inspection>, Option<Error>), Error> {
    let (file, beside) = wco_ingest::load_one(path)?;
    let (inspections, fault) = wco_ingest::inspect(&file, &beside)?;
    Ok((inspections, fault.map(Error::from)))
}

/// Beside the file, if that has headings that no layout fits. One that is there already is kept.
pub fn write_starter_layout(file: &Path, found: &Inspection) -> Result<Option<PathBuf>, Error> {
    if found.headers.len() < 2 {
        return Ok(None);
    }
    let path = file.with_file_name(starter::name_for(&found.file));
    match File::create_new(&path).and_then(|mut it| it.write_all(starter::guessed(&found.headers).as_bytes()))
    {
        Ok(()) => Ok(Some(path)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
        Err(source) => Err(Error::Write { path, source }),
    }
}
