//! Books as a folder of files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use wco_ledger::SourceFile;

use crate::limits::{BYTES, check_size};
use crate::schema::{self, COMPANY, Role, TABLES};
use crate::{Error, company};

/// Reads a folder of books, one JSON document, or one workbook with any settings beside it, sorted by name.
///
/// A file in a format that is not read is listed without its contents, so that [`parse`](crate::parse) can say so.
pub fn load(path: &Path) -> Result<Vec<SourceFile>, Error> {
    let is_folder = fs::metadata(path).map_err(Error::io("read", path))?.is_dir();
    let is_workbook = [".xlsx", ".xlsm", ".xls"].iter().any(|end| name(path).to_lowercase().ends_with(end));
    match path {
        _ if is_folder => {
            let is_mixed = || path.join(crate::update::READY).exists();
            let (was_mixed, files) = (is_mixed(), read_all(&listing(path)?)?);
            let why = "a sync is changing these files, or was cut off while it did; try again, or run `wco sync` to finish it";
            if was_mixed || is_mixed() { Err(Error::unusable(why)) } else { Ok(files) }
        }
        _ if is_workbook => load_one(path).map(|(file, beside)| [file].into_iter().chain(beside).collect()),
        _ if schema::is_json(&name(path)) => read_all(&[path.to_owned()]),
        _ => {
            let advice =
                "give the folder that holds company.toml and the tables, one workbook, or one .json document";
            Err(Error::unusable(format!("{} is not a set of books; {advice}", path.display())))
        }
    }
}

/// A file, and the settings and layouts beside it.
pub fn load_one(path: &Path) -> Result<(SourceFile, Vec<SourceFile>), Error> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut paths = listing(folder).unwrap_or_default();
    paths.retain(|it| matches!(schema::role(&name(it)), Some(Role::Company | Role::Layout | Role::Answers)));
    let (beside, file) = (read_all(&paths)?, read_all(&[path.to_owned()])?.pop());
    Ok((file.ok_or_else(|| Error::unusable("there is no such file"))?, beside))
}

/// Whatever its name.
pub fn load_file(path: &Path) -> Result<SourceFile, Error> {
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(Error::io("read", path))?;
    bytes.reserve(file.metadata().map_or(0, |metadata| metadata.len().min(BYTES) as usize));
    file.take(BYTES + 1).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
    Ok(SourceFile { name: name(path), bytes })
}

fn read_all(found: &[PathBuf]) -> Result<Vec<SourceFile>, Error> {
    let is_read = |path: &Path| {
        schema::role(&name(path)) != Some(Role::Unread) || (found.len() == 1 && schema::is_json(&name(path)))
    };
    let sizes = found.iter().filter(|path| is_read(path)).filter_map(|path| fs::metadata(path).ok());
    check_size(sizes.map(|metadata| metadata.len()))?;
    let read = |path: &PathBuf| {
        if is_read(path) { load_file(path) } else { Ok(SourceFile { name: name(path), bytes: Vec::new() }) }
    };
    found.par_iter().map(read).collect::<Vec<_>>().into_iter().collect()
}

/// Each of the books' files, with when it was last changed.
pub fn modified(path: &Path) -> Vec<(String, std::time::SystemTime)> {
    let files = listing(path).unwrap_or_else(|_| vec![path.to_owned()]);
    files.iter().filter_map(|file| Some((name(file), fs::metadata(file).ok()?.modified().ok()?))).collect()
}

/// Writes whichever files of an empty set of books the folder lacks, and returns their names.
pub fn init(dir: &Path) -> Result<Vec<String>, Error> {
    fs::create_dir_all(dir).map_err(Error::io("create", dir))?;
    let present: Vec<_> = listing(dir)?.iter().filter_map(|path| schema::role(&name(path))).collect();
    let tables = TABLES.map(|table| {
        let header = schema::columns(table).collect::<Vec<_>>().join(",");
        (Role::Table(table), format!("{}.csv", table.name()), header + "\n")
    });
    let files = [(Role::Company, COMPANY.to_owned(), company::TEMPLATE.to_owned())].into_iter().chain(tables);
    let write = |(_, name, text): (Role, String, String)| {
        let path = dir.join(&name);
        let written = File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map(|()| name).map_err(Error::io("write", &path))
    };
    files.filter(|(role, ..)| !present.contains(role)).map(write).collect()
}

pub(crate) fn listing(dir: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(dir).map_err(Error::io("read", dir))? {
        let path = entry.map_err(Error::io("read", dir))?.path();
        if schema::role(&name(&path)).is_some() && !path.is_dir() {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

pub(crate) fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
