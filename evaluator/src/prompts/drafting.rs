//! Writing amendments: one call drafts them all, code vets each, and a template stands in.

use std::collections::BTreeMap;

use jiff::Timestamp;
use wco_agents::{Analysis, Brief, clip, guard};
use wco_ledger::{Finding, FindingCode, words};
use wco_llm::{AskError, Request, Role, Schema, Session};
use wco_report::{Amendment, Author, Dimension, PromptStatus, Version};

use super::review::{PASS_MARK, name};
use super::vetting::vet;
use super::{Decision, Lineage, Weakness};

const EXAMPLE_CHARS: usize = 600;
const WITHDRAWN_SHOWN: usize = 3;

type Reply = BTreeMap<String, String>;

/// For each weakness, its amendment; or a finding, if none is left to try.
#[tracing::instrument(name = "amend prompts", skip_all, fields(kind = "CHAIN"))]
pub async fn amend(
    session: &Session,
    analysis: &Analysis,
    weak: &[(&Lineage, Weakness)],
    now: Timestamp,
) -> (Vec<Decision>, Vec<Finding>) {
    let drafts = draft(session, analysis, weak).await;
    let (mut decisions, mut findings) = (Vec::new(), Vec::new());
    for (lineage, Weakness { agent, dimension, evidence }) in weak {
        let drafted = drafts
            .get(agent.key())
            .and_then(|text| vet(text, analysis).ok())
            .map(|text| (text, Author::Model));
        let is_untried = |(text, _): &(String, Author)| {
            lineage.amendments.iter().all(|it| (&it.text, it.dimension) != (text, *dimension))
        };
        let cause = format!(
            "{} averaged {} over {}, under {PASS_MARK:.1}.",
            dimension.label(),
            words::number(evidence.scores.means.of(Some(*dimension)), 2),
            words::count(evidence.scores.count, "score"),
        );
        let Some((text, author)) =
            drafted.into_iter().chain([(template(*dimension).to_owned(), Author::Rules)]).find(is_untried)
        else {
            let message = format!(
                "The {} agent is weak, and every amendment on offer has been tried. {cause} Try another model.",
                name(*agent)
            );
            findings.push(Finding::warning(FindingCode::PromptStillWeak, message));
            continue;
        };
        let version = Version(lineage.newest().0 + 1);
        let (status, next) = match analysis.books().settings.learning.needs_approval {
            true => (PromptStatus::Proposed, "waits for a person's approval".to_owned()),
            false => (PromptStatus::Trial, "is on trial from the next run".to_owned()),
        };
        let message = format!("Version {version} of the {} prompt {next}. {cause}", name(*agent));
        let event = lineage.event(version, status, &cause, Vec::new(), now);
        let (agent, dimension, evidence) = (*agent, *dimension, evidence.clone());
        let amendment =
            Amendment { agent, version, parent: lineage.head(), dimension, text, author, cause, evidence };
        decisions.push(Decision {
            amendment: Some(amendment),
            event,
            finding: Finding::info(FindingCode::PromptAmended, message),
        });
    }
    (decisions, findings)
}

/// Empty if the model fails, since a template then serves.
async fn draft(session: &Session, analysis: &Analysis, weak: &[(&Lineage, Weakness)]) -> Reply {
    let mut brief = Brief::new(analysis.currency());
    weak.iter().for_each(|(lineage, weakness)| describe(&mut brief, lineage, weakness));
    let request = Request {
        label: "prompts.amend".to_owned(),
        system: include_str!("drafting.md").to_owned(),
        user: format!("{}\nWrite the lessons.", brief.text()),
        schema: Schema::object(weak.iter().map(|(_, it)| (it.agent.key(), Schema::text("The lesson")))),
    };
    let check = |reply: &Reply| {
        let each = |(agent, text): (&String, &String)| {
            vet(text, analysis).map(drop).map_err(|fault| format!("For {agent}: {fault}"))
        };
        guard(None, || reply.iter().try_for_each(each))
    };
    match session.ask(Role::Adviser, request, check).await {
        Ok(reply) | Err(AskError::Rejected { reply, .. }) => reply,
        Err(AskError::Failed(_) | AskError::Rehearsal) => Reply::new(),
    }
}

fn describe(brief: &mut Brief, lineage: &Lineage, Weakness { agent, dimension, evidence }: &Weakness) {
    brief.heading(agent.key());
    brief.line(&format!(
        "Weak dimension: {}, at {} out of 10.",
        dimension.label(),
        evidence.scores.means.of(Some(*dimension))
    ));
    for example in &evidence.examples {
        brief.quote(&format!("Advice marked {}", example.mark), &clip(&example.text, EXAMPLE_CHARS));
        brief.quote("The judge's reason", &example.reason);
    }
    let conduct = evidence.conduct;
    if let Some(milliseconds) = conduct.median_milliseconds {
        brief.line(&format!(
            "Of its last {} calls, {} failed, {} were repairs and {} stated figures of their own. The median took {milliseconds} ms.",
            conduct.calls, conduct.failures, conduct.repairs, conduct.ungrounded
        ));
    }
    lineage.in_force(lineage.head()).iter().for_each(|it| brief.quote("A lesson in force", &it.text));
    let withdrawn =
        lineage.amendments.iter().rev().filter(|it| lineage.status(it.version) == PromptStatus::RolledBack);
    withdrawn.take(WITHDRAWN_SHOWN).for_each(|it| brief.quote("Tried and withdrawn", &it.text));
}

pub(super) fn template(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::Relevance => {
            "Open each recommendation by saying how it serves the CFO's objective, and quote the fact that makes it matter for this company now."
        }
        Dimension::Actionability => {
            "In each recommendation, say who acts, what they do first, with which customers, suppliers or items, and by which date."
        }
        Dimension::FinancialImpact => {
            "In each recommendation, quote the one-off cash and when it arrives, then the yearly profit and any cost, each apart from the others."
        }
        Dimension::RiskAwareness => {
            "For each recommendation, name the likeliest way for it to fail in this company, the sign to watch for, and what to do then."
        }
    }
}
