//! Branch and bound over a few decisions, with the rest as they are.

use crate::Amount;
use crate::model::{Score, State};

/// Leaves `plan` as the best that it finds by changing the `free` decisions, and says whether `steps` were enough to
/// rule out all others. Twice the number of combinations always are.
pub(crate) fn best_of(plan: &mut State, free: &[usize], steps: usize) -> bool {
    let model = plan.model;
    let mut hopes = vec![Hope { levels: vec![0; plan.levels.len()], value: 0 }];
    for &at in free.iter().rev() {
        let (choices, mut hope) = (&model.decisions[at].choices, hopes[hopes.len() - 1].clone());
        let now = &choices[plan.picks[at]];
        for (row, level) in hope.levels.iter_mut().enumerate() {
            *level += choices.iter().map(|it| it.effects[row] - now.effects[row]).max().unwrap_or_default();
        }
        hope.value += choices.iter().map(|it| it.value - now.value).max().unwrap_or_default();
        hopes.push(hope);
    }
    let mut search = Search {
        steps,
        hopes,
        best: plan.score(),
        picks: free.iter().map(|&at| plan.picks[at]).collect(),
        free,
    };
    search.explore(plan, 0);
    free.iter().zip(search.picks).for_each(|(&at, choice)| plan.take(at, choice));
    search.steps > 0
}

/// The most that the last few decisions could add, each row by itself.
#[derive(Clone)]
struct Hope {
    levels: Vec<Amount>,
    value: Amount,
}

struct Search<'a> {
    free: &'a [usize],
    steps: usize,
    /// By how many decisions are left.
    hopes: Vec<Hope>,
    best: Score,
    picks: Vec<usize>,
}

impl Search<'_> {
    fn explore(&mut self, plan: &mut State, depth: usize) {
        let (model, hope) = (plan.model, &self.hopes[self.free.len() - depth]);
        let levels = plan.levels.iter().zip(&hope.levels).map(|(level, more)| level + more);
        let at_best = (model.misses(&model.floors, levels), -plan.value - hope.value);
        self.steps = self.steps.saturating_sub(1);
        if at_best >= self.best || self.steps == 0 {
            return;
        }
        let Some(&next) = self.free.get(depth) else {
            (self.best, self.picks) = (at_best, self.free.iter().map(|&at| plan.picks[at]).collect());
            return;
        };
        let first = plan.picks[next];
        self.explore(plan, depth + 1);
        for choice in (0..model.decisions[next].choices.len()).filter(|&choice| choice != first) {
            plan.take(next, choice);
            self.explore(plan, depth + 1);
        }
        plan.take(next, first);
    }
}
