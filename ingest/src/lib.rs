//! Files into checked books. The `load` functions and [`init`] touch the disk; [`parse`] is pure.

mod assemble;
mod company;
mod error;
mod folder;
mod json;
mod ledger;
mod log;
mod rates;
mod scenario;
mod schedule;
mod schema;
mod sheet;
mod stock;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod undated;
pub mod upload;

use wco_ledger::{Books, Date, SourceFile};

pub use error::{BadRow, Error};
pub use folder::{init, load, modified};
pub use scenario::{load_scenario, parse_scenario};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Wins over the date that the books give.
    pub as_of: Option<Date>,
    /// The books' date if nothing else gives one.
    pub today: Date,
    /// Leaves out rows that cannot be read, with a finding, instead of refusing the books.
    pub skip_bad_rows: bool,
}

/// Reads one JSON document, or `company.toml` and its tables.
#[tracing::instrument(name = "ingest", skip_all, fields(files = files.len()))]
pub fn parse(files: &[SourceFile], options: &Options) -> Result<Books, Error> {
    let input = match files {
        [file] if schema::is_json(&file.name) => json::input(file, options)?,
        _ => folder::input(files)?,
    };
    assemble::books(input, options)
}

/// For tests. Today is 31 March 2026, and tables alone are a dollar company's books on that day.
#[doc(hidden)]
pub fn parse_text(files: &[(&str, &str)]) -> Result<Books, Error> {
    let company = (schema::COMPANY, "name = 'Example Mfg'\ncurrency = 'USD'\nas_of = 2026-03-31");
    let is_alone = files.iter().all(|(name, _)| *name != schema::COMPANY && !schema::is_json(name));
    let files = files.iter().copied().chain(is_alone.then_some(company));
    let files: Vec<_> =
        files.map(|(name, text)| SourceFile { name: name.into(), bytes: text.into() }).collect();
    let today = Date::new(2026, 3, 31).ok_or_else(|| Error::unusable("there is no such day"))?;
    parse(&files, &Options { as_of: None, today, skip_bad_rows: false })
}
