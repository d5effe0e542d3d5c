//! The report of one run.

use std::io::{self, BufWriter, Write};

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wco_ledger::{Benchmark, CompanyId, Currency, Date, Facts, Finding, FindingCode, Money};

use crate::{
    Backtest, Forecast, Inventory, ModelUse, Payables, Receivables, Recommendation, Roadmap, ScenarioOutcome,
    Step,
};

/// Money is in `currency`, and cash in is positive. A figure that the books cannot give is `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub run: RunId,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    pub company: String,
    pub company_id: CompanyId,
    pub as_of: Date,
    pub currency: Currency,
    pub objective: Option<String>,
    /// The books are the built-in fictional company's.
    pub demo: bool,
    /// Unreadable rows were left out, or the store failed and so the overrides were.
    pub incomplete: bool,
    /// The schedule made it to refresh the forecast, with no model.
    #[serde(default)]
    pub forecast_only: bool,
    /// A file's own total, or a control balance, differs from the rows. A finding gives the amount.
    #[serde(default)]
    pub unreconciled: bool,
    /// The run is in the store.
    pub saved: bool,
    pub ccc: Cycle,
    pub benchmark: Benchmark,
    pub receivables: Receivables,
    pub payables: Payables,
    pub inventory: Inventory,
    pub facility: Option<FacilityPosition>,
    pub forecast: Forecast,
    /// None with neither a facility nor a covenant, or without the balances that they need.
    pub liquidity: Option<crate::Liquidity>,
    /// None for one entity that deals in one currency.
    pub group: Option<crate::Group>,
    /// What people knew when the run was made. Those that need attention come first.
    #[serde(default)]
    pub overrides: Vec<wco_ledger::Overridden>,
    /// If this is a what-if. Every other figure is then under it, and the run is not saved.
    pub scenario: Option<ScenarioOutcome>,
    /// The built-in cases that these books can show.
    #[serde(default)]
    pub downside: Vec<ScenarioOutcome>,
    /// The company's saved scenarios, on these books.
    #[serde(default)]
    pub scenarios: Vec<ScenarioOutcome>,
    /// The cycle at up to twelve month ends before the books' date, the oldest first.
    #[serde(default)]
    pub trend: Vec<MonthCycle>,
    /// None unless it was asked for.
    pub backtest: Option<Backtest>,
    /// The roadmap's steps in order, then any advice that is no step.
    pub recommendations: Vec<Recommendation>,
    pub roadmap: Roadmap,
    /// None if no model was asked.
    pub model: Option<ModelUse>,
    /// The gravest first.
    /// None without a model.
    #[serde(default)]
    pub second_look: Option<crate::SecondLook>,
    pub findings: Vec<Finding>,
    pub facts: Facts,
}

