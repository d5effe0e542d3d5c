//! Where cash will be, what is short, and what to move.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Date, Finding, Money, words};

use super::{ClaimId, Proposal, Transfer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub company: String,
    pub as_of: Date,
    pub days: usize,
    pub currency: Currency,
    pub policy_version: Option<u32>,
    /// At most 100 words.
    pub summary: String,
    pub decision: Decision,
    pub positions: Vec<AccountPosition>,
    /// Each account's days, in order.
    pub forecast: Vec<AccountDay>,
    pub pools: Vec<Pool>,
    /// As things stand. A transfer closes none until it is issued.
    pub breaches: Vec<Gap>,
    /// Proposed but not yet issued. They are part of the plan, and are not proposed again.
    #[serde(default)]
    pub waiting: Vec<Transfer>,
    pub proposals: Vec<Proposal>,
    /// What the proposals leave uncovered.
    pub gaps: Vec<Gap>,
    /// Fees, exchange and interest over these days, less what is earned.
    pub cost: Money,
    pub citations: Vec<Citation>,
    /// All that is needed before the plan can be relied on.
    pub missing: Vec<String>,
    /// At most six.
    pub next_steps: Vec<String>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Rebalance,
    Hold,
    /// A transfer is above an approval threshold, a breach's cover awaits approval, or a gap is left for a person to settle.
    NeedApproval,
    NeedMoreInfo,
}

impl Decision {
    pub fn label(self) -> &'static str {
        match self {
            Decision::Rebalance => "Rebalance",
            Decision::Hold => "Hold",
            Decision::NeedApproval => "Needs approval",
            Decision::NeedMoreInfo => "Needs more information",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AccountPosition {
    pub account: String,
    pub bank: Option<String>,
    pub entity: String,
    pub currency: Currency,
    pub balance: Money,
    /// To leave by transfers that are open.
    pub reserved: Money,
    /// To arrive by them.
    pub incoming: Money,
    pub floor: Money,
    pub lowest: Money,
    pub lowest_on: Date,
    pub lowest_with_plan: Money,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FlowKind {
    Receivables,
    Payables,
    Payroll,
    Tax,
    /// Settled in another currency than the account's.
    FxSettlements,
    Facility,
    Other,
    /// Those that are issued, and proposed payments to outsiders.
    Transfers,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AccountDay {
    pub date: Date,
    pub account: String,
    pub entity: String,
    pub currency: Currency,
    /// In is positive.
    pub flows: BTreeMap<FlowKind, Money>,
    pub closing: Money,
    pub with_plan: Money,
}

/// One entity's accounts in one currency, at each day's close.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pool {
    pub entity: String,
    pub currency: Currency,
    pub closing: Vec<Money>,
    pub with_plan: Vec<Money>,
}

/// A floor or a limit that is not kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gap {
    /// Such as an account's name.
    pub subject: String,
    /// Such as `under its floor`.
    pub kind: String,
    pub currency: Currency,
    /// The first day, and by how much then.
    pub date: Date,
    pub amount: Money,
    pub worst_date: Date,
    pub worst_amount: Money,
    pub claims: Vec<ClaimId>,
}

impl Gap {
    pub fn words(&self) -> String {
        let on = |amount, date| {
            format!("{} on {}", words::exact_money(amount, self.currency), words::day_and_month(date))
        };
        let worst = (self.worst_amount > self.amount)
            .then(|| format!(", and by {}", on(self.worst_amount, self.worst_date)));
        format!(
            "{} is {} by {}{}.",
            self.subject,
            self.kind,
            on(self.amount, self.date),
            worst.unwrap_or_default()
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Citation {
    pub id: ClaimId,
    pub text: String,
    pub source: String,
    pub effective: Date,
    /// The nearest in the policy's documents, and that document's name.
    pub passage: Option<String>,
    pub document: Option<String>,
}
