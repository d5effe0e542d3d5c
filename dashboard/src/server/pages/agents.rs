//! The agents at work, their scores and their prompts.

use askama::Template;
use axum::extract::Query;
use serde::Deserialize;
use wco_ledger::words;
use wco_orchestrator::OpenRun;
use wco_report::{Agent, Job, JobId, PromptVersion, Role, StoredScore};

use super::amendments::{self, Amendment};
use super::{Frame, Shown, Which, trace};
use crate::charts::LineChart;
use crate::parts::Table;
use crate::server::guard::Visitor;

const SCORES: usize = 600;

#[derive(Deserialize)]
pub struct Watched {
    job: Option<JobId>,
}

#[derive(Template)]
#[template(path = "app/agents.html")]
struct Agents {
    /// The one asked for, or one under way.
    job: Option<Job>,
    may_run: bool,
    /// Why the model gave less than it was asked for.
    failures: Vec<String>,
    cards: Vec<Card>,
    has_scores: bool,
    scores: Option<LineChart>,
    amendments: Vec<Amendment>,
    timeline: Option<Table>,
    phoenix: Option<String>,
}

struct Card {
    agent: Agent,
    has_run: bool,
    facts: Vec<(&'static str, String)>,
}

pub async fn page(visitor: Visitor, Query(which): Query<Which>, Query(watched): Query<Watched>) -> Shown {
    let (workspace, role) = (&visitor.workspace, visitor.workspace.member.role);
    let job = match &watched.job {
        Some(id) => Some(workspace.job(id).await?),
        None => workspace.jobs(1).await?.pop().filter(|job| !job.state.has_ended()),
    };
    let (run, scores) = (which.advised(&visitor).await?, workspace.scores(SCORES).await?);
    if run.is_none() && job.is_none() {
        return Frame::empty("Agents", &visitor).await;
    }
    let (mut cards, mut amendments) = (Vec::new(), Vec::new());
    for agent in Agent::ALL {
        let versions = workspace.history().prompts(agent).await?;
        cards.push(Card {
            agent,
            has_run: run.is_some(),
            facts: run.iter().flat_map(|run| facts(agent, run, &versions)).collect(),
        });
        amendments.extend(amendments::of(&versions, role >= Role::Approver));
    }
    let (trace, phoenix) = match &run {
        Some(run) => run.trace().await.ok().unzip(),
        None => (None, None),
    };
    let findings = run.iter().flat_map(|run| &run.report().findings).filter(|it| it.code.is_about_a_model());
    let page = Agents {
        failures: findings.map(|it| it.message.clone()).collect(),
        job,
        may_run: role >= Role::Analyst,
        cards,
        has_scores: !scores.is_empty(),
        scores: over_time(&scores),
        amendments,
        timeline: trace.as_ref().and_then(trace::timeline),
        phoenix: phoenix.flatten(),
    };
    Frame { title: "Agents", visitor: &visitor, which: &which, run: run.as_ref() }.show(&page).await
}

fn mean(scores: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = scores.fold((0.0, 0.0), |(sum, count), score| (sum + score, count + 1.0));
    (count > 0.0).then(|| words::round(sum / count, 2))
}

fn facts(agent: Agent, run: &OpenRun, versions: &[PromptVersion]) -> [(&'static str, String); 4] {
    let report = run.report();
    let advice = report.recommendations.iter().filter(|it| it.agent == agent);
    let cash = report
        .steps()
        .filter(|(_, it)| it.agent == agent || agent == Agent::CashFlow)
        .map(|(step, _)| step.cash_released)
        .sum();
    let score = mean(advice.clone().filter_map(|it| Some(it.score.as_ref()?.overall)));
    [
        ("Recommendations", advice.count().to_string()),
        (
            if agent == Agent::CashFlow { "Whole roadmap" } else { "Cash in the roadmap" },
            words::money(cash, report.currency),
        ),
        ("Judge’s score", score.map_or("Not judged".to_owned(), words::tenths)),
        (
            "Prompt in force",
            versions
                .iter()
                .rfind(|it| it.in_force)
                .map(|it| format!("Version {}", it.version))
                .unwrap_or_default(),
        ),
    ]
}

/// Each run's mean for each agent. `scores` has the newest first.
fn over_time(scores: &[StoredScore]) -> Option<LineChart> {
    let of_runs: Vec<_> = scores.iter().rev().filter(|it| it.text.is_none()).collect();
    let point = |run: &[&StoredScore]| {
        let means = Agent::ALL
            .map(|agent| mean(run.iter().filter(|it| it.agent == Some(agent)).map(|it| it.score.overall)));
        (run[0].created_at.strftime("%-d %b").to_string(), means)
    };
    let points: Vec<_> = of_runs
        .chunk_by(|one, next| one.created_at.as_second() == next.created_at.as_second())
        .map(point)
        .collect();
    let series = Agent::ALL
        .into_iter()
        .enumerate()
        .map(|(at, agent)| (agent.label(), points.iter().map(|it| it.1[at]).collect()));
    let days: Vec<_> = points.iter().map(|it| it.0.clone()).collect();
    LineChart::new("Mean score in each run, out of 10", &days, series.collect(), words::tenths)
}
