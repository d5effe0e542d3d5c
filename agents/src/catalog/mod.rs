//! Every kind of lever: its wording, and the edits and worklist that it makes of the books.

mod arrears;
pub(crate) mod cash_flow;
mod inventory;
mod orders;
pub(crate) mod overdue;
pub(crate) mod payables;
mod peers;
mod receivables;

use wco_forecast::Plan;
use wco_report::Agent;

use crate::analysis::Analysis;
use crate::lever::{Form, Lever, LeverKind};

pub(crate) fn kinds(agent: Agent) -> &'static [LeverKind] {
    match agent {
        Agent::Receivables => &receivables::LEVERS,
        Agent::Payables => &payables::LEVERS,
        Agent::Inventory => &inventory::LEVERS,
        Agent::CashFlow => &cash_flow::LEVERS,
    }
}

/// An agent's worthwhile levers, each priced alone on top of `plan`.
pub(crate) fn worthwhile(analysis: &Analysis, plan: &Plan, agent: Agent) -> Vec<Lever> {
    let levers = kinds(agent).iter().filter_map(|kind| Lever::build(kind, analysis, plan, &Form::default()));
    levers.filter(|lever| lever.is_material(analysis)).collect()
}
