//! The roadmap: its steps, how it ramps up, and how good a plan it is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{CashPath, Currency, Date, Money, words};

use crate::{Agent, DayBalance, RecommendationId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Roadmap {
    /// The sums of the steps'.
    pub cash_released: Money,
    pub annual_profit: Money,
    #[serde(default)]
    pub notional_savings: Money,
    pub one_off_profit: Money,
    pub value: Option<Money>,
    pub target_ccc: Option<f64>,
    pub steps: Vec<Step>,
    /// The forecast's daily closing cash with every step taken; empty without accounts.
    pub daily_cash: Vec<Money>,
    pub lowest: Option<DayBalance>,
    /// The weeks, from 1, that are still under the minimum.
    pub risk_weeks: Vec<usize>,
    /// The path that is held above the minimum.
    #[serde(default)]
    pub path: CashPath,
    /// With every step taken, if that is the path.
    pub lowest_p10: Option<DayBalance>,
    /// After 30, 60 and 90 days and a year.
    #[serde(default)]
    pub milestones: Vec<Milestone>,
    /// The best plan of each specialist that has levers, with no others to draw on. Empty with a target.
    #[serde(default)]
    pub alone: Vec<Solo>,
    pub solver: Option<Solver>,
    pub target: Option<GoalResult>,
    /// None unless cash is short.
    #[serde(default)]
    pub funding: Option<crate::Funding>,
    /// What people have said of single customers, suppliers and items.
    #[serde(default)]
    pub adjustments: Vec<wco_ledger::Adjustment>,
    /// They count in no figure.
    #[serde(default)]
    pub rejected: Vec<RejectedStep>,
    /// Some if these are an earlier analysis's steps at today's prices.
    #[serde(default)]
    pub repriced: Option<Repriced>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RejectedStep {
    /// In the run in which it was rejected.
    pub recommendation: RecommendationId,
    pub key: String,
    pub title: String,
    pub by: String,
    pub on: Date,
    pub reason: String,
    /// The rejection has been taken back, and the next run prices it again.
    pub is_undone: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Repriced {
    /// The date of the books on which the steps were chosen.
    pub planned_on: Date,
    /// How far under the minimum the plan then left cash, and whether it met its target.
    pub gap_then: Money,
    pub met_target_then: bool,
    /// Steps on which these books give nothing to act. Each later run tries them again.
    pub idle: Vec<IdleStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct IdleStep {
    pub key: String,
    pub title: String,
    /// The books lack its ledger, so it may be far from done.
    pub lacks_ledger: bool,
}

/// Priced after the steps before it, so nothing counts twice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub recommendation: RecommendationId,
    pub cash_released: Money,
    /// Its cash, less what it takes out of the borrowing base. None without a facility whose base is known.
    pub liquidity: Option<Money>,
    /// Negative shortens the cycle. None if the books give no day's sales or cost to divide by.
    pub ccc_days: Option<f64>,
    /// Its change to each week's flow.
    pub weekly_cash: Vec<Money>,
    /// What it has added to cash by each day's close.
    #[serde(default)]
    pub daily_cash: Vec<Money>,
    /// What it has added to cash by each of the roadmap's milestones.
    #[serde(default)]
    pub milestone_cash: Vec<Money>,
    /// Its part of a target, as cash freed or days off the cycle.
    #[serde(default)]
    pub toward_target: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Milestone {
    pub days: i32,
    pub date: Date,
    /// What the steps have added by then.
    pub cash: Money,
    pub ccc: Option<f64>,
}

impl Milestone {
    pub const DAYS: [i32; 4] = [30, 60, 90, 365];

    pub fn label(&self) -> String {
        if self.days == 365 { "A year".to_owned() } else { words::days(self.days.into()) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Solo {
    pub agent: Agent,
    pub value: Money,
    pub cash_released: Money,
    pub lowest: Option<DayBalance>,
}

/// In the solver's own terms, in which each lever has the price that it has alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Solver {
    /// The levers and bills that it decided on.
    pub decisions: usize,
    /// What the plan is worth or, with a target, its points of disruption as a negative number.
    pub objective: f64,
    /// No plan that does as well on the minimum and the target has a higher objective.
    pub bound: f64,
    /// The distance between the two, as a share of the larger. Zero is the best possible.
    pub gap: f64,
}

/// What a user asks of the roadmap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum Goal {
    /// Cash to free on top of the forecast. Without a day, by the forecast's last.
    Cash { amount: Money, by: Option<Date> },
    /// Without a day, once the steps have ramped up.
    Ccc { days: f64, by: Option<Date> },
}

impl Goal {
    pub fn by(self) -> Option<Date> {
        let (Goal::Cash { by, .. } | Goal::Ccc { by, .. }) = self;
        by
    }

    fn words(self, currency: Currency) -> String {
        match self {
            Goal::Cash { amount, .. } => format!("{} freed", words::money(amount, currency)),
            Goal::Ccc { days, .. } => format!("a cycle of {}", words::days(days)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GoalResult {
    pub asked: Goal,
    pub reached: Goal,
    pub met: bool,
    /// With no step at all.
    pub already_met: bool,
    /// What stands in the way if it is not, a sentence each.
    pub binding: Vec<String>,
}

impl GoalResult {
    pub fn words(&self, report: &crate::Report) -> String {
        let currency = report.currency;
        let by = self.asked.by().map(|by| format!(" by {}", words::date(by))).unwrap_or_default();
        let (asked, reached) = (self.asked.words(currency), self.reached.words(currency));
        match self.met {
            true if self.already_met => {
                format!("The target of {asked} is met already. Any steps are accepted, or keep the minimum.")
            }
            true => format!(
                "The target is {asked}{by}. The least disruptive plan found that meets it reaches {reached}."
            ),
            false if report.roadmap.repriced.is_some() => {
                format!("The target is {asked}{by}. These steps reach only {reached}.")
            }
            false => format!("The target of {asked}{by} is out of reach. The nearest is {reached}."),
        }
    }
}
