//! One call that scores all of an agent's recommendations against the rubric.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use tracing::Span;
use wco_agents::{Aliases, Analysis, Brief, Draft, guard};
use wco_ledger::{Finding, FindingCode};
use wco_llm::{AskError, Request, Role, Schema, Session};
use wco_report::{Dimension, Reasons, Score};

use crate::{Dossier, dossier};

/// Change it with any change to `rubric.md`: scores are compared only under one version.
pub const RUBRIC_VERSION: &str = "1";
const RUBRIC: &str = include_str!("rubric.md");
const REASON_CHARS: usize = 400;
const WITHHELD: &str = "The reason is withheld, because it held a figure that is not in the books.";

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// One for each exhibit, or none if the call failed. Their reasons still hold aliases.
    pub scores: Vec<Score>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Deserialize)]
struct Marks {
    relevance_reason: String,
    relevance: u8,
    actionability_reason: String,
    actionability: u8,
    financial_impact_reason: String,
    financial_impact: u8,
    risk_awareness_reason: String,
    risk_awareness: u8,
}

type Reply = BTreeMap<String, Marks>;

#[tracing::instrument(skip_all, fields(kind = "EVALUATOR", title = format!("judge {}", case.agent.key()), agent = case.agent.key(), scores, fault))]
pub async fn judge(session: &Session, analysis: &Analysis, case: &Dossier) -> Verdict {
    if case.exhibits.is_empty() {
        return Verdict::default();
    }
    // Letters, since a judge that is told to write no digits should not meet them as names.
    let names: Vec<_> =
        ('a'..='z').take(case.exhibits.len()).map(|letter| format!("recommendation_{letter}")).collect();
    let mut brief = case.brief.clone();
    for (name, (_, exhibit)) in names.iter().zip(&case.exhibits) {
        brief.heading(name);
        dossier::show(exhibit, &mut brief);
    }
    let request = Request {
        label: format!("{}.judge", case.agent.key()),
        system: RUBRIC.to_owned(),
        user: format!("{}\nScore each recommendation.", analysis.send(&brief)),
        schema: Schema::object(names.iter().map(|name| (name.as_str(), marks_schema()))),
    };
    let check = |reply: &Reply| {
        let mut reasons = reply.values().flat_map(Marks::reasons);
        guard(None, || reasons.try_for_each(|reason| brief.check(&reason)).map_err(|fault| fault.to_string()))
    };
    let agent = case.agent.label().to_lowercase();
    let (reply, finding) = match session.ask(Role::Judge, request, check).await {
        Ok(reply) => (reply, None),
        Err(AskError::Rejected { reply, .. }) => {
            let message = format!(
                "Some of the judge's reasons on the {agent} advice held figures of its own, and are withheld."
            );
            (reply, Some(Finding::info(FindingCode::ModelUngrounded, message)))
        }
        Err(AskError::Failed(failure)) => (
            Reply::new(),
            Some(Finding::warning(failure.code(), format!("The {agent} advice is not scored. {failure}"))),
        ),
        Err(AskError::Rehearsal) => (Reply::new(), None),
    };
    let judge = session.model(Role::Judge).id();
    let scores = names.iter().map(|name| Some(reply.get(name)?.score(&brief, analysis, judge)));
    let scores: Vec<_> = scores.collect::<Option<_>>().unwrap_or_default();
    let keyed =
        case.exhibits.iter().zip(&scores).map(|((key, _), score)| json!({"key": key, "score": score}));
    let fault = finding.as_ref().filter(|_| scores.is_empty()).map(|finding| finding.message.as_str());
    Span::current().record("scores", Value::from_iter(keyed).to_string()).record("fault", fault);
    Verdict { scores, findings: finding.into_iter().collect() }
}

/// A score with the names put back in its reasons.
pub fn named(score: &Score, aliases: &Aliases) -> Score {
    let [relevance, actionability, financial_impact, risk_awareness] =
        Dimension::ALL.map(|it| aliases.reveal(score.reason(it)));
    Score { reasons: Reasons { relevance, actionability, financial_impact, risk_awareness }, ..score.clone() }
}

fn marks_schema() -> Schema {
    Schema::object(Dimension::ALL.into_iter().flat_map(|dimension| {
        [
            (format!("{}_reason", dimension.key()), Schema::text("")),
            (dimension.key().to_owned(), Schema::integer(1, 10)),
        ]
    }))
}

impl Marks {
    fn reasons(&self) -> [Draft; 4] {
        let reasons = [
            &self.relevance_reason,
            &self.actionability_reason,
            &self.financial_impact_reason,
            &self.risk_awareness_reason,
        ];
        reasons.map(|reason| Draft::new(reason))
    }

    fn score(&self, brief: &Brief, analysis: &Analysis, judge: &str) -> Score {
        let [relevance, actionability, financial_impact, risk_awareness] =
            self.reasons().map(|reason| match brief.check(&reason) {
                Ok(()) => reason.clipped(REASON_CHARS).fill(brief.listed(), analysis.currency()),
                Err(_) => WITHHELD.to_owned(),
            });
        Score {
            relevance: self.relevance,
            actionability: self.actionability,
            financial_impact: self.financial_impact,
            risk_awareness: self.risk_awareness,
            overall: overall([
                self.relevance,
                self.actionability,
                self.financial_impact,
                self.risk_awareness,
            ]),
            reasons: Reasons { relevance, actionability, financial_impact, risk_awareness },
            judge: judge.to_owned(),
            rubric: RUBRIC_VERSION.to_owned(),
        }
    }
}

/// The weighted mean of the four marks, in the order of [`Dimension::ALL`].
fn overall(marks: [u8; 4]) -> f64 {
    let hundredths: u32 =
        Dimension::ALL.into_iter().zip(marks).map(|(it, mark)| it.weight_percent() * u32::from(mark)).sum();
    f64::from(hundredths) / 100.0
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn score(marks: [u8; 4]) -> Score {
        let [relevance, actionability, financial_impact, risk_awareness] = [(); 4].map(|()| String::new());
        let reasons = Reasons { relevance, actionability, financial_impact, risk_awareness };
        let [relevance, actionability, financial_impact, risk_awareness] = marks;
        let (overall, judge, rubric) = (overall(marks), String::new(), String::new());
        Score { relevance, actionability, financial_impact, risk_awareness, overall, reasons, judge, rubric }
    }

    #[test]
    fn the_total_weighs_actionability_most_and_risk_least() {
        for (marks, expected) in
            [([8, 7, 9, 6], 7.55), ([10, 10, 10, 10], 10.0), ([1, 10, 1, 1], 3.7), ([1, 1, 1, 10], 2.8)]
        {
            assert_eq!(overall(marks), expected);
        }
    }
}
