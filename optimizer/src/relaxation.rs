//! The linear programme, in which a class of decisions may be split in any shares, and its rounding.

use std::ops::Range;

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, Variable, microlp, variable};

use crate::Amount;
use crate::groups::Groups;
use crate::model::Model;

/// The simplex method takes about a second at this size. A larger programme is not attempted.
const MOST_VARIABLES: usize = 10_000;
/// Of the largest amount. Floats must not make a plan that just fits look as if it does not.
const TOLERANCE: f64 = 1e-9;
/// The largest amount is scaled to this, which keeps the smallest well above the solver's own tolerance.
const LARGEST: f64 = 1e3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aim {
    Shortfall,
    Goal,
    Value,
}

impl Aim {
    /// The rows whose lack it lessens.
    pub fn rows(self, model: &Model) -> Range<usize> {
        match self {
            Aim::Shortfall => 0..model.days,
            Aim::Goal => model.days..model.wanted.len(),
            Aim::Value => 0..0,
        }
    }
}

pub(crate) struct Relaxation<'a> {
    model: &'a Model,
    pools: Vec<Pool>,
    /// One of the programme's units, as an amount.
    unit: f64,
}

/// Decisions that the programme takes as one.
struct Pool {
    /// Each with its share of the pool, the largest first.
    members: Vec<(usize, f64)>,
    /// For each choice, the members' value and their effects.
    choices: Vec<(Amount, Vec<Amount>)>,
}

pub(crate) struct Relaxed {
    pub picks: Vec<usize>,
    /// The decisions that rounding could as well have gone the other way on.
    pub split: Vec<usize>,
    /// If the aim was value.
    pub bound: Option<Amount>,
}

impl<'a> Relaxation<'a> {
    pub fn of(model: &'a Model) -> Relaxation<'a> {
        let kinds = model.decisions.iter();
        let kinds =
            kinds.map(|it| Some((it.class?, it.choices.iter().map(|it| it.pick).collect::<Vec<_>>())));
        let pools: Vec<_> =
            Groups::by_class(kinds).0.iter().map(|members| Pool::of(model, members)).collect();
        let amounts =
            pools.iter().flat_map(|pool| &pool.choices).flat_map(|(value, rest)| rest.iter().chain([value]));
        let largest = amounts.map(|amount| amount.abs()).max().unwrap_or_default().max(1);
        Relaxation { model, pools, unit: largest as f64 / LARGEST }
    }

    /// None if it is too large, or the solver fails.
    pub fn solve(&self, aim: Aim, floors: &[Amount]) -> Option<Relaxed> {
        if self.pools.iter().map(|pool| pool.choices.len()).sum::<usize>() > MOST_VARIABLES {
            return None;
        }
        let (model, scaled) = (self.model, |amount: Amount| amount as f64 / self.unit);
        let (mut variables, mut objective, mut constraints) =
            (ProblemVariables::new(), Expression::default(), Vec::new());
        // A row is stated as its change from the day before, so that a bill touches two rows and not ninety.
        let before = |row: usize| row.checked_sub(1).filter(|_| row < model.days);
        let mut changes = vec![Expression::default(); floors.len()];
        let mut shares: Vec<Vec<Variable>> = Vec::new();
        for pool in &self.pools {
            let own = variables.add_vector(variable().min(0), pool.choices.len());
            for (&share, (value, effects)) in own.iter().zip(&pool.choices) {
                if aim == Aim::Value {
                    objective.add_mul(scaled(*value), share);
                }
                for (row, change) in changes.iter_mut().enumerate() {
                    let step = effects[row] - before(row).map_or(0, |row| effects[row]);
                    if step != 0 {
                        change.add_mul(scaled(step), share);
                    }
                }
            }
            constraints.push(own.iter().sum::<Expression>().eq(1));
            shares.push(own);
        }
        let least =
            |&floor: &Amount| (scaled(floor) - TOLERANCE * LARGEST).max(-LARGEST * self.pools.len() as f64);
        let levels: Vec<_> = floors.iter().map(|floor| variables.add(variable().min(least(floor)))).collect();
        for (row, change) in changes.into_iter().enumerate() {
            let start = before(row).map_or(Expression::default(), |row| levels[row].into());
            constraints.push((start + change).eq(levels[row]));
        }
        for row in aim.rows(model) {
            let lack = variables.add(variable().min(0));
            objective -= lack;
            constraints.push((levels[row] + lack).geq(scaled(model.wanted[row])));
        }
        let solution = variables.maximise(&objective).using(microlp).with_all(constraints).solve().ok()?;

        let bound = (aim == Aim::Value).then(|| (solution.eval(&objective) * self.unit).round() as Amount);
        let mut relaxed = Relaxed { picks: vec![0; model.decisions.len()], split: Vec::new(), bound };
        for (pool, shares) in self.pools.iter().zip(shares) {
            pool.round(shares.into_iter().map(|share| solution.value(share)).collect(), &mut relaxed);
        }
        Some(relaxed)
    }
}

impl Pool {
    /// Of a pool that is split, this many members are searched again.
    const DOUBTFUL: usize = 6;

    fn of(model: &Model, members: &[usize]) -> Pool {
        let mut choices = vec![(0, vec![0; model.wanted.len()]); model.decisions[members[0]].choices.len()];
        let mut sizes = Vec::new();
        for &at in members {
            let mut size = 1;
            for ((value, effects), own) in choices.iter_mut().zip(&model.decisions[at].choices) {
                *value += own.value;
                effects.iter_mut().zip(&own.effects).for_each(|(sum, effect)| *sum += effect);
                size += own.effects.iter().map(|effect| effect.abs()).sum::<Amount>();
            }
            sizes.push((at, size));
        }
        sizes.sort_by_key(|&(_, size)| -size);
        let whole = sizes.iter().map(|(_, size)| size).sum::<Amount>() as f64;
        Pool { members: sizes.into_iter().map(|(at, size)| (at, size as f64 / whole)).collect(), choices }
    }

    /// Each member goes to the choice that still lacks most of its share.
    fn round(&self, mut shares: Vec<f64>, relaxed: &mut Relaxed) {
        if shares.iter().all(|&share| share < 1.0 - 1e-6) {
            let every = self.members.len().div_ceil(Pool::DOUBTFUL);
            relaxed.split.extend(self.members.iter().step_by(every).map(|(at, _)| at));
        }
        for &(at, size) in &self.members {
            let choice =
                (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or_default();
            shares[choice] -= size;
            relaxed.picks[at] = choice;
        }
    }
}
