//! The company's current plan at today's prices. No step is chosen afresh.

use std::sync::Arc;

use wco_ledger::{Money, Share};
use wco_report::{Agent, Author, EarlierAdvice, Hold, IdleStep, Recommendation, Report, Repriced, State};

use super::planner::{Planned, Planner};
use crate::advice::Advice;
use crate::analysis::Analysis;
use crate::catalog::{self, cash_flow::DEFER_BILLS};
use crate::governance;
use crate::lever::{Form, Lever, Tuning};
use crate::payables::BillPayment;

impl Analysis {
    /// The roadmap then keeps the steps of `current`, which is a report with people's decisions on it.
    pub fn reprice(&mut self, current: Option<Arc<Report>>) {
        self.current = current;
    }
}

/// After its steps come any that a person has since accepted from outside it, or has taken back.
pub(super) fn planned<'a>(planner: &Planner<'a>, current: &Report, mut others: Vec<Advice>) -> Planned<'a> {
    let analysis = planner.analysis;
    let accepted =
        current.recommendations.iter().filter(|it| it.held_back.is_some() && it.state == State::Locked);
    let kept = current
        .steps()
        .map(|(_, advice)| advice)
        .chain(accepted)
        .map(|it| (it.key.as_str(), form(analysis, it)));
    let back = current
        .roadmap
        .rejected
        .iter()
        .filter(|it| it.is_undone)
        .map(|it| (it.key.as_str(), Form::default()));
    let idle = current.roadmap.repriced.iter().flat_map(|it| &it.idle).filter(|it| it.key != DEFER_BILLS.key);
    let back = idle.map(|it| (it.key.as_str(), Form::default())).chain(back);
    let mut seen = foldhash::HashSet::default();
    let step = |(key, form): (&str, Form)| {
        let mut lever = Lever::build(catalog::kind(key)?, analysis, &planner.base, &form)?;
        let whole = others.iter().position(|it| it.lever.key() == key).map(|at| others.remove(at));
        whole.iter().for_each(|whole| lever.inherit(&whole.lever));
        let lever = analysis.admit(lever).ok().filter(|it| !it.edits.is_empty())?;
        let inquiries = whole.map(|it| it.inquiries).unwrap_or_default();
        Some(governance::review(analysis, &planner.base, Advice::by_rules(lever, inquiries)))
    };
    let steps = kept.chain(back).filter(|(key, _)| seen.insert(*key)).filter_map(step).collect();
    for advice in others.iter_mut().filter(|it| !it.lever.edits.is_empty()) {
        let before = current.recommendations.iter().find(|it| it.key == advice.lever.key());
        let why = "It is not in the current plan. The next full analysis weighs it.";
        advice.held_back =
            Some((before.and_then(|it| it.held_for).unwrap_or(Hold::NotNeeded), why.to_owned()));
    }
    let mut planned = planner.follow(steps, delays(analysis, current), others);
    if let Some(delay) = planned.steps.last_mut().filter(|it| it.lever.key() == DEFER_BILLS.key)
        && let Ok(lever) = analysis.admit(delay.lever.clone())
    {
        delay.lever = lever;
    }
    planned
}

fn form(analysis: &Analysis, advice: &Recommendation) -> Form {
    let tuning = Tuning::ALL.iter().copied().find(|it| it.suffix() == advice.form.tuning).unwrap_or_default();
    let composed =
        advice.form.composed.as_ref().and_then(|(code, days)| Some((analysis.aliases.subject(code)?, *days)));
    let form = Form { composed, is_narrow: advice.form.is_narrow, ..Form::tuned(tuning) };
    let left = advice.start - analysis.books().as_of - 1 - form.days_waited();
    Form { delay: if advice.form.waits { left.max(0) } else { 0 }, ..form }
}

/// The bills that the plan pays late, if they are still open, on the days that were asked for.
fn delays(analysis: &Analysis, current: &Report) -> Vec<BillPayment> {
    let books = analysis.books();
    let step = current.steps().find(|(_, it)| it.key == DEFER_BILLS.key);
    let Some(((_, advice), ledger)) = step.zip(books.payables.as_ref()) else { return Vec::new() };
    let items = advice.worklist.items.iter();
    let asked: foldhash::HashMap<_, _> =
        items.filter_map(|it| Some(((it.name.as_str(), it.document.as_deref()?), it.date?))).collect();
    let delay = |(bill, it): (_, &wco_ledger::Document)| {
        let date = *asked
            .get(&(ledger.parties.name(it.party), it.number.as_str()))
            .filter(|&&day| day > books.as_of)?;
        Some(BillPayment { bill, date, saving: Money::ZERO, rate: Share::NONE, annual_return: None })
    };
    ledger.open().filter_map(delay).collect()
}

/// `keys` are those of today's steps.
pub(super) fn record(analysis: &Analysis, keys: &[&str]) -> Option<Repriced> {
    let current = analysis.current.as_ref()?;
    let mut repriced = current.roadmap.repriced.clone().unwrap_or_else(|| Repriced {
        planned_on: current.as_of,
        gap_then: current.gap_with_plan(),
        met_target_then: current.roadmap.target.as_ref().is_some_and(|it| it.met),
        idle: Vec::new(),
    });
    let gone = current.steps().filter(|(_, it)| !keys.contains(&it.key.as_str()));
    let idle = |(_, it): (_, &Recommendation)| IdleStep {
        key: it.key.clone(),
        title: it.title.clone(),
        lacks_ledger: false,
    };
    repriced.idle.extend(gone.map(idle));
    let is_rejected = |key: &str| current.roadmap.rejected.iter().any(|it| it.key == key);
    repriced.idle.retain(|it| !keys.contains(&it.key.as_str()) && !is_rejected(&it.key));
    for step in &mut repriced.idle {
        step.lacks_ledger = match catalog::kind(&step.key).map(|it| it.agent) {
            Some(Agent::Receivables) => analysis.balances.receivables.is_none(),
            Some(Agent::Payables) => analysis.balances.payables.is_none(),
            Some(Agent::Inventory) => analysis.balances.stock.is_none(),
            Some(Agent::CashFlow) | None => false,
        };
    }
    Some(repriced)
}

/// A model's words quote that day's figures, so they are kept with their date.
pub(super) fn earlier_advice(analysis: &Analysis, key: &str) -> Option<EarlierAdvice> {
    let current = analysis.current.as_ref()?;
    let advice = current.recommendations.iter().find(|it| it.key == key)?;
    let own = (advice.author == Author::Model).then(|| EarlierAdvice {
        as_of: current.as_of,
        text: advice.text.clone(),
        score: advice.score.as_ref().map(|it| it.overall),
    });
    own.or_else(|| advice.advised.clone())
}
