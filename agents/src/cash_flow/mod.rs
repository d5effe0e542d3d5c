//! The cash-flow agent: it chooses among the specialists' levers for the roadmap, and covers what that leaves.

mod bills;
mod candidates;
mod funding;
mod goal;
mod planner;
mod problem;
mod records;
mod repricing;
mod roadmap;

use rayon::prelude::*;
use wco_ledger::{Finding, FindingCode};
use wco_report::{Agent, Hold, Solo};

pub use roadmap::{Entry, Roadmap};

use crate::advice::{Advice, Counsel};
use crate::adviser::{Adviser, Consultation};
use crate::analysis::Analysis;
use crate::governance;
use candidates::Candidate;
use planner::{Planned, Planner};

/// `peers` is the specialists' counsel.
#[tracing::instrument(name = "cash_flow", skip_all, fields(kind = "AGENT", agent = "cash_flow", output))]
pub async fn advise(analysis: &Analysis, peers: &[Counsel], adviser: Adviser<'_>) -> Roadmap {
    let planner = Planner::new(analysis);
    let proposed = peers.iter().flat_map(|counsel| counsel.advice.iter().cloned()).collect();
    if let Some(current) = &analysis.current {
        let mut planned = repricing::planned(&planner, current, proposed);
        planned.add_own(analysis, &[]);
        return planned.finish(analysis, Vec::new(), peers.iter());
    }
    let candidates = candidates::of(analysis, &planner.base, &planner.spare, proposed);
    let (draft, alone) = tracing::info_span!("optimize", kind = "CHAIN")
        .in_scope(|| rayon::join(|| planner.best(&candidates), || alone(&planner, &candidates)));

    let delays = draft.steps.iter().map(|it| &it.lever).filter(|lever| lever.agent() == Agent::CashFlow);
    let levers = delays.cloned().chain(draft.own_levers(analysis)).collect();
    let mut consultation = Consultation::new(analysis, &draft.plan, Agent::CashFlow, levers);
    draft.describe(analysis, &mut consultation);
    let own = consultation.hold(adviser, peers).await;

    let mut planned = revise(&planner, candidates, draft, &own);
    planned.add_own(analysis, &own.advice);
    planned.finish(analysis, alone, peers.iter().chain([&own]))
}

/// Each specialist's best plan, with nobody else's cash to draw on. A target's plan is not chosen for its value, so
/// there is then nothing to compare.
fn alone(planner: &Planner, candidates: &[Candidate]) -> Vec<Solo> {
    let solo = |agent| {
        let own: Vec<_> = candidates
            .iter()
            .filter(|it| it.is_open() && it.advice().lever.agent() == agent)
            .cloned()
            .collect();
        let planned = (!own.is_empty()).then(|| planner.solve(own, false))?;
        Some(Solo {
            agent,
            value: planned.value(),
            cash_released: planned.steps.iter().map(|it| it.lever.price.cash_released).sum(),
            lowest: planner.analysis.engine.horizon.lowest(&planned.plan.balances()),
        })
    };
    Agent::SPECIALISTS.into_par_iter().filter(|_| planner.analysis.goal.is_none()).filter_map(solo).collect()
}

/// The plan in the adviser's order, and without the step that it drops, unless the minimum or the target needs that.
fn revise<'a>(
    planner: &Planner<'a>,
    mut candidates: Vec<Candidate>,
    draft: Planned<'a>,
    own: &Counsel,
) -> Planned<'a> {
    let composed = own.advice.iter().filter(|it| it.lever.form.composed.is_some());
    let repriced = composed.filter_map(|it| {
        Some(it.clone().on(it.lever.reformed(planner.analysis, &planner.base, &it.lever.form)?))
    });
    let mut tested = repriced
        .map(|it| Candidate::alone(governance::review(planner.analysis, &planner.base, it)))
        .peekable();
    if own.order.is_empty() && own.dropped.is_none() && tested.peek().is_none() {
        return draft;
    }
    candidates.extend(tested);
    // The sort is stable, so steps that the adviser left out of its order follow the rest in the rules' order.
    let place =
        |advice: &Advice| own.order.iter().position(|id| *id == advice.lever.id).unwrap_or(usize::MAX);
    candidates.sort_by_key(|candidate| place(candidate.advice()));
    let mut whole = planner.best(&candidates);
    let Some((id, reason)) = &own.dropped else { return whole };
    let Some(dropped) = candidates.iter_mut().find(|it| it.advice().lever.id == *id) else { return whole };
    let key = dropped.advice().lever.key().replace('_', " ");
    dropped.is_extra = false;
    dropped.forms[0].held_back =
        Some((Hold::Dropped, format!("The cash-flow adviser leaves it out: {reason}")));

    let without = planner.best(&candidates);
    let is_met =
        |it: &Planned| goal::result(planner.analysis, &it.steps, &[]).is_none_or(|result| result.met);
    if without.deepest_gap() <= whole.deepest_gap() && is_met(&without) {
        return without;
    }
    let message = format!(
        "The cash-flow adviser would leave out “{key}”, but the minimum cash or the target needs it, so it stays."
    );
    whole.findings.push(Finding::info(FindingCode::DropRefused, message));
    whole
}
