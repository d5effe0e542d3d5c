//! The records of a finished run.

use jiff::Timestamp;
use wco_evaluator::Dossier;
use wco_ledger::{Finding, FindingCode};
use wco_report::{Agent, Case, CaseEntry, ModelUse, RecommendationId, Report, RunId, Version, Yardstick};

use crate::pipeline::Outcome;

pub(crate) fn report(
    outcome: &Outcome,
    run: RunId,
    created_at: Timestamp,
    model: Option<ModelUse>,
    demo: bool,
    lessons: Vec<Finding>,
) -> Report {
    let Outcome { analysis, roadmap, verdicts, dissent, .. } = outcome;
    let books = analysis.books();
    let mut recommendations = roadmap.recommendations(analysis, run, created_at);
    for advice in &mut recommendations {
        advice.case_against = dissent.cases.get(&advice.key).map(|case| analysis.aliases.reveal(case));
    }
    for (agent, verdict) in verdicts {
        for (recommendation, score) in
            recommendations.iter_mut().filter(|it| it.agent == agent).zip(&verdict.scores)
        {
            recommendation.score = Some(wco_evaluator::named(score, &analysis.aliases));
        }
    }
    let sources = [&books.findings, &analysis.findings, &outcome.findings, &roadmap.findings].into_iter();
    let sources = sources
        .chain(verdicts.values().map(|verdict| &verdict.findings))
        .chain([&dissent.findings, &lessons]);
    let mut findings: Vec<_> = sources.flatten().cloned().collect();
    findings.sort_by_key(|finding| finding.level);
    Report {
        run,
        created_at,
        company: books.settings.name.clone(),
        company_id: books.settings.id.clone(),
        as_of: books.as_of,
        currency: books.currency(),
        objective: books.settings.objective.clone(),
        demo,
        incomplete: books.skipped_rows > 0 || analysis.forecast.overrides_unread,
        forecast_only: false,
        unreconciled: books.findings.iter().any(|finding| finding.code == FindingCode::Unreconciled),
        saved: true,
        ccc: analysis.cycle,
        benchmark: books.settings.benchmark.clone(),
        receivables: analysis.receivables_section(),
        payables: analysis.payables_section(),
        inventory: analysis.inventory_section(),
        facility: analysis.facility.clone(),
        forecast: analysis.forecast.clone(),
        liquidity: analysis.liquidity.clone(),
        group: analysis.group.clone(),
        overrides: books.overrides.clone(),
        scenario: books.scenario.as_ref().map(|_| analysis.outcome()),
        downside: analysis.downside(),
        scenarios: Vec::new(),
        trend: wco_forecast::trend(books, analysis.inventory_value()),
        backtest: None,
        recommendations,
        roadmap: roadmap.record(analysis, run),
        model,
        second_look: outcome.second_look.clone(),
        findings,
        facts: roadmap.named_facts(analysis),
    }
}

/// `advised` is the prompt's version and the advising model, if there was one.
pub(crate) fn case(outcome: &Outcome, run: RunId, agent: Agent, advised: Option<(Version, &str)>) -> Case {
    let Outcome { analysis, roadmap, verdicts, .. } = outcome;
    let scores = &verdicts[agent].scores;
    let numbered = roadmap
        .entries
        .iter()
        .map(|entry| &entry.advice)
        .zip(1..)
        .filter(|(it, _)| it.lever.agent() == agent);
    let exhibits = Dossier::of(analysis, roadmap, agent).exhibits;
    let entries =
        numbered.zip(exhibits).enumerate().map(|(at, ((advice, number), (lever, exhibit)))| CaseEntry {
            recommendation: RecommendationId::new(run, number),
            key: advice.lever.key().to_owned(),
            lever,
            author: advice.author,
            extent: advice.lever.extent.clone(),
            exhibit,
            score: scores.get(at).cloned(),
        });
    let judged = advised.zip(scores.first()).map(|((version, adviser), score)| {
        (
            version,
            Yardstick {
                adviser: adviser.to_owned(),
                judge: score.judge.clone(),
                rubric: score.rubric.clone(),
            },
        )
    });
    let vetoed = advised.map(|(version, _)| version).filter(|_| roadmap.vetoed.contains(&agent));
    Case { run, as_of: analysis.books().as_of, agent, judged, vetoed, entries: entries.collect() }
}