impl Report {
    /// It is not generic, so it is compiled here, with optimisation, and not in each caller.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        serde_json::to_writer_pretty(&mut out, self)?;
        writeln!(out)?;
        out.flush()
    }

    /// The roadmap's steps in order, each with its recommendation.
    pub fn steps(&self) -> impl Iterator<Item = (&Step, &Recommendation)> {
        self.roadmap.steps.iter().filter_map(|step| {
            let advice = self.recommendations.iter().find(|advice| advice.id == step.recommendation)?;
            Some((step, advice))
        })
    }

    /// Why its cash must not be taken as an all-clear, if it has balances and there is a reason.
    pub fn caveat(&self) -> Option<String> {
        self.forecast.opening_cash.and(self.forecast.caveat(self.currency))
    }

    pub fn is_checked(&self) -> bool {
        self.forecast.checked_against.is_some()
    }

    pub fn why_not_saved(&self) -> Option<&str> {
        self.findings.iter().find(|it| it.code == FindingCode::NotSaved).map(|it| it.message.as_str())
    }

    pub fn left_rows_out(&self) -> bool {
        let says_so = || self.findings.iter().any(|it| it.code == FindingCode::SkippedRows);
        self.incomplete && (!self.forecast.overrides_unread || says_so())
    }

    /// Unchecked costs could only make a covenant worse, so a breach stands and a pass does not.
    pub fn covenant_words(&self, test: &crate::CovenantTest) -> String {
        if self.forecast.is_whole() || test.breach.is_some() {
            return test.words(self.currency);
        }
        let limit = test.covenant.show(test.limit, self.currency);
        let why = match (self.is_checked(), self.forecast.overrides_unread) {
            (false, _) => "while the costs are unchecked",
            (true, true) => "without the overrides",
            (true, false) => "while the forecast is in doubt",
        };
        format!("{} of {limit} cannot be confirmed {why}.", test.covenant.label())
    }

    /// A model that was asked may have failed.
    pub fn has_model_advice(&self) -> bool {
        self.recommendations.iter().any(|it| it.author == crate::Author::Model)
    }

    /// The saved scenarios beside the base.
    pub fn comparison(&self) -> crate::Comparison {
        let forecast = &self.forecast;
        let breach = forecast.daily_cash.iter().position(|&cash| cash < forecast.minimum_cash);
        let base = ScenarioOutcome {
            name: "Base".to_owned(),
            changes: Vec::new(),
            ccc: self.ccc.ccc,
            net: forecast.weeks.iter().map(|week| week.net).sum(),
            lowest: forecast.lowest,
            first_breach: breach.map(|day| self.as_of + 1 + day as i32),
            daily_cash: forecast.daily_cash.clone(),
            is_checked: forecast.is_whole(),
        };
        crate::Comparison {
            company: self.company.clone(),
            as_of: self.as_of,
            currency: self.currency,
            opening_cash: forecast.opening_cash,
            minimum_cash: forecast.minimum_cash,
            base,
            scenarios: self.scenarios.clone(),
            findings: self.findings.clone(),
        }
    }

    pub fn summary(&self) -> RunSummary {
        RunSummary {
            run: self.run,
            created_at: self.created_at,
            company: self.company.clone(),
            company_id: self.company_id.clone(),
            as_of: self.as_of,
            currency: self.currency,
            ccc: self.ccc.ccc,
            lowest_cash: self.forecast.lowest.map(|lowest| lowest.cash),
            risk_weeks: self.forecast.risk_weeks.len(),
            cash_released: self.roadmap.cash_released,
            demo: self.demo,
            forecast_only: self.forecast_only,
            incomplete: self.incomplete,
            adviser: self
                .model
                .as_ref()
                .filter(|_| self.has_model_advice())
                .map(|model| model.adviser.clone()),
        }
    }
}

/// The cash conversion cycle and its parts, in days.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cycle {
    pub dso: Option<f64>,
    pub dio: Option<f64>,
    pub dpo: Option<f64>,
    pub ccc: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MonthCycle {
    pub end: Date,
    #[serde(flatten)]
    pub cycle: Cycle,
}

/// The revolver at the books' date.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FacilityPosition {
    pub limit: Money,
    pub drawn: Money,
    pub eligible_receivables: Option<Money>,
    #[serde(default)]
    pub inventory: Vec<crate::InventoryAdvance>,
    pub borrowing_base: Option<Money>,
    /// Negative if more is drawn than the base allows.
    pub availability: Option<Money>,
}

/// A run as one line of a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunSummary {
    pub run: RunId,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    pub company: String,
    pub company_id: CompanyId,
    pub as_of: Date,
    pub currency: Currency,
    pub ccc: Option<f64>,
    pub lowest_cash: Option<Money>,
    pub risk_weeks: usize,
    pub cash_released: Money,
    #[serde(default)]
    pub demo: bool,
    #[serde(default)]
    pub forecast_only: bool,
    #[serde(default)]
    pub incomplete: bool,
    /// The advising model; none if the rules advised.
    pub adviser: Option<String>,
}

impl RunSummary {
    /// Empty for none, since a summary does not know whether its costs were checked.
    pub fn risk_weeks_in_words(&self) -> String {
        if self.risk_weeks == 0 { String::new() } else { self.risk_weeks.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RunId(pub Uuid);

impl RunId {
    /// The id's random last characters, which are enough to name a run on the command line.
    pub fn short(self) -> String {
        self.0.simple().to_string().split_off(24)
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for RunId {
    type Err = uuid::Error;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(RunId)
    }
}
