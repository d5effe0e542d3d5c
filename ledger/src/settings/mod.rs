//! A company's checked settings.

mod assumptions;
mod learning;
mod lender;
mod model;
mod roadmap;
mod routine;
mod sector;

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use assumptions::{Assumptions, CollectionCurve, CollectionOdds};
pub use learning::{Learning, Tracing};
pub use lender::{Covenants, Facility, FundingRates, Tolerance};
pub use model::{ModelSettings, Provider};
pub use roadmap::{CashPath, RoadmapSettings};
pub use routine::{RunDay, TaxCalendar, TaxPeriod, WeekEnd};
pub use sector::{Benchmark, Sector};

use crate::{Calendar, Currency, Money, Share, Side};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub id: CompanyId,
    pub name: String,
    pub currency: Currency,
    /// What the advice is judged against.
    pub objective: Option<String>,
    pub minimum_cash: Money,
    /// Yearly, as is `carrying_cost_rate`.
    pub cost_of_capital: Share,
    /// If the cost of capital is this and a spread.
    pub benchmark_rate: Option<crate::BenchmarkRate>,
    pub carrying_cost_rate: Share,
    /// At least a half and under one, so that its normal quantile is finite and not negative.
    pub service_level: Share,
    pub sales_tax_rate: Share,
    pub purchase_tax_rate: Share,
    pub calendar: Calendar,
    pub benchmark: Benchmark,
    pub collection: CollectionOdds,
    pub assumptions: Assumptions,
    pub roadmap: RoadmapSettings,
    pub facility: Option<Facility>,
    #[serde(default)]
    pub funding: FundingRates,
    pub covenants: Covenants,
    pub tolerance: Tolerance,
    /// Suppliers are paid on these days alone. Empty for any business day.
    pub payment_runs: Vec<RunDay>,
    /// None counts weeks from the books' date.
    #[serde(default)]
    pub week_ends_on: Option<WeekEnd>,
    pub tax: Option<TaxCalendar>,
    /// The user's word that the schedule holds every payment outside the ledgers.
    #[serde(default)]
    pub schedule_is_complete: bool,
    /// Customers and suppliers that are the group's own entities, each with the entity's name.
    pub intercompany: BTreeMap<String, String>,
    pub model: ModelSettings,
    pub learning: Learning,
    pub tracing: Tracing,
}

impl Settings {
    /// The defaults for a company of this name.
    pub fn new(name: &str, currency: Currency) -> Settings {
        Settings {
            id: CompanyId::new(name),
            name: name.to_owned(),
            currency,
            objective: None,
            minimum_cash: Money::ZERO,
            cost_of_capital: Share::percent(8),
            benchmark_rate: None,
            carrying_cost_rate: Share::percent(25),
            service_level: Share::percent(95),
            sales_tax_rate: Share::NONE,
            purchase_tax_rate: Share::NONE,
            calendar: Calendar::for_currency(currency),
            benchmark: Sector::default().benchmark(),
            collection: CollectionOdds::default(),
            assumptions: Assumptions::default(),
            roadmap: RoadmapSettings::default(),
            facility: None,
            funding: FundingRates::default(),
            covenants: Covenants::default(),
            tolerance: Tolerance::default(),
            payment_runs: Vec::new(),
            week_ends_on: None,
            tax: None,
            schedule_is_complete: false,
            intercompany: BTreeMap::new(),
            model: ModelSettings::default(),
            learning: Learning::default(),
            tracing: Tracing::default(),
        }
    }

    /// What cash that is freed saves in the accounts, yearly: the facility's rate if it has one, and never more than
    /// the cost of capital.
    pub fn interest_rate(&self) -> Share {
        let stated = self.facility.as_ref().map(|it| it.interest_rate).filter(|&it| it > Share::NONE);
        stated.map_or(self.cost_of_capital, |rate| rate.min(self.cost_of_capital))
    }

    pub fn tax_rate(&self, side: Side) -> Share {
        match side {
            Side::Receivable => self.sales_tax_rate,
            Side::Payable => self.purchase_tax_rate,
        }
    }
}

/// What a company is known by from run to run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct CompanyId(String);

impl CompanyId {
    pub fn new(id: &str) -> CompanyId {
        CompanyId(id.trim().to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for CompanyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
