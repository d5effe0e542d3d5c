//! A scenario file into shocks that name the books' own parties and items.

mod checked;
mod written;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use wco_ledger::{Books, Scenario, SourceFile};

use crate::Error;
use crate::company::explain;
use crate::text::{decode, newlines, shown};
use checked::Checker;
use written::Written;

const MOST_BYTES: u64 = 1_000_000;
const MOST_CHANGES: usize = 100;

pub fn load_scenario(path: &Path) -> Result<SourceFile, Error> {
    let (name, mut bytes) = (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Error::io("read", path))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Error::unusable(format!(
            "{name} is over 1 MB, which no scenario is; give a TOML file of [[change]] tables"
        )));
    }
    Ok(SourceFile { name, bytes })
}

/// Every fault is listed. It is named after its file unless it gives a `name`.
pub fn parse_scenario(file: &SourceFile, books: &Books) -> Result<Scenario, Error> {
    let text = decode(file).map_err(Error::unusable)?;
    let line = |offset: usize| newlines(text.as_bytes().get(..offset).unwrap_or_default()) + 1;
    let written: Written = toml::from_str(&text).map_err(|error| {
        let line = line(error.span().map_or(0, |span| span.start));
        Error::unusable(format!(
            "{} line {line}: {}; each change starts with [[change]]",
            file.name,
            explain(error.message())
        ))
    })?;
    if !(1..=MOST_CHANGES).contains(&written.change.len()) {
        let count = written.change.len();
        return Err(Error::unusable(format!(
            "{} has {count} changes; give from 1 to {MOST_CHANGES}, each under [[change]]",
            file.name
        )));
    }
    let (mut checker, mut shocks, mut problems) = (Checker::new(books), Vec::new(), Vec::new());
    for change in written.change {
        let line = line(change.span().start);
        let read = change.into_inner().try_into().map_err(|error: toml::de::Error| plainly(error.message()));
        match read.and_then(|change| checker.shock(change, line)) {
            Ok(shock) => shocks.push(shock),
            Err(problem) => problems.push(format!("{} line {line}: {problem}", file.name)),
        }
    }
    if !problems.is_empty() {
        return Err(Error::Unusable { problems, questions: Vec::new(), bad_rows: Vec::new() });
    }
    let stem = file.name.rsplit_once('.').map_or(file.name.as_str(), |(stem, _)| stem);
    let name = written.name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or(stem);
    Ok(Scenario { name: shown(name), shocks })
}

fn plainly(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let what = [("unknown variant", "kind"), ("unknown field", "key for this kind")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    match what.zip(names.next()) {
        Some(((_, what), name)) => checked::unknown(what, name, names),
        None => explain(message)
            .replace("the setting", "the key")
            .replace("expected i32", "expected a whole number of days"),
    }
}
