//! Chooses the steps with the optimizer, then replays them in decimals, each after those before it.

use wco_forecast::Plan;
use wco_ledger::{Finding, Money};
use wco_optimizer::{Amount, Problem};
use wco_report::{Hold, Solver};

use super::candidates::Candidate;
use super::problem::{self, ROUNDING};
use super::{bills, goal};
use crate::advice::Advice;
use crate::analysis::Analysis;
use crate::catalog::cash_flow::DEFER_BILLS;
use crate::governance;
use crate::lever::{Form, Lever};
use crate::payables::BillPayment;

/// Levers overlap, so a replay can fall short of the solver's sums. It then solves again, allowing for that.
const MOST_SOLVES: usize = 5;

pub(super) struct Planner<'a> {
    pub analysis: &'a Analysis,
    pub base: Plan<'a>,
    /// How far each day of the chosen path is above the minimum; empty without accounts.
    pub spare: Vec<Money>,
}

pub(super) struct Planned<'a> {
    pub plan: Plan<'a>,
    pub steps: Vec<Advice>,
    pub others: Vec<Advice>,
    pub solver: Solver,
    pub findings: Vec<Finding>,
    /// As [`Planner::spare`], with every step taken.
    pub spare: Vec<Money>,
}

/// The solver's answer: candidates' places with their forms as priced alone, and the bills to pay late.
struct Picked {
    steps: Vec<(usize, Advice)>,
    delays: Vec<BillPayment>,
    solver: Solver,
}

/// What earlier replays fell short by.
struct Allowance {
    daily: Vec<Money>,
    goal: Amount,
}

impl<'a> Planner<'a> {
    pub fn new(analysis: &'a Analysis) -> Planner<'a> {
        let forecast = &analysis.forecast;
        let on_path = analysis.on_path(forecast.daily_cash.clone());
        let spare = on_path.into_iter().map(|cash| cash - forecast.minimum_cash).collect();
        Planner { analysis, base: analysis.engine.plan(), spare }
    }

    /// Suppliers are asked to wait only if nothing else keeps the minimum, and it lifts the low point by a tenth
    /// of the gap or more.
    pub fn best(&self, candidates: &[Candidate]) -> Planned<'a> {
        let mut plain = self.solve(candidates.to_vec(), false);
        let gap = plain.deepest_gap();
        if gap.is_zero() {
            return plain;
        }
        let mut late = self.solve(candidates.to_vec(), true);
        let is_worth_it = (gap - late.deepest_gap()).decimal() * rust_decimal::Decimal::TEN >= gap.decimal();
        let Some(delay) = late.steps.last_mut().filter(|it| is_worth_it && it.lever.key() == DEFER_BILLS.key)
        else {
            return plain;
        };
        match self.analysis.admit(delay.lever.clone()) {
            Err(rejected) => plain.findings.push(rejected),
            Ok(lever) => {
                *delay = governance::review(self.analysis, &self.base, Advice::by_rules(lever, Vec::new()));
                if !delay.is_contested() {
                    return late;
                }
                delay.hold(Hold::Contested);
                plain.others.push(delay.clone());
            }
        }
        plain
    }

