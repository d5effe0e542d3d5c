//! How a company's files were read, before any analysis.

use schemars::JsonSchema;
use serde::Serialize;
use wco_ledger::{Currency, Date, Finding, Money};

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Reading {
    pub source: BooksOrigin,
    pub files: Vec<FileReading>,
    /// None, like `as_of` and `minimum_cash`, if the books cannot be used.
    pub currency: Option<Currency>,
    pub as_of: Option<Date>,
    pub minimum_cash: Option<Money>,
    /// Faults in whole files or settings. Any one stops a run.
    pub problems: Vec<String>,
    /// The first of the values that cannot be read, and how many there are. A run may leave their rows out.
    pub bad_values: Vec<String>,
    pub bad_value_count: usize,
    pub findings: Vec<Finding>,
}

/// Where the next run gets its books.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BooksOrigin {
    #[default]
    None,
    Folder,
    Upload,
    LatestRun,
    Demo,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct FileReading {
    pub name: String,
    pub bytes: usize,
    /// Its tables' names, or `statement`, `settings`, `layout` or `books`; none if it is not recognised.
    pub read_as: Option<String>,
    /// Of an export or a statement.
    pub layout: Option<String>,
    /// If it is not recognised, those to pick its columns from.
    pub headers: Vec<String>,
    pub rows: Option<usize>,
    /// What is open, in stock or in the bank. An export's is in its own currency.
    pub total: Option<Money>,
}
