//! An adviser's own action: the shape asked for, and its price.

use serde::Deserialize;
use wco_forecast::Plan;
use wco_ledger::{Finding, FindingCode};
use wco_llm::Schema;
use wco_report::{Agent, Author};

use crate::advice::Advice;
use crate::analysis::Analysis;
use crate::catalog::composed;
use crate::lever::{Form, Lever};
use crate::text::{Brief, Draft, Subject};

const MOST_SUBJECTS: usize = 8;
const REASON_CHARS: usize = 400;

#[derive(Debug, Deserialize)]
pub(super) struct OwnAction {
    subject: String,
    days: u16,
    wait_weeks: u8,
    reason: String,
}

fn subjects(analysis: &Analysis, agent: Agent) -> Vec<Subject> {
    match agent {
        Agent::CashFlow => composed::payments(analysis).take(MOST_SUBJECTS).collect(),
        Agent::Receivables | Agent::Payables => analysis.subjects(agent),
        Agent::Inventory => Vec::new(),
    }
}

/// None for an agent with nothing to compose one of.
pub(super) fn schema(analysis: &Analysis, agent: Agent) -> Option<Schema> {
    let codes: Vec<_> = subjects(analysis, agent).into_iter().map(|it| analysis.aliases.code(it)).collect();
    let days = if agent == Agent::CashFlow {
        "How much later the payment is made"
    } else {
        "The new terms, at most thirty days from the present ones"
    };
    let action = Schema::object([
        ("reason", Schema::text("Why, with figures only as placeholders")),
        ("subject", Schema::choice(codes.iter().copied())),
        ("days", Schema::integer(1, 120).described(days)),
        ("wait_weeks", Schema::integer(0, 12).described("Before it starts")),
    ]);
    (!codes.is_empty()).then(|| {
        Schema::list(action, 0, 1).described("An action of your own that no lever covers; usually none")
    })
}

impl OwnAction {
    /// The error says why it is no advice.
    pub fn advice(
        &self,
        analysis: &Analysis,
        plan: &Plan,
        agent: Agent,
        brief: &Brief,
    ) -> Result<Advice, Finding> {
        let subject = analysis.aliases.subject(&self.subject);
        let form = Form {
            composed: subject.map(|it| (it, self.days)),
            delay: 7 * i32::from(self.wait_weeks),
            ..Form::default()
        };
        let lever = composed::kind(agent).and_then(|kind| Lever::build(kind, analysis, plan, &form));
        let lever = lever.filter(|it| it.is_material(analysis)).ok_or_else(|| {
            let message = format!("The {} adviser's own action is outside the assumptions or changes too little, so it is left out.", agent.label().to_lowercase());
            Finding::info(FindingCode::ProposalRefused, message)
        })?;
        let rules = Advice::by_rules(analysis.admit(lever)?, Vec::new());
        let reason = Some(Draft::new(&self.reason).clipped(REASON_CHARS))
            .filter(|it| brief.check(it).is_ok())
            .unwrap_or_default();
        Ok(Advice { author: Author::Model, text: Draft::new(&format!("{} {reason}", rules.text)), ..rules })
    }
}
