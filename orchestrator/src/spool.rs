//! Finished runs, kept on disk while the store cannot be reached.
//!
//! Each is a folder of `run.json`, the books as they were read and their files by number, under a folder for its store.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;
use wco_ledger::SourceFile;
use wco_report::{ExpectedFlows, ModelCall, Report, RunId};
use wco_storage::{Learned, NewRun, PackedBooks, PackedFiles, Problem, SecretHash, Store, StoreError};

use crate::{Environment, Error};

pub(crate) const RECORD: &str = "run.json";
const BOOKS: &str = "books.zst";

#[derive(Deserialize)]
struct Kept {
    report: Report,
    names: Vec<String>,
    skip_bad_rows: bool,
    flows: Vec<ExpectedFlows>,
    calls: Vec<ModelCall>,
    learned: Learned,
}

pub(crate) fn folder(environment: &Environment, location: &str) -> Option<PathBuf> {
    Some(environment.spool.as_ref()?.join(SecretHash::of(location).as_str().get(..16)?))
}

/// Whether nothing waits for any store.
pub(crate) fn is_empty(environment: &Environment) -> bool {
    environment.spool.iter().flat_map(|root| places(root)).all(|folder| places(&folder).is_empty())
}

/// In the order of their names.
pub(crate) fn places(folder: &Path) -> Vec<PathBuf> {
    let mut places: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    places.sort();
    places
}

/// Says whether it was kept, which it is only if waiting may cure `failure`.
pub(crate) fn keep(environment: &Environment, failure: &Error, run: NewRun<'_>) -> bool {
    let Error::Store(StoreError { location, problem: Problem::Unreachable(_) }) = failure else {
        return false;
    };
    folder(environment, location).is_some_and(|folder| {
        write_folder(&folder.join(run.report.run.to_string()), run.files, |it| write(it, run)).is_ok()
    })
}

pub fn holds(environment: &Environment, store: &Store, run: RunId) -> bool {
    folder(environment, store.location()).is_some_and(|folder| folder.join(run.to_string()).exists())
}

/// A private folder with these files by number, which takes its name only once `fill` has added the rest.
pub(crate) fn write_folder(
    place: &Path,
    files: &PackedFiles,
    fill: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let (partial, mut builder) = (place.with_extension("partial"), fs::DirBuilder::new());
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&partial)?;
    for (at, bytes) in files.contents().enumerate() {
        fs::write(partial.join(at.to_string()), bytes?)?;
    }
    fill(&partial)?;
    fs::remove_dir_all(place).ok();
    fs::rename(partial, place)
}

pub(crate) fn read_files(place: &Path, names: &[String]) -> io::Result<Vec<SourceFile>> {
    let file = |(at, name): (usize, &String)| {
        Ok(SourceFile { name: name.clone(), bytes: fs::read(place.join(at.to_string()))? })
    };
    names.iter().enumerate().map(file).collect()
}

fn write(partial: &Path, run: NewRun<'_>) -> io::Result<()> {
    let NewRun { report, files, books, skip_bad_rows, flows, calls, learned } = run;
    if let Some(books) = books {
        books.write(fs::File::create(partial.join(BOOKS))?)?;
    }
    let names = files.names();
    let record = json!({"report": report, "names": names, "skip_bad_rows": skip_bad_rows, "flows": flows.all(), "calls": calls, "learned": learned});
    fs::write(partial.join(RECORD), record.to_string())
}

/// Saves every run that waits for this store. One that fails does not hold up the rest.
pub async fn flush(environment: &Environment, store: &Store) -> Result<(), Error> {
    let mut places = folder(environment, store.location()).map(|it| places(&it)).unwrap_or_default();
    places.retain(|place| place.extension().is_none());
    let mut outcome = Ok(());
    for place in places {
        outcome = outcome.and(save(store, &place).await);
    }
    outcome
}

async fn save(store: &Store, place: &Path) -> Result<(), Error> {
    let unreadable = |source| Error::Write { path: place.to_owned(), source };
    let (kept, files) = read(place).map_err(unreadable)?;
    let books =
        fs::File::open(place.join(BOOKS)).ok().map(PackedBooks::read).transpose().map_err(unreadable)?;
    let files = PackedFiles::of(&files).map_err(unreadable)?;
    let Kept { report, skip_bad_rows, flows, calls, learned, .. } = &kept;
    match store
        .save_run(NewRun {
            report,
            files: &files,
            books: books.as_ref(),
            skip_bad_rows: *skip_bad_rows,
            flows,
            calls,
            learned,
        })
        .await
    {
        // In a conflict, another server took the job over and ended it first.
        Ok(()) | Err(StoreError { problem: Problem::RunConflict(_), .. }) => {
            fs::remove_dir_all(place).map_err(unreadable)
        }
        Err(error) => Err(error.into()),
    }
}

fn read(place: &Path) -> io::Result<(Kept, Vec<SourceFile>)> {
    let kept: Kept = serde_json::from_slice(&fs::read(place.join(RECORD))?)?;
    let files = read_files(place, &kept.names)?;
    Ok((kept, files))
}
