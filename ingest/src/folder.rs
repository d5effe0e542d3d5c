//! Books as a folder of files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use wco_ledger::{Finding, Id, SourceFile, words};

use crate::assemble::Input;
use crate::log::Log;
use crate::schema::{self, COMPANY, Role, TABLES};
use crate::sheet::Sheet;
use crate::text::{decode, nearest, quoted};
use crate::{Error, company};

/// For all of the books' files together.
const MAX_MEGABYTES: u64 = 500;
const MAX_BYTES: u64 = MAX_MEGABYTES * 1_000_000;
const STRAYS_SHOWN: usize = 5;

/// Reads a folder of books or one JSON document, sorted by name.
///
/// A file that looks like a table but has an unknown name is listed without its contents, so that
/// [`parse`](crate::parse) can say that it was not read.
pub fn load(path: &Path) -> Result<Vec<SourceFile>, Error> {
    let is_folder = fs::metadata(path).map_err(Error::io("read", path))?.is_dir();
    let found = if is_folder { listing(path)? } else { vec![path.to_owned()] };
    if !is_folder && !schema::is_json(&name(path)) {
        let advice = "give the folder that holds company.toml and the tables, or one .json document";
        return Err(Error::unusable(format!("{} is not a set of books; {advice}", path.display())));
    }
    let is_read = |path: &Path| schema::role(&name(path)) != Some(Role::Stray) || !is_folder;
    let sizes = found.iter().filter(|path| is_read(path)).filter_map(|path| fs::metadata(path).ok());
    check_size(sizes.map(|metadata| metadata.len()))?;
    let read = |path: &PathBuf| {
        let mut bytes = Vec::new();
        if is_read(path) {
            let file = File::open(path).map_err(Error::io("read", path))?;
            bytes.reserve(file.metadata().map_or(0, |metadata| metadata.len().min(MAX_BYTES) as usize));
            file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
        }
        Ok(SourceFile { name: name(path), bytes })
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

pub fn input(files: &[SourceFile]) -> Result<Input<'_>, Error> {
    check_size(files.iter().map(|file| file.bytes.len() as u64))?;
    let mut log = Log::default();
    let with_role = |role| files.iter().filter(move |file| schema::role(&file.name) == Some(role));
    let mut only = |role| match with_role(role).collect::<Vec<_>>()[..] {
        [one, other, ..] => {
            log.problem(format!("{} and {} stand for the same file; keep one", one.name, other.name));
            Some(one)
        }
        ref found => found.first().copied(),
    };
    let company = only(Role::Company).ok_or_else(|| {
        Error::unusable("the books have no company.toml; `wco init FOLDER` writes one and overwrites nothing")
    })?;
    let company = company::read(&decode(company).map_err(Error::unusable)?)?;
    let tables: Vec<_> =
        TABLES.iter().filter_map(|table| Some((*table, only(Role::Table(*table))?))).collect();

    let (mut names, mut sheets) = (Vec::new(), Vec::new());
    for (table, file) in tables {
        match Sheet::from_file(table, file, Id::at(names.len()), company.style, &mut log) {
            Ok(sheet) => sheets.extend(sheet),
            Err(problem) => log.problem(problem),
        }
        names.push(file.name.clone());
    }
    log.findings.extend(strays(&with_role(Role::Stray).collect::<Vec<_>>()));
    Ok(Input { company, files: names, sheets, is_json: false, log })
}

pub fn check_size(sizes: impl Iterator<Item = u64>) -> Result<(), Error> {
    if sizes.fold(0, u64::saturating_add) > MAX_BYTES {
        let advice = "leave out documents that were settled long ago";
        return Err(Error::unusable(format!("the books are over the limit of {MAX_MEGABYTES} MB; {advice}")));
    }
    Ok(())
}

fn strays(files: &[&SourceFile]) -> Option<Finding> {
    let describe = |file: &&SourceFile| {
        let stem = file.name.split('.').next().unwrap_or_default();
        let hint =
            nearest(stem, TABLES.map(|table| table.name())).map(|name| format!(" (is it {name}.csv?)"));
        quoted(&file.name) + &hint.unwrap_or_default()
    };
    let mut names: Vec<_> = files.iter().take(STRAYS_SHOWN).map(describe).collect();
    if files.len() > STRAYS_SHOWN {
        names.push(words::count(files.len() - STRAYS_SHOWN, "other"));
    }
    let (names, known) = (words::list(&names), TABLES.map(|table| table.name()).join(", "));
    let message = format!("Not read: {names}. A table is a .csv file with one of these names: {known}.");
    (!files.is_empty()).then(|| Finding::warning("unknown_file", message))
}

fn listing(dir: &Path) -> Result<Vec<PathBuf>, Error> {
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

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
