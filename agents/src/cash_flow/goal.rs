//! A user's target: how far each step goes towards it, and what stands in the way.

use wco_ledger::{Money, words};
use wco_optimizer::Amount;
use wco_report::{Goal, GoalResult, Hold};

use crate::advice::Advice;
use crate::analysis::Analysis;
use crate::lever::Lever;

impl Analysis {
    /// The roadmap is then the least disruptive one that meets `goal`.
    pub fn aim_at(&mut self, goal: Option<Goal>) {
        self.goal = match goal {
            Some(Goal::Cash { amount, by }) => {
                let amount = self.currency().round(amount.decimal());
                let by = by.or(Some(self.engine.horizon.last()));
                Some(Goal::Cash { amount, by })
            }
            cycle => cycle.filter(|_| self.cycle.ccc.is_some()),
        };
    }
}

/// In the smallest unit of money, or in tenths of a day off the cycle.
pub(super) fn wanted(analysis: &Analysis) -> Option<Amount> {
    Some(match analysis.goal? {
        Goal::Cash { amount, .. } => analysis.currency().units(amount),
        Goal::Ccc { days, .. } => ((analysis.cycle.ccc? - days) * 10.0 - 1e-6).ceil() as Amount,
    })
}

/// In the units of [`wanted`].
pub(super) fn progress(analysis: &Analysis, lever: &Lever) -> Amount {
    match analysis.goal {
        Some(Goal::Cash { by, .. }) => analysis.currency().units(freed(lever, by)),
        Some(Goal::Ccc { by, .. }) => (-lever.days_by(by).unwrap_or_default() * 10.0).round() as Amount,
        None => 0,
    }
}

/// As cash, or as days off the cycle.
pub(super) fn part(analysis: &Analysis, lever: &Lever) -> f64 {
    match analysis.goal {
        Some(Goal::Cash { by, .. }) => freed(lever, by).to_f64(),
        Some(Goal::Ccc { .. }) | None => progress(analysis, lever) as f64 / 10.0,
    }
}

/// A payment that is only put off past the day frees nothing, though a discount on one does.
fn freed(lever: &Lever, by: Option<wco_ledger::Date>) -> Money {
    let cash = by.map_or(lever.price.cash_released, |by| lever.price.cash_by(by));
    if lever.is_timing() { cash.min(lever.price.one_off_profit) } else { cash }
}

pub(super) fn result(analysis: &Analysis, steps: &[Advice], others: &[Advice]) -> Option<GoalResult> {
    let asked = analysis.goal?;
    let levers = || steps.iter().map(|advice| &advice.lever);
    let done: Amount = levers().map(|lever| progress(analysis, lever)).sum();
    let reached = match asked {
        Goal::Cash { by, .. } => Goal::Cash { amount: levers().map(|it| freed(it, by)).sum(), by },
        Goal::Ccc { by, .. } => {
            Goal::Ccc { days: words::round(analysis.cycle.ccc? - done as f64 / 10.0, 1), by }
        }
    };
    let met = done >= wanted(analysis)?;
    Some(GoalResult {
        asked,
        reached,
        met,
        already_met: wanted(analysis)? <= 0,
        binding: if met { Vec::new() } else { binding(analysis, asked, steps, others) },
    })
}

fn binding(analysis: &Analysis, asked: Goal, steps: &[Advice], others: &[Advice]) -> Vec<String> {
    let worth = |all: &mut dyn Iterator<Item = &Advice>, by| match asked {
        Goal::Cash { .. } => words::money(all.map(|it| freed(&it.lever, by)).sum(), analysis.currency()),
        Goal::Ccc { .. } => words::days(-all.filter_map(|it| it.lever.days_by(by)).sum::<f64>()),
    };
    let mut binding = Vec::new();
    let total = |by| -> f64 {
        let part = |it: &Advice| match asked {
            Goal::Cash { .. } => freed(&it.lever, by).to_f64(),
            Goal::Ccc { .. } => -it.lever.days_by(by).unwrap_or_default(),
        };
        steps.iter().map(part).sum()
    };
    let complete = steps.iter().map(|it| it.lever.complete()).max();
    if let Some(complete) = complete.filter(|&it| total(None) > total(asked.by()) && Some(it) > asked.by()) {
        let in_all = worth(&mut steps.iter(), None);
        binding.push(format!(
            "Time: these steps give {in_all} once they have ramped up, by {}.",
            words::date(complete)
        ));
    }
    for (hold, what) in [(Hold::Contested, "Objections"), (Hold::Unaffordable, "The minimum cash")] {
        let held = || {
            others.iter().filter(|it| {
                it.held_back.as_ref().is_some_and(|(why, _)| *why == hold)
                    && progress(analysis, &it.lever) > 0
            })
        };
        let keys: Vec<_> =
            held().map(|advice| format!("“{}”", advice.lever.key().replace('_', " "))).collect();
        if !keys.is_empty() {
            binding.push(format!(
                "{what}: {} would give up to {} more.",
                words::list(&keys),
                worth(&mut held(), asked.by())
            ));
        }
    }
    let last = match analysis.current {
        Some(_) => "Only the current plan's steps were priced. A plan that is made afresh may meet it.",
        None => {
            "Every other lever that helps is taken in full, as far as the assumptions and your rejections allow."
        }
    };
    binding.push(last.to_owned());
    binding
}
