//! After a judged run: decide a trial that has run its course, or find the weakness to amend.

use jiff::Timestamp;
use statrs::statistics::Statistics;
use wco_ledger::{Finding, FindingCode, Learning, words};
use wco_report::{
    Agent, Amendment, Author, Case, CaseEntry, Conduct, Dimension, Evidence, Example, Gain, PromptStatus,
    Sample, Score, Version, Yardstick,
};

use super::{Decision, Lineage};
use crate::statistics::{self, marks};

/// A dimension whose rolling mean is under this is weak.
pub(super) const PASS_MARK: f64 = 6.0;
const TRIAL_RUNS: usize = 3;
const EXAMPLES: usize = 3;
/// A smaller fall is not worth a reader's attention, however sure it is.
const NOTABLE_FALL: f64 = 1.0;

#[derive(Debug, Default)]
pub struct Review {
    /// The end of a trial.
    pub decision: Option<Decision>,
    pub weakness: Option<Weakness>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct Weakness {
    pub agent: Agent,
    pub dimension: Dimension,
    /// Its conduct is left for the caller to fill in.
    pub evidence: Evidence,
}

/// A score of advice that the model wrote. The rules' advice says nothing of a prompt.
#[derive(Clone, Copy)]
pub(super) struct Scored<'a> {
    pub case: &'a Case,
    pub entry: &'a CaseEntry,
    pub score: &'a Score,
}

fn of_case(case: &Case) -> impl Iterator<Item = Scored<'_>> {
    let by_model = case.entries.iter().filter(|entry| entry.author == Author::Model);
    by_model.filter_map(move |entry| Some(Scored { case, entry, score: entry.score.as_ref()? }))
}

fn is_scored(case: &Case) -> bool {
    of_case(case).next().is_some()
}

fn comparable<'a>(
    cases: &'a [Case],
    version: Version,
    yardstick: &'a Yardstick,
) -> impl Iterator<Item = &'a Case> {
    cases.iter().filter(move |case| {
        case.judged.as_ref().is_some_and(|(used, by)| (*used, by) == (version, yardstick))
    })
}

pub(super) fn scored<'a>(
    cases: &'a [Case],
    version: Version,
    yardstick: &'a Yardstick,
) -> impl Iterator<Item = Scored<'a>> {
    comparable(cases, version, yardstick).flat_map(of_case)
}

/// `cases` are this run's, and then the agent's judged ones, the newest first.
pub fn review(lineage: &Lineage, cases: &[Case], settings: Learning, now: Timestamp) -> Review {
    // A run in which the adviser or the judge was down adds no evidence.
    let latest = cases.first().filter(|case| is_scored(case)).and_then(|case| case.judged.as_ref());
    let findings = latest.and_then(|(_, yardstick)| fall(lineage.agent, cases, yardstick, settings));
    let mut review = Review { findings: findings.into_iter().collect(), ..Review::default() };
    let open = lineage
        .newest_with(&[PromptStatus::Proposed, PromptStatus::Trial])
        .and_then(|it| lineage.amendment(it));
    match (open, latest) {
        _ if !settings.enabled => {}
        (Some(trial), _) => {
            let by_scores = || weigh(trial, cases, &latest?.1, settings);
            review.decision = veto(trial, cases).or_else(by_scores).map(|(status, reason, gains)| {
                let (version, agent) = (trial.version, name(lineage.agent));
                let message =
                    format!("Version {version} of the {agent} prompt is {}. {reason}", status.label());
                Decision {
                    amendment: None,
                    event: lineage.event(version, status, &reason, gains, now),
                    finding: Finding::info(FindingCode::PromptTrialEnded, message),
                }
            });
        }
        (None, Some((version, yardstick))) => {
            let window: Vec<_> = scored(cases, *version, yardstick).take(settings.window).collect();
            review.weakness = weakness(lineage.agent, &window, yardstick, settings);
        }
        (None, None) => {}
    }
    review
}

/// How a trial ends, why, and its gains over its parent.
type Ending = (PromptStatus, String, Vec<Gain>);

/// One reply that fails the code checks ends a trial at once, whatever the rest scored.
fn veto(trial: &Amendment, cases: &[Case]) -> Option<Ending> {
    let reason = "A reply under it failed the code checks, which no score overrides.";
    let is_vetoed = cases.iter().any(|case| case.vetoed == Some(trial.version));
    is_vetoed.then(|| (PromptStatus::RolledBack, reason.to_owned(), Vec::new()))
}

/// None until the trial has enough runs and enough scores under this yardstick.
fn weigh(trial: &Amendment, cases: &[Case], yardstick: &Yardstick, settings: Learning) -> Option<Ending> {
    let runs = comparable(cases, trial.version, yardstick).filter(|case| is_scored(case)).count();
    let [new, old] = [trial.version, trial.parent].map(|version| {
        scored(cases, version, yardstick).take(settings.window).map(|it| it.score).collect::<Vec<_>>()
    });
    (runs >= TRIAL_RUNS && new.len() >= settings.least_scores)
        .then(|| decide(trial, &new, &old, settings.least_scores))
}

