//! What one file, or one sheet of a workbook, was found to be.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use wco_ledger::{Date, Finding, Money, Statement};

/// Amounts are as the file has them, in no one currency.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Inspection {
    pub file: String,
    pub sheet: Option<String>,
    /// All that stands above its header.
    pub title: String,
    /// A table's name, `statement`, or `unknown`.
    pub kind: String,
    /// The layout or the bank format.
    pub layout: Option<String>,
    /// The records that it gives: documents, items, months or movements.
    pub rows: usize,
    /// What is open, in stock, paid or earned.
    pub balance: Option<Money>,
    /// From its title, or its ages.
    pub as_of: Option<Date>,
    /// Each field with the heading that it was read from.
    pub columns: BTreeMap<String, String>,
    pub tally: RowTally,
    /// The file's own total less the sum of its rows. Null if it has no total.
    pub difference: Option<Money>,
    pub statements: Vec<StatementSummary>,
    /// Its likeliest header, if it is unknown.
    pub headers: Vec<String>,
    pub findings: Vec<Finding>,
}

impl Inspection {
    pub const UNKNOWN: &str = "unknown";
}

/// Every row that is not blank is in one of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct RowTally {
    pub details: usize,
    /// Titles, headers, headings, totals and footers.
    pub structure: usize,
    /// Void, draft, or a further line of a document that is counted.
    pub left_out: usize,
    pub rejected: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct StatementSummary {
    pub account: String,
    pub currency: String,
    pub opening: Option<String>,
    pub closing: Option<String>,
    pub closed_on: Option<Date>,
    pub entries: usize,
    /// Null without both balances.
    pub reconciles: Option<bool>,
}

impl From<&Statement> for StatementSummary {
    fn from(it: &Statement) -> StatementSummary {
        let [opening, closing] = [it.opening, it.closing]
            .map(|balance| balance.map(|it| format!("{it:.0$}", it.scale().max(2) as usize)));
        let (account, currency, reconciles) =
            (it.account.clone(), it.currency.clone(), it.difference().map(|it| it.is_zero()));
        StatementSummary {
            account,
            currency,
            opening,
            closing,
            closed_on: it.last_day(),
            entries: it.movements.len(),
            reconciles,
        }
    }
}
