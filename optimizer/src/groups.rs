//! Reduces a large problem, by taking decisions of one class together.

use std::collections::BTreeMap;

use crate::{Amount, Decision};

/// Each group lists its decisions.
pub(crate) struct Groups(pub Vec<Vec<usize>>);

impl Groups {
    /// About `most` groups, and one more for each class. Neighbours in size go together, so that small groups are
    /// left to fill the last gaps.
    pub fn bundles(decisions: &[Decision], most: usize) -> Groups {
        let size = decisions.len().div_ceil(most);
        if size <= 1 {
            return Groups((0..decisions.len()).map(|at| vec![at]).collect());
        }
        let weight = |&at: &usize| -> Amount {
            decisions[at].choices.iter().flat_map(|choice| &choice.flows).map(|(_, cash)| cash.abs()).sum()
        };
        let mut classes = Groups::by_class(decisions.iter().map(|decision| decision.class));
        classes.0.iter_mut().for_each(|members| members.sort_by_cached_key(weight));
        Groups(classes.0.iter().flat_map(|members| members.chunks(size)).map(<[usize]>::to_vec).collect())
    }

    /// One with no class is a group by itself.
    pub fn by_class<C: Ord>(classes: impl Iterator<Item = Option<C>>) -> Groups {
        let (mut groups, mut alike) = (Vec::new(), BTreeMap::<C, Vec<usize>>::new());
        for (at, class) in classes.enumerate() {
            match class {
                Some(class) => alike.entry(class).or_default().push(at),
                None => groups.push(vec![at]),
            }
        }
        groups.extend(alike.into_values());
        Groups(groups)
    }

    pub fn are_merged(&self) -> bool {
        self.0.iter().any(|members| members.len() > 1)
    }

    /// Gives each decision its group's pick.
    pub fn spread(&self, picks: &[Option<usize>]) -> Vec<Option<usize>> {
        let mut all = vec![None; self.0.iter().map(Vec::len).sum()];
        for (members, &pick) in self.0.iter().zip(picks) {
            members.iter().for_each(|&at| all[at] = pick);
        }
        all
    }
}