    pub fn solve(&self, mut candidates: Vec<Candidate>, can_defer: bool) -> Planned<'a> {
        let mut allowance = Allowance { daily: vec![Money::ZERO; self.spare.len()], goal: 0 };
        let mut picked = self.pick(&candidates, &allowance, can_defer);
        let (mut plan, mut steps) = self.replay(&picked);
        for _ in 1..MOST_SOLVES {
            if !self.learn(&picked, &steps, &mut candidates, &mut allowance) {
                break;
            }
            picked = self.pick(&candidates, &allowance, can_defer);
            (plan, steps) = self.replay(&picked);
        }
        // Whatever the solver said, only a plan that keeps the floor in decimals is proposed.
        while let Some(at) = self.culprit(&steps).filter(|&at| at < picked.steps.len()) {
            candidates[picked.steps.remove(at).0].hold(Hold::Unaffordable);
            (plan, steps) = self.replay(&picked);
        }
        let is_met = goal::wanted(self.analysis).is_some_and(|wanted| self.progress(&steps) >= wanted);
        let is_left = |&(at, ref it): &(usize, Candidate)| {
            !it.is_extra && picked.steps.iter().all(|(step, _)| *step != at)
        };
        let others = candidates.into_iter().enumerate().filter(is_left).map(|(_, mut candidate)| {
            if candidate.is_open() {
                candidate.hold(self.why_not(&candidate.advice().lever, is_met));
            }
            candidate.forms.swap_remove(0)
        });
        let spare = self.spare.iter().zip(gained(&steps)).map(|(&spare, gained)| spare + gained).collect();
        Planned { plan, others: others.collect(), steps, solver: picked.solver, findings: Vec::new(), spare }
    }

    /// These very steps, whatever the solver would choose.
    pub fn follow(&self, steps: Vec<Advice>, delays: Vec<BillPayment>, others: Vec<Advice>) -> Planned<'a> {
        let solver = Solver { decisions: 0, objective: 0.0, bound: 0.0, gap: 0.0 };
        let (plan, steps) =
            self.replay(&Picked { steps: steps.into_iter().enumerate().collect(), delays, solver });
        let spare = self.spare.iter().zip(gained(&steps)).map(|(&spare, gained)| spare + gained).collect();
        Planned { plan, steps, others, solver, findings: Vec::new(), spare }
    }

    fn pick(&self, candidates: &[Candidate], allowance: &Allowance, can_defer: bool) -> Picked {
        let analysis = self.analysis;
        let open = || candidates.iter().enumerate().filter(|(_, it)| it.is_open());
        let by_bill = open().find(|(_, it)| it.is_by_bill());
        let discounts = by_bill.map_or(&[][..], |(_, it)| &it.discounts);
        let bills = bills::choices(analysis, discounts, open().map(|(_, it)| &it.advice().lever), can_defer);
        let whole: Vec<_> = open().filter(|(_, it)| !it.is_by_bill()).collect();
        let of_lever = |(_, it): &(usize, &Candidate)| {
            problem::of_lever(analysis, &Vec::from_iter(it.forms.iter().map(|it| &it.lever)))
        };
        let mut decisions: Vec<_> = whole.iter().map(of_lever).collect();
        decisions.extend(problem::of_bills(
            analysis,
            &bills,
            by_bill.is_some_and(|(_, it)| it.advice().lever.acceptance().is_some()),
        ));
        let spare = self
            .spare
            .iter()
            .zip(&allowance.daily)
            .map(|(&spare, &less)| analysis.currency().units(spare - less));
        let problem = Problem {
            spare: spare.collect(),
            goal: goal::wanted(analysis).map(|it| it + allowance.goal),
            decisions,
        };
        let solution = wco_optimizer::solve(&problem);

        let (of_levers, of_bills) = solution.picks.split_at(whole.len());
        let forms = whole
            .iter()
            .zip(of_levers)
            .filter_map(|(&(at, it), pick)| Some((at, it.forms[(*pick)?].clone())));
        let payments = bills.iter().zip(of_bills).filter_map(|(bill, pick)| Some(bill.payments[(*pick)?]));
        let (early, delays): (Vec<_>, Vec<_>) =
            payments.partition(|payment| payment.rate > wco_ledger::Share::NONE);
        let discounts = by_bill.and_then(|(at, it)| Some((at, self.with_payments(it.advice(), early)?)));
        let mut steps: Vec<_> = forms.chain(discounts).collect();
        steps.sort_by_key(|&(at, _)| at);
        Picked {
            steps,
            delays,
            solver: problem::record(analysis, &problem.decisions, solution.value, solution.bound),
        }
    }

    fn with_payments(&self, advice: &Advice, payments: Vec<BillPayment>) -> Option<Advice> {
        if payments == advice.lever.form.payments.as_deref().unwrap_or(&self.analysis.payables.taken)
            && !payments.is_empty()
        {
            return Some(advice.clone());
        }
        let form = Form { payments: Some(payments.into()), ..advice.lever.form.clone() };
        let lever = advice.lever.reformed(self.analysis, &self.base, &form)?;
        Some(advice.clone().on(lever).stressed(self.analysis, &self.base))
    }

    /// The delays come last, as they answer what the rest leave.
    fn replay(&self, picked: &Picked) -> (Plan<'a>, Vec<Advice>) {
        let mut plan = self.base.clone();
        let mut steps = Vec::from_iter(picked.steps.iter().map(|(_, it)| it.clone()));
        steps.iter_mut().for_each(|advice| advice.lever.price = plan.apply(&advice.lever.edits));
        let form = Form { payments: Some(picked.delays.as_slice().into()), ..Form::default() };
        if let Some(lever) = Lever::build(&DEFER_BILLS, self.analysis, &plan, &form) {
            plan.apply(&lever.edits);
            steps.push(Advice::by_rules(lever, Vec::new()));
        }
        (plan, steps)
    }

    /// Whether the replay shows something that the solver should know.
    fn learn(
        &self,
        picked: &Picked,
        steps: &[Advice],
        candidates: &mut [Candidate],
        allowance: &mut Allowance,
    ) -> bool {
        let mut has_learned = false;
        for ((at, alone), step) in picked.steps.iter().zip(steps) {
            let is_overtaken = alone.lever.value().is_positive() && !step.lever.value().is_positive();
            let is_useless = step.lever.kind.spends_cash || step.lever.price.most_moved().is_zero();
            if step.is_contested() || (is_overtaken && is_useless && step.lever.acceptance().is_none()) {
                candidates[*at].forms[0] = step.clone();
                candidates[*at].hold(if step.is_contested() { Hold::Contested } else { Hold::DoesNotPay });
                has_learned = true;
            }
        }
        let alone: Vec<_> =
            picked.steps.iter().map(|(_, it)| it).chain(&steps[picked.steps.len()..]).cloned().collect();
        let days = self.spare.iter().zip(gained(&alone).into_iter().zip(gained(steps)));
        for (allowed, (&spare, (expected, actual))) in allowance.daily.iter_mut().zip(days) {
            if (spare + actual).is_negative() && expected - actual > *allowed {
                (*allowed, has_learned) = (expected - actual, true);
            }
        }
        let missed = self.progress(&alone) - self.progress(steps);
        if goal::wanted(self.analysis).is_some_and(|wanted| self.progress(steps) < wanted)
            && missed > allowance.goal
        {
            (allowance.goal, has_learned) = (missed, true);
        }
        has_learned
    }

    /// The step that takes most from the first day that is taken under the floor, or further under it.
    fn culprit(&self, steps: &[Advice]) -> Option<usize> {
        let units = |amount| self.analysis.currency().units(amount);
        let allowed = |spare: Money| if spare.is_negative() { ROUNDING } else { units(spare) };
        let day = self
            .spare
            .iter()
            .zip(gained(steps))
            .position(|(&spare, gained)| -units(gained) > allowed(spare))?;
        (0..steps.len())
            .min_by_key(|&at| steps[at].lever.price.daily.0[..=day].iter().copied().sum::<Money>())
    }

    fn progress(&self, steps: &[Advice]) -> Amount {
        steps.iter().map(|advice| goal::progress(self.analysis, &advice.lever)).sum()
    }

    fn why_not(&self, lever: &Lever, is_goal_met: bool) -> Hold {
        match self.analysis.goal {
            Some(_) if goal::progress(self.analysis, lever) < 0 => Hold::NotNeeded,
            _ if lever.acceptance().is_some() => Hold::Unaffordable,
            Some(_) if is_goal_met || goal::progress(self.analysis, lever) == 0 => Hold::NotNeeded,
            None if !lever.value().is_positive() => Hold::DoesNotPay,
            _ => Hold::Unaffordable,
        }
    }
}

impl Planned<'_> {
    pub fn deepest_gap(&self) -> Money {
        -self.spare.iter().copied().min().unwrap_or_default().min(Money::ZERO)
    }

    pub fn value(&self) -> Money {
        self.steps.iter().map(|advice| advice.lever.value()).sum()
    }
}

/// What the steps have added by each day's close.
fn gained(steps: &[Advice]) -> Vec<Money> {
    let mut daily = wco_forecast::Daily::ZERO;
    steps.iter().for_each(|advice| daily += &advice.lever.price.daily);
    daily.balances(Money::ZERO)
}
