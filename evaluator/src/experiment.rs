//! Replaying stored books under two versions of a prompt, and comparing the scores in pairs.

use wco_agents::{Adviser, Analysis, advise, cash_flow};
use wco_ledger::{Finding, Level, words};
use wco_llm::Session;
use wco_report::{Agent, Author, Case, Conclusion, Dimension, Gain, LeftOut, Means, PairedCase, Version};

use crate::prompts::Lineage;
use crate::{Dossier, judge, statistics};

/// For each of the two versions: expand, compress and judge.
pub const CALLS_PER_CASE: usize = 6;
/// Fewer cases give no interval.
pub const LEAST_CASES: usize = 5;

const LOWEST: Means =
    Means { relevance: 1.0, actionability: 1.0, financial_impact: 1.0, risk_awareness: 1.0, overall: 1.0 };

/// Of `cases`, the newest first, at most `most` that make a fair test, and those that would not.
///
/// Books of one date are one case however often they were run. Those that prompted an amendment in
/// either version are left out, since it was written to suit them.
pub fn choose<'a>(
    cases: &'a [Case],
    lineage: &Lineage,
    versions: [Version; 2],
    most: usize,
) -> (Vec<&'a Case>, Vec<LeftOut>) {
    let amendments: Vec<_> = versions.into_iter().flat_map(|version| lineage.in_force(version)).collect();
    let (mut chosen, mut left_out) = (Vec::<&Case>::new(), Vec::new());
    for case in cases.iter().filter(|case| !case.entries.is_empty()) {
        let prompted =
            amendments.iter().find(|it| it.evidence.runs.iter().any(|&(_, as_of)| as_of == case.as_of));
        let date = words::date(case.as_of);
        let reason = match prompted {
            Some(amendment) => format!("The books of {date} prompted version {}.", amendment.version),
            None if chosen.iter().any(|other| other.as_of == case.as_of) => {
                format!("A later run has the books of {date}.")
            }
            None if chosen.len() == most => break,
            None => {
                chosen.push(case);
                continue;
            }
        };
        left_out.push(LeftOut { run: case.run, reason });
    }
    (chosen, left_out)
}

/// The texts that the model wrote under `instruction`, and their mean scores; or why there are none.
///
/// The other agents' advice is the rules', and the judge is not told the version. Advice that fails the
/// code checks has the lowest scores, and is not judged.
pub async fn replay(
    session: &Session,
    analysis: &Analysis,
    agent: Agent,
    instruction: &str,
) -> Result<(Vec<String>, Means), String> {
    let adviser = |of| if of == agent { Adviser::Model { session, instruction } } else { Adviser::Rules };
    let mut peers = Vec::new();
    for specialist in Agent::SPECIALISTS {
        peers.push(advise(analysis, specialist, adviser(specialist)).await);
    }
    let roadmap = cash_flow::advise(analysis, &peers, adviser(Agent::CashFlow)).await;
    match failure(&roadmap.findings) {
        _ if roadmap.vetoed.contains(&agent) => return Ok((Vec::new(), LOWEST)),
        Some(finding) => return Err(finding.message.clone()),
        None => {}
    }
    let dossier = Dossier::of(analysis, &roadmap, agent);
    let verdict = judge(session, analysis, &dossier).await;
    let entries = roadmap.advice_of(agent).zip(&dossier.exhibits).zip(&verdict.scores);
    let by_model = entries.filter(|((advice, _), _)| advice.author == Author::Model);
    let (texts, scores): (Vec<_>, Vec<_>) =
        by_model.map(|((_, (_, exhibit)), score)| (exhibit.text.clone(), score)).unzip();
    let why = || {
        failure(&verdict.findings)
            .map_or("The agent has no advice on these books.".to_owned(), |it| it.message.clone())
    };
    Ok((texts, statistics::means(&scores).ok_or_else(why)?))
}

fn failure(findings: &[Finding]) -> Option<&Finding> {
    findings.iter().find(|finding| finding.level != Level::Info)
}

/// The candidate is better if the interval of its total gain is above zero and no dimension's is under it.
pub fn compare(cases: &[PairedCase]) -> (Vec<Gain>, Conclusion) {
    let gain = |dimension| {
        let differences: Vec<_> = cases
            .iter()
            .map(|it| it.candidate.scores.of(dimension) - it.baseline.scores.of(dimension))
            .collect();
        statistics::paired(&differences, dimension, LEAST_CASES)
    };
    let gains: Vec<_> = Dimension::and_total().filter(|_| !cases.is_empty()).map(gain).collect();
    let conclusion = match gains.last() {
        Some(total) if total.is_above_zero() && !gains.iter().any(Gain::is_under_zero) => Conclusion::Better,
        Some(total) if total.is_under_zero() => Conclusion::Worse,
        _ => Conclusion::NotEnoughEvidence,
    };
    (gains, conclusion)
}
