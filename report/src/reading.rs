//! How a company's files were read, before any analysis.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Date, Finding, Money, Slot};

use crate::Question;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reading {
    pub source: BooksOrigin,
    /// One for each kind of file. Empty if the books cannot be used.
    pub slots: Vec<Slot>,
    pub files: Vec<FileReading>,
    /// Any one stops a run.
    pub questions: Vec<Question>,
    pub answers: Vec<Answered>,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answered {
    pub id: String,
    pub answer: String,
    /// None if no file now raises it.
    pub question: Option<Question>,
}

/// Where the next run gets its books.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BooksOrigin {
    #[default]
    None,
    Folder,
    Upload,
    LatestRun,
    Demo,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileReading {
    pub name: String,
    pub bytes: usize,
    /// Its tables' names, or `statement`, `settings`, `layout`, `answers` or `books`; none if it is not recognised.
    pub read_as: Option<String>,
    /// Of an export or a statement.
    pub layout: Option<String>,
    /// Those to pick its columns from.
    pub headers: Vec<String>,
    /// If it has a column for each month, the labels to pick revenue and cost of goods sold from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// If it is not recognised, the earlier mappings that would read it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<MappingOffer>,
    pub rows: Option<usize>,
    /// What is open, in stock or in the bank. An export's is in its own currency.
    pub total: Option<Money>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MappingOffer {
    /// The last file that was read this way.
    pub like: String,
    pub table: String,
    pub columns: BTreeMap<String, String>,
}
