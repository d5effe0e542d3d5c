//! Repairs a rounded plan, and improves it.

use crate::model::{Score, State};
use crate::{Amount, search};

const MOST_PASSES: usize = 12;
/// Each search of a neighbourhood covers at most this many combinations.
const NEIGHBOURHOOD: usize = 1 << 12;
const MOST_NEIGHBOURHOODS: usize = 12;

/// Changes one decision at a time while that helps. `floors` stand in for the model's own.
pub(crate) fn polish(plan: &mut State, floors: &[Amount]) {
    let model = plan.model;
    let mut score = (model.misses(floors, plan.levels.iter().copied()), -plan.value);
    for _ in 0..MOST_PASSES {
        let all = model.decisions.iter().enumerate();
        let changes = all.flat_map(|(at, open)| (0..open.choices.len()).map(move |choice| (at, choice)));
        let mut helpful: Vec<_> = changes
            .filter_map(|(at, choice)| Some((merit(score, plan.score_with(floors, at, choice))?, at, choice)))
            .collect();
        if helpful.is_empty() {
            return;
        }
        helpful.sort_by(|((a, a_rate), ..), ((b, b_rate), ..)| a.cmp(b).then(a_rate.total_cmp(b_rate)));
        for (_, at, choice) in helpful {
            let new = plan.score_with(floors, at, choice);
            if new < score {
                plan.take(at, choice);
                score = new;
            }
        }
    }
}

/// Which miss a change mends, and the value that it gives up for each unit of that. Less is better.
fn merit((misses, forgone): Score, new: Score) -> Option<(usize, f64)> {
    let cost = (new.1 - forgone) as f64;
    (new < (misses, forgone)).then(|| match (0..misses.len()).find(|&rank| new.0[rank] != misses[rank]) {
        Some(rank) => (rank, cost / (misses[rank] - new.0[rank]) as f64),
        None => (misses.len(), cost),
    })
}

/// Searches the `doubtful` decisions a few at a time, which finds exchanges that no single change can.
pub(crate) fn exchange(plan: &mut State, doubtful: &[usize]) {
    let mut rest = doubtful;
    for _ in 0..MOST_NEIGHBOURHOODS {
        let fits = |&count: &usize| plan.model.combinations(rest[..count].iter().copied()) <= NEIGHBOURHOOD;
        let Some(count) = (1..=rest.len()).take_while(fits).last() else { return };
        search::best_of(plan, &rest[..count], 2 * NEIGHBOURHOOD);
        // They overlap by half, so that neighbours in the list always meet.
        rest = &rest[if count == rest.len() { count } else { count.div_ceil(2) }..];
    }
}
