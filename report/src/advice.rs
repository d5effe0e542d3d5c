//! Recommendations and their worklists.

use std::fmt;
use std::str::FromStr;

use enum_map::Enum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Date, FactId, Money};

use crate::{Agreement, Move, RunId, Score, State, StressResult};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Recommendation {
    pub id: RecommendationId,
    /// The lever's kind and subject, which last from run to run.
    pub key: String,
    pub agent: Agent,
    pub author: Author,
    pub state: State,
    /// How it came to that state, the first move first.
    #[serde(default)]
    pub moves: Vec<Move>,
    /// Why it is contested. It stays when a person overrules it.
    pub objection: Option<String>,
    #[serde(default)]
    pub stresses: Vec<StressResult>,
    /// Empty unless it moves enough cash to need them.
    #[serde(default)]
    pub agreements: Vec<Agreement>,
    /// A model's argument from the stresses. It decides nothing.
    pub case_against: Option<String>,
    pub title: String,
    pub text: String,
    /// A role, such as "Credit controller".
    pub owner: String,
    pub start: Date,
    /// When it has fully ramped up.
    pub complete: Date,
    /// One-off cash; for a step, priced after the steps before it. Negative if it ties cash up.
    pub cash_released: Money,
    /// What will reach the accounts each year: interest, discounts and margin.
    pub annual_profit: Money,
    /// Each year's carrying cost and cost of capital beyond that interest, which no line of the accounts will show.
    #[serde(default)]
    pub notional_savings: Money,
    /// Profit that comes once: discounts on open bills, or the loss on stock sold under cost.
    pub one_off_profit: Money,
    /// What it gives up in the first year: discounts, margin, credits, fees, losses, goodwill and effort.
    pub cost: Option<Money>,
    /// What it is worth in the first year, which the roadmap makes the most of.
    pub value: Option<Money>,
    pub disruption: Option<Disruption>,
    /// Why a lever that moves cash is not in the roadmap, in words and in kind.
    pub held_back: Option<String>,
    pub held_for: Option<Hold>,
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
    #[serde(default)]
    pub form: StepForm,
    /// In a daily forecast: what a model said of it in the full analysis.
    #[serde(default)]
    pub advised: Option<EarlierAdvice>,
    /// None in a report as it was made.
    #[serde(default)]
    pub assignment: Option<crate::Assignment>,
}

/// How a lever was tuned and shaped, so that a later run can price the same one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StepForm {
    /// Empty, `_half`, `_later` or `_largest`.
    pub tuning: String,
    /// It starts when cash allows.
    pub waits: bool,
    /// It covers the largest few alone.
    pub is_narrow: bool,
    /// For an adviser's own action: its subject's alias, and its days.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub composed: Option<(String, u16)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EarlierAdvice {
    pub as_of: Date,
    pub text: String,
    pub score: Option<f64>,
}

impl Recommendation {
    /// The id of one of its facts.
    pub fn fact(&self, name: &str) -> String {
        format!("lever.{}{}.{name}", self.key, self.form.tuning)
    }

    /// The person who has it, or else the role.
    pub fn who(&self) -> &str {
        self.assignment.as_ref().map(|it| it.to.as_str()).filter(|it| !it.is_empty()).unwrap_or(&self.owner)
    }

    /// The day that a person has set, or else the one on which it is fully in effect.
    pub fn due(&self) -> Date {
        self.assignment.as_ref().and_then(|it| it.due).unwrap_or(self.complete)
    }

    pub fn is_contested(&self) -> bool {
        self.state == State::Exploring && self.objection.is_some()
    }

    pub fn standing(&self) -> &'static str {
        if self.is_contested() { "Contested" } else { self.state.label() }
    }
}

/// What a lever asks of each party or item that it touches, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Disruption {
    /// It needs nobody's consent.
    Internal,
    Request,
    Negotiation,
    Sanction,
}

impl Disruption {
    /// For each party or item.
    pub fn points(self) -> u32 {
        match self {
            Disruption::Internal => 1,
            Disruption::Request => 3,
            Disruption::Negotiation => 10,
            Disruption::Sanction => 30,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Disruption::Internal => "Needs no consent",
            Disruption::Request => "A request",
            Disruption::Negotiation => "A negotiation",
            Disruption::Sanction => "A sanction",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    Contested,
    Unaffordable,
    DoesNotPay,
    /// The target is met without it, or it does not help.
    NotNeeded,
    /// By the cash-flow agent's adviser.
    Dropped,
}

/// Belongs to one run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct RecommendationId(String);

impl RecommendationId {
    /// `number` counts the run's recommendations from 1.
    pub fn new(run: RunId, number: usize) -> RecommendationId {
        RecommendationId(format!("{run}.{number}"))
    }

    pub fn run(&self) -> Option<RunId> {
        self.0.split_once('.')?.0.parse().ok()
    }
}

impl fmt::Display for RecommendationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Enum, Serialize, Deserialize, JsonSchema,
)]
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
        match self {
            Agent::Receivables => "receivables",
            Agent::Payables => "payables",
            Agent::Inventory => "inventory",
            Agent::CashFlow => "cash_flow",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Agent::Receivables => "Receivables",
            Agent::Payables => "Payables",
            Agent::Inventory => "Inventory",
            Agent::CashFlow => "Cash flow",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    Model,
    Rules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Confidence {
    pub const ALL: [Confidence; 3] = [Confidence::Low, Confidence::Medium, Confidence::High];

    pub fn key(self) -> &'static str {
        match self {
            Confidence::Low => "low",
            Confidence::Medium => "medium",
            Confidence::High => "high",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Inquiry {
    pub question: String,
    pub answer: String,
}

/// Things to act on, the most important first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Worklist {
    /// What the items' amounts are, such as "Overdue".
    pub measure: String,
    /// Of all items, listed or not.
    pub count: usize,
    pub total: Money,
    /// At most [`Worklist::LIMIT`], or for a recommendation [`Worklist::ACTION_LIMIT`].
    pub items: Vec<WorkItem>,
}

impl Worklist {
    pub const LIMIT: usize = 200;
    pub const ACTION_LIMIT: usize = 5_000;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WorkItem {
    /// A party or a stock item.
    pub name: String,
    pub document: Option<String>,
    pub amount: Money,
    pub note: String,
    /// The file and line, where it is one row.
    pub place: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sku: Option<String>,
    /// The day on which to pay, to take delivery or to start new terms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<Date>,
    /// The day from which a scheduled payment is put off.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<Date>,
    /// The terms in days or the reorder point in units: as it is, and as it should be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new: Option<f64>,
}