/// The mean under which so many scores are weak. A few can average under the pass mark by chance, so they
/// must also be three standard errors under a sound 7, taking a judge's noise as one point: 5.27 for three
/// scores, and the pass mark itself from nine.
fn bar(scores: usize) -> f64 {
    PASS_MARK.min(7.0 - 3.0 / (scores as f64).sqrt())
}

/// The window holds only the prompt in force, or old scores would call for what has been mended.
fn weakness(agent: Agent, window: &[Scored], yardstick: &Yardstick, settings: Learning) -> Option<Weakness> {
    let scores: Vec<_> = window.iter().map(|it| it.score).collect();
    // Of equally weak dimensions, the one that weighs most.
    let rank = |it: &Dimension| {
        (scores.iter().map(|score| u32::from(score.mark(*it))).sum::<u32>(), 100 - it.weight_percent())
    };
    let dimension = Dimension::ALL.into_iter().min_by_key(rank)?;
    if scores.len() < settings.least_scores || marks(&scores, Some(dimension)).mean() >= bar(scores.len()) {
        return None;
    }
    let mut worst = window.to_vec();
    worst.sort_by_key(|it| it.score.mark(dimension));
    let example = |it: &Scored| Example {
        text: it.entry.exhibit.text.clone(),
        mark: it.score.mark(dimension),
        reason: it.score.reason(dimension).to_owned(),
    };
    let mut runs: Vec<_> = window.iter().map(|it| (it.case.run, it.case.as_of)).collect();
    runs.dedup();
    let sample =
        Sample { yardstick: yardstick.clone(), count: scores.len(), means: statistics::means(&scores)? };
    let examples = worst.iter().take(EXAMPLES).map(example).collect();
    Some(Weakness {
        agent,
        dimension,
        evidence: Evidence { scores: sample, runs, examples, conduct: Conduct::default() },
    })
}

/// It is kept only if the interval of its gain, in the dimension that it aims at, is above zero and no
/// dimension's mean has fallen.
fn decide(trial: &Amendment, new: &[&Score], old: &[&Score], least: usize) -> Ending {
    if old.len() < least {
        let reason = "Its parent has too few scores under the same adviser, judge and rubric to compare.";
        return (PromptStatus::RolledBack, reason.to_owned(), Vec::new());
    }
    let gains: Vec<_> =
        Dimension::and_total().map(|dimension| statistics::unpaired(new, old, dimension, least)).collect();
    let aimed = statistics::unpaired(new, old, Some(trial.dimension), least);
    let moved = format!("{} moved by {}", trial.dimension.label(), aimed.words());
    let fallen =
        gains.iter().find_map(|gain| gain.dimension.filter(|_| gain.mean < 0.0).map(|it| (it, gain)));
    let (status, reason) = match fallen {
        _ if !aimed.is_above_zero() => (PromptStatus::RolledBack, format!("{moved}, which is no sure gain.")),
        Some((other, gain)) => (
            PromptStatus::RolledBack,
            format!("{moved}, but {} fell by {}.", other.label().to_lowercase(), -gain.mean),
        ),
        None => (PromptStatus::Kept, format!("{moved}, and no dimension fell.")),
    };
    (status, reason, gains)
}

/// The latest scores against those before, under any adviser and prompt, since a change of either may be the cause.
fn fall(agent: Agent, cases: &[Case], now: &Yardstick, settings: Learning) -> Option<Finding> {
    let is_same_judge = |case: &&Case| {
        case.judged.as_ref().is_some_and(|(_, by)| (&by.judge, &by.rubric) == (&now.judge, &now.rubric))
    };
    let mut scores = cases.iter().filter(is_same_judge).flat_map(of_case).map(|it| it.score);
    let recent: Vec<_> = scores.by_ref().take(settings.least_scores).collect();
    let earlier: Vec<_> = scores.take(settings.window).collect();
    let (now, then) = (statistics::means(&recent)?, statistics::means(&earlier)?);
    let gain = statistics::unpaired(&recent, &earlier, None, settings.least_scores);
    let message = format!(
        "The {} agent's scores have fallen from {} to {}. Read its advice with care, and look for a change of prompt or model.",
        name(agent),
        words::number(then.overall, 2),
        words::number(now.overall, 2),
    );
    (gain.is_under_zero() && gain.mean <= -NOTABLE_FALL)
        .then(|| Finding::warning(FindingCode::ScoresFell, message))
}

pub(super) fn name(agent: Agent) -> String {
    agent.label().to_lowercase()
}
