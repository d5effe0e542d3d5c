//! The settings as the user wrote them.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::Deserialize;
use toml::Value;
use wco_ledger::{
    Assumptions, CollectionOdds, Covenants, Currency, Date, FundingRates, Holidays, Learning, ModelSettings,
    RoadmapSettings, RunDay, Sector, Share, TaxCalendar, Tolerance, Tracing,
};

use crate::sheet::{DateOrder, DecimalMark, plain_date};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Written {
    pub name: Option<String>,
    pub id: Option<String>,
    pub currency: Option<Currency>,
    pub objective: Option<String>,
    pub as_of: Option<Day>,
    pub minimum_cash: Decimal,
    pub cost_of_capital: Option<Share>,
    pub interest: Option<Interest>,
    pub carrying_cost_rate: Option<Share>,
    pub service_level: Option<Share>,
    pub sales_tax_rate: Share,
    pub purchase_tax_rate: Share,
    pub sector: Sector,
    pub holidays: Option<Vec<Holiday>>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
    pub control: crate::control::Control,
    pub unreconciled: Vec<crate::synced::Difference>,
    pub benchmark: WrittenBenchmark,
    pub collection: CollectionOdds,
    pub assumptions: Assumptions,
    pub roadmap: RoadmapSettings,
    pub model: ModelSettings,
    pub learning: Learning,
    pub tracing: Tracing,
    pub facility: Option<WrittenFacility>,
    pub funding: FundingRates,
    pub covenants: Covenants,
    pub tolerance: Tolerance,
    pub payment_runs: Vec<RunDay>,
    pub week_ends_on: Option<wco_ledger::WeekEnd>,
    pub tax: Option<TaxCalendar>,
    pub schedule_is_complete: bool,
    pub intercompany: BTreeMap<String, String>,
    pub terms: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenBenchmark {
    pub name: Option<String>,
    pub source: Option<String>,
    pub dso: Option<f64>,
    pub dio: Option<f64>,
    pub dpo: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenFacility {
    pub limit: Decimal,
    #[serde(default)]
    pub drawn: Decimal,
    pub receivables_advance: Option<Share>,
    pub inventory_advance: Option<Share>,
    pub raw_material_advance: Option<Share>,
    pub work_in_progress_advance: Option<Share>,
    pub finished_goods_advance: Option<Share>,
    #[serde(default)]
    pub lends_on_dead_stock: bool,
    #[serde(default)]
    pub reserves: Decimal,
    pub ineligible_after_days: Option<u16>,
    pub cross_age: Option<Share>,
    pub concentration: Option<Share>,
    #[serde(default)]
    pub interest_rate: Share,
    #[serde(default)]
    pub interest_scheduled: bool,
    #[serde(default)]
    pub sweep: bool,
}

/// The cost of capital, as a published rate and what the company pays above it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Interest {
    pub series: String,
    pub spread: Share,
}

/// A date, with or without quotation marks.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub struct Day(pub Date);

impl TryFrom<Value> for Day {
    type Error = &'static str;
    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let date = match value {
            Value::Datetime(moment) => plain_date(&moment.to_string()),
            Value::String(text) => plain_date(&text),
            _ => None,
        };
        date.map(Day).ok_or("write a date between 1900 and 2199, like 2026-03-31")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub enum Holiday {
    Named(Option<Holidays>),
    Day(Date),
}

impl TryFrom<Value> for Holiday {
    type Error = &'static str;
    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let problem = "a holiday is \"us\", \"uk\", \"target\", \"none\" or a date like 2026-12-24";
        Ok(match value.as_str().map(str::to_lowercase).as_deref() {
            Some("us") => Holiday::Named(Some(Holidays::Us)),
            Some("uk") => Holiday::Named(Some(Holidays::Uk)),
            Some("target") => Holiday::Named(Some(Holidays::Target)),
            Some("none") => Holiday::Named(None),
            _ => Holiday::Day(Day::try_from(value).map_err(|_| problem)?.0),
        })
    }
}
