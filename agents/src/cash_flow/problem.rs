//! Levers and bills in the optimizer's terms.

use wco_forecast::DAYS;
use wco_ledger::Money;
use wco_optimizer::{Amount, Choice, Decision};
use wco_report::{Disruption, Goal, Solver};

use super::bills::Bill;
use super::goal;
use crate::analysis::Analysis;
use crate::catalog::movable::MOVE_PAYMENTS;
use crate::lever::Lever;
use crate::payables::{BillPayment, Classes};

/// Estimates are rounded as running totals, so an untouched day can move by this many cents.
pub(super) const ROUNDING: Amount = 5;
/// Fine enough for a small bill's share of a point.
const PARTS_OF_A_POINT: Amount = 1_000;

/// `forms` are of one lever, the soonest first.
pub(super) fn of_lever(analysis: &Analysis, forms: &[&Lever]) -> Decision {
    let units = |amount| analysis.currency().units(amount);
    let choice = |lever: &&Lever| {
        let mut levels: Vec<_> = lever.price.daily.balances(Money::ZERO).into_iter().map(units).collect();
        levels.iter_mut().filter(|level| (-ROUNDING..0).contains(*level)).for_each(|level| *level = 0);
        // A later start only pushes spending past week 13, so the last day still counts what a prompt start spends.
        let prompt = forms.iter().find(|other| other.form.is_narrow == lever.form.is_narrow);
        if let Some(prompt) = prompt.filter(|_| lever.form.delay > 0) {
            levels[DAYS - 1] = levels[DAYS - 1].min(units(prompt.price.daily.total()));
        }
        let flows = (0..DAYS).map(|day| (day, levels[day] - day.checked_sub(1).map_or(0, |day| levels[day])));
        let value = match analysis.goal {
            Some(_) => -(lever.disruption() as Amount) * PARTS_OF_A_POINT - Amount::from(lever.form.delay),
            None => units(lever.value()),
        };
        // A person has chosen it or marked its payments as movable, or it frees cash for nothing.
        let is_wanted = lever.acceptance().is_some()
            || lever.key() == MOVE_PAYMENTS.key
            || (value == 0 && lever.price.cash_released.is_positive());
        Choice {
            value: if is_wanted { value.max(1) } else { value },
            flows: flows.filter(|&(_, cash)| cash != 0).collect(),
            progress: goal::progress(analysis, lever),
        }
    };
    Decision { choices: forms.iter().map(choice).collect(), class: None }
}

/// `are_discounts_accepted` if a person has accepted taking them.
pub(super) fn of_bills(analysis: &Analysis, bills: &[Bill], are_discounts_accepted: bool) -> Vec<Decision> {
    let engine = &analysis.engine;
    let units = |amount| analysis.currency().units(amount);
    let mean = (units(bills.iter().map(|bill| bill.owed).sum()) / bills.len().max(1) as Amount).max(1);
    let choice = |bill: &Bill, payment: &BillPayment| {
        let owed = units(bill.owed);
        let is_early = payment.date <= bill.usual;
        let disruption = if is_early { Disruption::Internal } else { Disruption::Request };
        let points = (Amount::from(disruption.points()) * PARTS_OF_A_POINT * owed / mean).max(1);
        let value = match analysis.goal {
            Some(_) if is_early && are_discounts_accepted => 1,
            Some(_) => -points,
            None => units(payment.value(engine)),
        };
        let flows = payment.flows(engine);
        let progress = match analysis.goal {
            Some(Goal::Cash { by: Some(by), .. }) if is_early && by >= payment.date => {
                let last = engine.horizon.day(by).unwrap_or(DAYS);
                flows.iter().filter(|&&(day, _)| day <= last).map(|(_, cash)| cash).sum()
            }
            _ => 0,
        };
        Choice { value, flows, progress }
    };
    let mut classes = Classes::for_bills(bills.len());
    let decision = |bill: &Bill| Decision {
        choices: bill.payments.iter().map(|it| choice(bill, it)).collect(),
        class: classes.of(engine, &bill.payments),
    };
    bills.iter().map(decision).collect()
}

pub(super) fn record(analysis: &Analysis, decisions: &[Decision], value: Amount, bound: Amount) -> Solver {
    let in_one =
        if analysis.goal.is_some() { PARTS_OF_A_POINT } else { 10_i128.pow(analysis.currency().decimals()) };
    Solver {
        decisions: decisions.iter().filter(|decision| !decision.choices.is_empty()).count(),
        objective: value as f64 / in_one as f64,
        bound: bound as f64 / in_one as f64,
        gap: wco_ledger::words::round((bound - value) as f64 / bound.abs().max(value.abs()).max(1) as f64, 6),
    }
}
