//! What comes of a scenario.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Date, Finding, Money, words};

use crate::DayBalance;

/// Before any roadmap step. Without accounts every balance is none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScenarioOutcome {
    pub name: String,
    /// A sentence each.
    pub changes: Vec<String>,
    /// Once the changes have worked through.
    pub ccc: Option<f64>,
    /// All flows in the 13 weeks.
    pub net: Money,
    pub lowest: Option<DayBalance>,
    /// The first day that closes under the minimum.
    pub first_breach: Option<Date>,
    pub daily_cash: Vec<Money>,
    /// Whether anything showed that the forecast holds all the usual costs.
    #[serde(default)]
    pub is_checked: bool,
}

impl ScenarioOutcome {
    /// None without accounts.
    pub fn breach_in_words(&self) -> Option<String> {
        let none = if self.is_checked { "never" } else { "unchecked" };
        self.lowest.map(|_| self.first_breach.map_or(none.to_owned(), words::day_and_month))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    pub company: String,
    pub as_of: Date,
    pub currency: Currency,
    pub opening_cash: Option<Money>,
    pub minimum_cash: Money,
    pub base: ScenarioOutcome,
    pub scenarios: Vec<ScenarioOutcome>,
    /// About the books. The gravest first.
    pub findings: Vec<Finding>,
}

impl Comparison {
    /// The base first.
    pub fn outcomes(&self) -> impl Iterator<Item = &ScenarioOutcome> + Clone {
        [&self.base].into_iter().chain(&self.scenarios)
    }
}
