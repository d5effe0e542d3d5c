//! Which files stand for each kind of data, and which they replaced.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Date, Money, Table};

/// Only a kind that some file supplies has one. Each bank account's statements have their own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Slot {
    pub kind: SlotKind,
    /// The bank account, for statements.
    pub account: Option<String>,
    /// Those in use, named as they were given. A workbook may be in several slots.
    pub files: Vec<String>,
    /// None if the files give no date.
    pub as_of: Option<Date>,
    /// Documents, items, months or movements.
    pub rows: usize,
    /// As the report gives it: what is open, in inventory, in the bank or earned.
    pub total: Option<Money>,
    /// The latest first.
    pub replaced: Vec<ReplacedFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReplacedFile {
    pub name: String,
    pub as_of: Option<Date>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SlotKind {
    Table(Table),
    Statements,
    ProfitAndLoss,
    BalanceSheet,
}

impl SlotKind {
    /// Whether each file carries a record on, and is not a picture of one day.
    pub fn is_cumulative(self) -> bool {
        use Table::*;
        matches!(
            self,
            SlotKind::Statements
                | SlotKind::ProfitAndLoss
                | SlotKind::Table(Payments | Usage | Financials | Rates | BenchmarkRates)
        )
    }

    pub fn label(self) -> &'static str {
        match self {
            SlotKind::Table(Table::Receivables) => "Receivables",
            SlotKind::Table(Table::Payables) => "Payables",
            SlotKind::Table(Table::Payments) => "Payments",
            SlotKind::Table(Table::Inventory) => "Inventory",
            SlotKind::Table(Table::Usage) => "Usage",
            SlotKind::Table(Table::Financials) => "Monthly figures",
            SlotKind::Table(Table::Accounts) => "Bank accounts",
            SlotKind::Table(Table::Schedule) => "Schedule",
            SlotKind::Table(Table::Orders) => "Open orders",
            SlotKind::Table(Table::Rates) => "Exchange rates",
            SlotKind::Table(Table::BenchmarkRates) => "Benchmark rates",
            SlotKind::Statements => "Bank statements",
            SlotKind::ProfitAndLoss => "Profit and loss",
            SlotKind::BalanceSheet => "Balance sheet",
        }
    }
}
