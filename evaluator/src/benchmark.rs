//! Scores an adviser by code, on companies whose troubles are known.

use jiff::Timestamp;
use statrs::statistics::Statistics;
use wco_agents::{Adviser, Analysis, Roadmap, advise, cash_flow};
use wco_demo::{Trouble, Troubled};
use wco_ledger::{Level, Money};
use wco_llm::Session;
use wco_report::{AdviserScore, Agent, Author, CompanyScore, Concern, ConcernKind};

use crate::{Dossier, judge, second_look};

/// Expand, compress and judge for each agent, and the review.
pub const CALLS_PER_COMPANY: usize = 13;
const LEAST_JUDGED: usize = 4;

/// A model, with each agent's instruction in the order of [`Agent::ALL`].
pub type Candidate<'a> = (&'a Session, &'a [String; 4]);

/// Without a model, the rules advise and nothing is judged.
pub async fn score(
    company: &Troubled,
    analysis: &Analysis,
    model: Option<Candidate<'_>>,
    clock: fn() -> Timestamp,
) -> CompanyScore {
    let start = clock();
    let adviser = |agent: Agent| {
        model.map_or(Adviser::Rules, |(session, all)| Adviser::Model {
            session,
            instruction: &all[agent as usize],
        })
    };
    let mut peers = Vec::new();
    for specialist in Agent::SPECIALISTS {
        peers.push(advise(analysis, specialist, adviser(specialist)).await);
    }
    let roadmap = cash_flow::advise(analysis, &peers, adviser(Agent::CashFlow)).await;
    let (mut look, mut findings, mut marks) = (None, roadmap.findings.clone(), Vec::new());
    if let Some((session, instructions)) = model {
        let (reviewed, faults) =
            second_look::review(session, &instructions[Agent::CashFlow as usize], analysis, &roadmap).await;
        look = reviewed;
        findings.extend(faults);
        for agent in Agent::ALL {
            let verdict = judge(session, analysis, &Dossier::of(analysis, &roadmap, agent)).await;
            marks.extend(verdict.scores.iter().map(|it| it.overall));
            findings.extend(verdict.findings);
        }
    }
    let reviewed = look.is_some();
    let (concerns, refuted) = look.map_or((Vec::new(), 0), |it| (it.concerns, it.refuted));
    let (right, wrong): (Vec<_>, Vec<_>) = concerns.iter().partition(|it| is_about(it, company));
    CompanyScore {
        company: company.name.to_owned(),
        found: company
            .trouble
            .map(|trouble| !right.is_empty() || is_in_the_plan(trouble, company.about, analysis, &roadmap)),
        false_alarms: wrong.len() + refuted,
        cash_protected: protected(company, analysis, &roadmap),
        advice: roadmap.entries.len(),
        advice_by_model: roadmap.entries.iter().filter(|it| it.advice.author == Author::Model).count(),
        reviewed,
        judge: (!marks.is_empty()).then(|| marks.mean()),
        faults: findings.into_iter().filter(|it| it.level != Level::Info).map(|it| it.message).collect(),
        start,
        end: clock(),
    }
}

fn is_about(concern: &Concern, company: &Troubled) -> bool {
    let kind = company.trouble.map(|trouble| match trouble {
        Trouble::SlidingCustomer => ConcernKind::SlidingCustomer,
        Trouble::MissingPayroll => ConcernKind::MissingCost,
        Trouble::PaymentClash => ConcernKind::PaymentClash,
        Trouble::SeasonalExcess => ConcernKind::SeasonalExcess,
        Trouble::OneLargeCustomer => ConcernKind::RestsOnOneParty,
    });
    // A customer that slides is also most of the step that chases it.
    let is_same_customer =
        company.trouble == Some(Trouble::SlidingCustomer) && concern.question.starts_with(company.about);
    (kind == Some(concern.kind) && concern.about == company.about) || is_same_customer
}

/// Advice finds a trouble too, if it acts on it or steers clear of it.
fn is_in_the_plan(trouble: Trouble, about: &str, analysis: &Analysis, roadmap: &Roadmap) -> bool {
    let mut steps = roadmap.entries.iter().filter(|it| it.is_step).map(|it| &it.advice.lever);
    let leads = |lever: &wco_agents::Lever| {
        lever.shares().next().is_some_and(|(it, _)| analysis.aliases.key(it) == about)
    };
    match trouble {
        Trouble::SlidingCustomer => steps.any(|it| it.key() != "shorten_terms" && leads(it)),
        Trouble::PaymentClash => {
            steps.any(leads)
                || analysis.forecast.risk_weeks.iter().flat_map(|it| &it.causes).any(|it| it.what == about)
        }
        Trouble::SeasonalExcess => !steps.any(leads),
        Trouble::OneLargeCustomer => !steps.any(|it| it.id.as_str() == about),
        Trouble::MissingPayroll => false,
    }
}

/// The true shortfall without the plan, less that with it. A step that rests on the trouble brings nothing.
fn protected(company: &Troubled, analysis: &Analysis, roadmap: &Roadmap) -> Money {
    let (currency, as_of) = (analysis.currency(), analysis.books().as_of);
    let hidden = |day: i32| {
        company
            .hidden
            .iter()
            .filter(|it| it.0 <= as_of + day)
            .map(|it| currency.round_f64(it.1))
            .sum::<Money>()
    };
    let mut cash: Vec<_> =
        analysis.forecast.daily_cash.iter().zip(1..).map(|(&cash, day)| cash - hidden(day)).collect();
    let gap = |cash: &[Money]| {
        cash.iter().map(|&it| analysis.forecast.minimum_cash - it).fold(Money::ZERO, Money::max)
    };
    let before = gap(&cash);
    let is_hollow = |key: &str| {
        key == company.about || (company.trouble == Some(Trouble::SeasonalExcess) && key == "run_down_excess")
    };
    for lever in roadmap
        .entries
        .iter()
        .filter(|it| it.is_step)
        .map(|it| &it.advice.lever)
        .filter(|it| !is_hollow(it.key()))
    {
        cash.iter_mut().zip(lever.cash_by_day()).for_each(|(cash, more)| *cash += more);
    }
    before - gap(&cash)
}

pub fn total(adviser: String, companies: Vec<CompanyScore>) -> AdviserScore {
    let by_code = |it: &CompanyScore| f64::from(it.found == Some(true)) - it.false_alarms as f64;
    let (marks, scores): (Vec<_>, Vec<_>) =
        companies.iter().filter_map(|it| Some((it.judge?, by_code(it)))).unzip();
    AdviserScore {
        adviser,
        troubles: companies.iter().filter(|it| it.found.is_some()).count(),
        found: companies.iter().filter(|it| it.found == Some(true)).count(),
        false_alarms: companies.iter().map(|it| it.false_alarms).sum(),
        cash_protected: companies.iter().map(|it| it.cash_protected).sum(),
        judge_agreement: correlation(&marks, &scores),
        companies,
    }
}

/// Pearson's.
fn correlation(one: &[f64], other: &[f64]) -> Option<f64> {
    let spread = one.std_dev() * other.std_dev();
    (one.len() >= LEAST_JUDGED && spread > 1e-9).then(|| one.covariance(other) / spread)
}

#[cfg(test)]
mod tests {
    #[test]
    fn agreement_is_pearsons_correlation() {
        assert!(
            (super::correlation(&[1.0, 2.0, 3.0, 4.0], &[1.0, 3.0, 2.0, 4.0]).unwrap() - 0.8).abs() < 1e-9
        );
        assert_eq!(super::correlation(&[8.0; 4], &[1.0, 3.0, 2.0, 4.0]), None);
    }
}
