//! Recommendations and the roadmap.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use wco_ledger::{Date, FactId, Money};

use crate::{DayBalance, RunId, Score};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recommendation {
    pub id: RecommendationId,
    /// The lever's kind and subject, which last from run to run.
    pub key: String,
    pub agent: Agent,
    pub author: Author,
    pub state: State,
    pub title: String,
    pub text: String,
    /// A role, such as "Credit controller".
    pub owner: String,
    pub start: Date,
    /// When it has fully ramped up.
    pub complete: Date,
    /// One-off cash; for a step, priced after the steps before it. Negative if it ties cash up.
    pub cash_released: Money,
    pub annual_profit: Money,
    /// Profit that comes once: discounts on open bills, or the loss on stock sold under cost.
    pub one_off_profit: Money,
    /// Why a lever that moves cash is not in the roadmap.
    pub held_back: Option<String>,
    /// What a person last decided on this lever and, if that was to reject it, what has changed since.
    pub earlier: Option<String>,
    pub confidence: Confidence,
    pub assumptions: Vec<String>,
    pub risks: Vec<String>,
    /// What the adviser asked before choosing, and what the engine answered.
    pub inquiries: Vec<Inquiry>,
    /// The facts that the advice quotes or rests on.
    pub evidence: Vec<FactId>,
    /// The parties, documents or items that it touches.
    pub worklist: Worklist,
    /// None unless a model judged it.
    pub score: Option<Score>,
}

/// Belongs to one run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RecommendationId(String);

impl RecommendationId {
    /// `number` counts the run's recommendations from 1.
    pub fn new(run: RunId, number: usize) -> RecommendationId {
        RecommendationId(format!("{run}.{number}"))
    }
}

impl fmt::Display for RecommendationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Agent {
    Receivables,
    Payables,
    Inventory,
    CashFlow,
}

impl FromStr for Agent {
    type Err = &'static str;
    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found =
            Agent::ALL.into_iter().find(|agent| agent.key().eq_ignore_ascii_case(&name.replace('-', "_")));
        found.ok_or("use receivables, payables, inventory or cash_flow")
    }
}

impl Agent {
    pub const ALL: [Agent; 4] = [Agent::Receivables, Agent::Payables, Agent::Inventory, Agent::CashFlow];
    pub const SPECIALISTS: [Agent; 3] = [Agent::Receivables, Agent::Payables, Agent::Inventory];

    /// Its name in the report.
    pub fn key(self) -> &'static str {
        ["receivables", "payables", "inventory", "cash_flow"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Receivables", "Payables", "Inventory", "Cash flow"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    Model,
    Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum State {
    /// Put forward; no person has decided on it.
    Exploring,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Confidence {
    pub const ALL: [Confidence; 3] = [Confidence::Low, Confidence::Medium, Confidence::High];

    pub fn key(self) -> &'static str {
        ["low", "medium", "high"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inquiry {
    pub question: String,
    pub answer: String,
}

/// Things to act on, the most important first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Worklist {
    /// What the items' amounts are, such as "Overdue".
    pub measure: String,
    /// Of all items, listed or not.
    pub count: usize,
    pub total: Money,
    /// At most [`Worklist::LIMIT`].
    pub items: Vec<WorkItem>,
}

impl Worklist {
    pub const LIMIT: usize = 200;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkItem {
    /// A party or a stock item.
    pub name: String,
    pub document: Option<String>,
    pub amount: Money,
    pub note: String,
    /// The file and line, where it is one row.
    pub place: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roadmap {
    /// The sums of the steps'.
    pub cash_released: Money,
    pub annual_profit: Money,
    pub one_off_profit: Money,
    pub target_ccc: Option<f64>,
    pub steps: Vec<Step>,
    /// The forecast's daily closing cash with every step taken; empty without accounts.
    pub daily_cash: Vec<Money>,
    pub lowest: Option<DayBalance>,
    /// The weeks, from 1, that are still under the minimum.
    pub risk_weeks: Vec<usize>,
}

/// Priced after the steps before it, so nothing counts twice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub recommendation: RecommendationId,
    pub cash_released: Money,
    /// Negative shortens the cycle. None if the books give no day's sales or cost to divide by.
    pub ccc_days: Option<f64>,
    /// Its 13 changes to the forecast's weekly flow.
    pub weekly_cash: Vec<Money>,
}
