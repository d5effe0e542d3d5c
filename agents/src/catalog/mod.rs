//! Every kind of lever: its wording, and the edits and worklist that it makes of the books.

mod arrears;
mod billing;
pub(crate) mod cash_flow;
pub(crate) mod composed;
mod inventory;
pub(crate) mod movable;
mod orders;
pub(crate) mod overdue;
pub(crate) mod payables;
mod payment_runs;
mod peers;
mod receivables;

use wco_forecast::Plan;
use wco_ledger::About;
use wco_report::Agent;

use crate::analysis::Analysis;
use crate::lever::{Form, Lever, LeverKind, Tuning};

pub(crate) fn kinds(agent: Agent) -> &'static [LeverKind] {
    match agent {
        Agent::Receivables => &receivables::LEVERS,
        Agent::Payables => &payables::LEVERS,
        Agent::Inventory => &inventory::LEVERS,
        Agent::CashFlow => &cash_flow::LEVERS,
    }
}

pub(crate) fn kind(key: &str) -> Option<&'static LeverKind> {
    Agent::ALL
        .into_iter()
        .flat_map(kinds)
        .chain([&movable::MOVE_PAYMENTS])
        .chain(&composed::COMPOSED)
        .find(|it| it.key == key)
}

/// An agent's worthwhile levers, each priced alone on top of `plan`.
pub(crate) fn worthwhile(analysis: &Analysis, plan: &Plan, agent: Agent) -> Vec<Lever> {
    let levers = kinds(agent).iter().filter_map(|kind| Lever::build(kind, analysis, plan, &Form::default()));
    levers.filter(|lever| lever.is_material(analysis)).collect()
}

/// What a person may say of one party or item in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Adjustable {
    pub about: About,
    /// A take-up and a date of its own. Any can be left out.
    pub has_assumptions: bool,
    pub has_terms: bool,
}

/// None if no lever of that key has a worklist of customers, suppliers or items.
pub fn adjustable(key: &str) -> Option<Adjustable> {
    let kind = Agent::ALL.into_iter().flat_map(kinds).find(|it| it.key == key && !it.measure.is_empty())?;
    let about = match (kind.agent, key) {
        (Agent::Receivables, _) | (_, "watch_receipts") => About::Customer,
        (Agent::Payables | Agent::CashFlow, _) | (_, "defer_orders" | "cancel_orders") => About::Supplier,
        (Agent::Inventory, _) => About::Item,
    };
    let has_terms = matches!(key, "shorten_terms" | "longer_terms");
    Some(Adjustable { about, has_assumptions: kind.tunings.contains(&Tuning::HalfTakeUp), has_terms })
}
