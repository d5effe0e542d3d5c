//! Files into checked books. The `load` functions, [`init`] and [`Update`] touch the disk; [`parse`] is pure.

mod answers;
mod assemble;
mod bank;
mod company;
mod control;
mod dating;
mod error;
mod export;
mod field;
mod folder;
mod gather;
mod inspect;
mod json;
mod ledger;
mod limits;
mod log;
mod mapping;
mod measure;
mod rates;
mod recognise;
mod scenario;
mod schedule;
mod schema;
mod sheet;
mod slots;
mod source;
mod stock;
pub mod synced;
mod tables;
#[cfg(test)]
mod tests;
mod text;
mod undated;
mod update;
pub mod upload;
mod versions;

use wco_ledger::{Books, Date, SourceFile};

pub use answers::{Answers, line as answer_line};
pub use error::{BadRow, Error, asked};
pub use export::starter;
pub use folder::{init, load, load_file, load_one, modified};
pub use inspect::inspect;
pub use mapping::Mapping;
pub use recognise::bank_file;
pub use scenario::{load_scenario, parse_scenario};
pub use sheet::Rows;
pub use source::are_titled_apart;
pub use text::decode;
pub use update::Update;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Wins over the date that the books give.
    pub as_of: Option<Date>,
    /// The books' date if nothing else gives one.
    pub today: Date,
    /// Leaves out rows that cannot be read, with a finding, instead of refusing the books.
    pub skip_bad_rows: bool,
}

/// Reads one JSON document, or `company.toml` with its tables, exports and statements.
#[tracing::instrument(name = "ingest", skip_all, fields(files = files.len()))]
pub fn parse(files: &[SourceFile], options: &Options) -> Result<Books, Error> {
    if let [file] = files
        && schema::is_json(&file.name)
    {
        return assemble::books(json::input(file, options)?, options);
    }
    let strict = assemble::books(gather::input(files, &[])?, options);
    // Clean tables are read in one quick pass. Only one that fails it is searched for headings and totals.
    let Err(Error::Unusable { bad_rows, .. }) = &strict else { return strict };
    let has_structure = |file: &&SourceFile| {
        bad_rows.iter().any(|row| row.file == file.name) && inspect::is_own_with_structure(file, files)
    };
    let own = files.iter().filter(|file| matches!(schema::role(&file.name), Some(schema::Role::Table(_))));
    match own.filter(has_structure).map(|file| file.name.as_str()).collect::<Vec<_>>() {
        loose if loose.is_empty() => strict,
        loose => assemble::books(gather::input(files, &loose)?, options),
    }
}

/// Those of a `company.toml` among `files`, or else the defaults.
pub fn model_settings(files: &[SourceFile]) -> wco_ledger::ModelSettings {
    #[derive(serde::Deserialize)]
    struct Only {
        model: wco_ledger::ModelSettings,
    }
    let file = files.iter().find(|it| it.name == schema::COMPANY);
    file.and_then(|it| toml::from_slice::<Only>(&it.bytes).ok()).map(|it| it.model).unwrap_or_default()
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
