//! An agent's system instruction.

use wco_report::Agent;

/// Amendments go before the rules, which say that nothing overrides them.
pub fn instruction(agent: Agent, amendments: &[&str]) -> String {
    let role = match agent {
        Agent::Receivables => include_str!("../receivables/prompt.md"),
        Agent::Payables => include_str!("../payables/prompt.md"),
        Agent::Inventory => include_str!("../inventory/prompt.md"),
        Agent::CashFlow => include_str!("../cash_flow/prompt.md"),
    };
    let points: String = amendments.iter().map(|amendment| format!("- {amendment}\n")).collect();
    let lessons =
        if points.is_empty() { points } else { format!("# Lessons from earlier reviews\n\n{points}\n") };
    format!("{role}\n{}\n{lessons}{}", include_str!("method.md"), include_str!("rules.md"))
}
