//! A scenario as the user wrote it.

use rust_decimal::Decimal;
use serde::Deserialize;
use toml::{Spanned, Table};
use wco_ledger::{Currency, Share};

use crate::company::Day;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Written {
    pub name: Option<String>,
    /// Each is read by itself, so that every fault is found and has its line.
    #[serde(default)]
    pub change: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum WrittenChange {
    DelayReceipts { customer: Option<String>, days: i32 },
    CustomerDefault { customer: String, recovery: Option<Share> },
    CustomerTerms { customer: Option<String>, from_days: Option<i32>, to_days: i32 },
    SupplierTerms { supplier: Option<String>, from_days: Option<i32>, to_days: i32 },
    Sales { customer: Option<String>, percent: Decimal },
    Costs { supplier: Option<String>, percent: Decimal },
    LeadTime { supplier: Option<String>, sku: Option<String>, days: i32 },
    ServiceLevel { level: Share },
    ExchangeRate { currency: Currency, rate: Decimal },
    OneOff { name: String, amount: Decimal, date: Day },
}
