//! The choices that are worth most while every day's cash stays above a floor. It knows nothing of ledgers.
//!
//! A small problem is searched in full. A larger one is solved as a linear programme, then rounded, repaired and
//! improved in whole numbers. Every limit is on size, so the answer does not depend on the machine's speed.

mod groups;
mod model;
mod polish;
mod relaxation;
mod search;
#[cfg(test)]
mod tests;

use groups::Groups;
use model::{Model, State};
use relaxation::{Aim, Relaxation};

/// Beyond this, decisions of one class are bundled and taken together.
const MOST_DECISIONS: usize = 5_000;
/// Up to this many combinations are all searched.
const EXACT_COMBINATIONS: usize = 1 << 20;

/// A larger problem is searched too, over at most this many decisions and for this many steps.
const MOST_SEARCHED: usize = 64;
const SEARCH_STEPS: usize = 1 << 18;

/// A whole number of the currency's smallest unit.
pub type Amount = i128;

/// In order of rank, a plan takes no day under the floor or further under it; leaves the least shortfall, summed
/// over the days; comes nearest to the goal; and has the most value.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// How far each day closes above the floor if nothing is done. Negative is a shortfall.
    pub spare: Vec<Amount>,
    /// What the choices' `progress` should add up to.
    pub goal: Option<Amount>,
    pub decisions: Vec<Decision>,
}

/// At most one of its choices is taken.
#[derive(Clone, Debug, Default)]
pub struct Decision {
    pub choices: Vec<Choice>,
    /// Decisions of one class have the same choices, in proportion to their size.
    pub class: Option<Class>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class(pub usize);

#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub value: Amount,
    /// Cash in or out, by day from 0. A day past the last counts nowhere.
    pub flows: Vec<(usize, Amount)>,
    pub progress: Amount,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// For each decision, the choice taken.
    pub picks: Vec<Option<usize>>,
    pub value: Amount,
    /// No plan that does as well on each day's shortfall and on the goal is worth more.
    pub bound: Amount,
}

pub fn solve(problem: &Problem) -> Solution {
    let bundles = Groups::bundles(&problem.decisions, MOST_DECISIONS);
    let model = Model::of(problem, &bundles);
    let mut plan = State::cautious(&model);
    polish::polish(&mut plan, &model.floors);
    let all: Vec<_> = (0..model.decisions.len()).collect();
    let is_small = model.combinations(all.iter().copied()) <= EXACT_COMBINATIONS;
    let headroom = if all.is_empty() || (is_small && !bundles.are_merged()) {
        search::best_of(&mut plan, &all, 2 * EXACT_COMBINATIONS + 1);
        0
    } else {
        let bound = by_stages(&mut plan) + plan.value;
        // Decisions of no class are few and lumpy, so rounding does worst on them.
        let lumpy: Vec<_> = all
            .iter()
            .copied()
            .filter(|&at| model.decisions[at].class.is_none())
            .take(MOST_SEARCHED)
            .collect();
        search::best_of(&mut plan, &lumpy, SEARCH_STEPS);
        let is_proven = all.len() <= MOST_SEARCHED && search::best_of(&mut plan, &all, SEARCH_STEPS);
        if is_proven && !bundles.are_merged() { 0 } else { (bound - plan.value).max(0) }
    };
    let picks = bundles.spread(&model.picks(&plan));
    let taken = problem.decisions.iter().zip(&picks).filter_map(|(it, pick)| it.choices.get((*pick)?));
    let value = taken.map(|choice| choice.value).sum();
    Solution { picks, value, bound: value + headroom }
}

/// Each stage keeps what those before it won. Gives how much more the last stage's programme finds.
fn by_stages(plan: &mut State) -> Amount {
    let model = plan.model;
    let (relaxation, mut bound) = (Relaxation::of(model), None);
    let mut floors = model.floors.clone();
    for aim in [Aim::Shortfall, Aim::Goal, Aim::Value] {
        let rows = aim.rows(model);
        let is_met = rows.clone().all(|row| plan.levels[row] >= model.wanted[row]);
        if let Some(relaxed) =
            (aim == Aim::Value || !is_met).then(|| relaxation.solve(aim, &floors)).flatten()
        {
            let mut rounded = State::new(model, relaxed.picks);
            polish::polish(&mut rounded, &floors);
            if rounded.score() < plan.score() {
                *plan = rounded;
            }
            polish::polish(plan, &floors);
            polish::exchange(plan, &relaxed.split);
            bound = relaxed.bound;
        }
        rows.for_each(|row| floors[row] = plan.levels[row].min(model.wanted[row]));
    }
    let unconstrained =
        || model.decisions.iter().filter_map(|it| it.choices.iter().map(|it| it.value).max()).sum();
    (bound.unwrap_or_else(unconstrained) - plan.value).max(0)
}
