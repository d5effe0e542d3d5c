//! A person's word on what some bank lines are.

use std::str::FromStr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::EntryId;

/// Sorts the bank lines whose text holds these whole words, in either case. Of two that fit, the later wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BankRule {
    pub id: EntryId,
    pub text: String,
    pub to: Sort,
    /// For `scheduled`, the item's name. One that is not in the schedule becomes an item that was not forecast.
    pub item: Option<String>,
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

impl BankRule {
    pub fn target(&self) -> &str {
        let sort = match self.to {
            Sort::Customers => "Customers",
            Sort::Suppliers => "Suppliers",
            Sort::Scheduled => "Scheduled",
            Sort::Facility => "Facility",
            Sort::Transfer => "Own transfer",
        };
        self.item.as_deref().unwrap_or(sort)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    Customers,
    Suppliers,
    Scheduled,
    Facility,
    /// Between the company's own accounts.
    Transfer,
}

impl FromStr for Sort {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let names = ["customers", "suppliers", "scheduled", "facility", "transfer"];
        let sorts = [Sort::Customers, Sort::Suppliers, Sort::Scheduled, Sort::Facility, Sort::Transfer];
        let found = names.into_iter().position(|it| it.eq_ignore_ascii_case(name));
        found.map(|at| sorts[at]).ok_or("use customers, suppliers, scheduled, facility or transfer")
    }
}
