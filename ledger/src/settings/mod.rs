//! A company's checked settings.

mod assumptions;
mod learning;
mod model;
mod roadmap;
mod sector;

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use assumptions::{Assumptions, CollectionCurve, CollectionOdds};
pub use learning::{Learning, Tracing};
pub use model::{ModelSettings, Provider};
pub use roadmap::{CashPath, RoadmapSettings};
pub use sector::{Benchmark, Sector};

use crate::{Calendar, Currency, Money, Share, Side};

#[derive(Clone, Debug)]
pub struct Settings {
    pub id: CompanyId,
    pub name: String,
    pub currency: Currency,
    /// What the advice is judged against.
    pub objective: Option<String>,
    pub minimum_cash: Money,
    /// Yearly, as is `carrying_cost_rate`.
    pub cost_of_capital: Share,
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
            model: ModelSettings::default(),
            learning: Learning::default(),
            tracing: Tracing::default(),
        }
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

/// An asset-based revolver.
#[derive(Clone, Debug)]
pub struct Facility {
    pub limit: Money,
    pub drawn: Money,
    pub receivables_advance: Share,
    pub inventory_advance: Share,
    /// Counted from the invoice date.
    pub ineligible_after_days: u16,
    /// This share of a customer's invoices being too old makes its whole balance ineligible.
    pub cross_age: Option<Share>,
    /// The most that one customer may be of eligible receivables.
    pub concentration: Option<Share>,
}
