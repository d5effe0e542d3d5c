//! One call in which a model argues against each lever, from the stresses that code has priced.

use std::collections::BTreeMap;

use wco_agents::{Advice, Analysis, Brief, Draft, Roadmap, guard};
use wco_ledger::{Fact, Facts, Finding, FindingCode, Value};
use wco_llm::{AskError, Request, Role, Schema, Session};
use wco_report::Agent;

const CASE_CHARS: usize = 700;

#[derive(Clone, Debug, Default)]
pub struct Dissent {
    /// By lever key, with aliases for names.
    pub cases: BTreeMap<String, String>,
    pub findings: Vec<Finding>,
}

#[tracing::instrument(name = "devil's advocate", skip_all, fields(kind = "CHAIN"))]
pub async fn argue(session: &Session, analysis: &Analysis, roadmap: &Roadmap) -> Dissent {
    let stressed: Vec<_> =
        roadmap.entries.iter().map(|it| &it.advice).filter(|it| !it.review.stresses.is_empty()).collect();
    if stressed.is_empty() {
        return Dissent::default();
    }
    let mut brief = analysis.brief(Agent::CashFlow);
    stressed.iter().for_each(|advice| show(advice, &roadmap.facts, analysis, &mut brief));
    let cases = stressed.iter().map(|advice| (advice.lever.key(), Schema::text("The case against it")));
    let request = Request {
        label: "roadmap.advocate".to_owned(),
        system: include_str!("advocate.md").to_owned(),
        user: format!("{}\nArgue against each action.", analysis.send(&brief)),
        schema: Schema::object([("against", Schema::object(cases))]),
    };
    let check = |reply: &Reply| {
        guard(None, || {
            reply
                .against
                .values()
                .try_for_each(|it| brief.check(&Draft::new(it)))
                .map_err(|it| it.to_string())
        })
    };
    let (against, finding) = match session.ask(Role::Judge, request, check).await {
        Ok(reply) => (reply.against, None),
        Err(AskError::Rejected { reply, .. }) => {
            let message =
                "Some of the devil's advocate's arguments held figures of its own, and are withheld.";
            (reply.against, Some(Finding::info(FindingCode::ModelUngrounded, message)))
        }
        Err(AskError::Failed(failure)) => {
            let message = format!("No model argued against the steps. Their stress tests stand. {failure}");
            (BTreeMap::new(), Some(Finding::warning(failure.code(), message)))
        }
        Err(AskError::Rehearsal) => Default::default(),
    };
    let drafts = against.into_iter().map(|(key, text)| (key, Draft::new(&text)));
    let sound = drafts.filter(|(_, draft)| !draft.is_empty() && brief.check(draft).is_ok());
    let cases =
        sound.map(|(key, draft)| (key, draft.clipped(CASE_CHARS).fill(brief.listed(), analysis.currency())));
    Dissent { cases: cases.collect(), findings: finding.into_iter().collect() }
}

#[derive(Debug, serde::Deserialize)]
struct Reply {
    against: BTreeMap<String, String>,
}

fn show(advice: &Advice, facts: &Facts, analysis: &Analysis, brief: &mut Brief) {
    let (lever, review) = (&advice.lever, &advice.review);
    brief.heading(&format!("{}: {}", lever.key(), lever.title.fill(facts, analysis.currency())));
    brief.facts(["cash", "value"].iter().filter_map(|name| facts.get(&format!("lever.{}.{name}", lever.id))));
    for result in &review.stresses {
        brief.line(&format!(
            "{}. It {}.",
            result.case,
            if result.survived { "survives" } else { "does not survive" }
        ));
        let fact = |name, label, amount| {
            Fact::new(
                format!("{}.{}.{name}", lever.key(), result.stress.key()),
                label,
                Value::Money(amount),
                "",
            )
        };
        brief.facts(&[
            fact("cash", "Cash released then", result.cash_released),
            fact("value", "Value then", result.value),
        ]);
    }
    for agreement in &review.agreements {
        let stance = if agreement.agrees { "agrees" } else { "objects" };
        brief.line(&format!("{} {stance}. {}", agreement.agent.label(), agreement.reason));
    }
}
