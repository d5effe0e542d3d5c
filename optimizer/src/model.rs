//! The part of a problem that is in doubt: the days that could run short, and the choices that nothing beats.

use crate::groups::Groups;
use crate::{Amount, Class, Problem};

/// Settling one decision can free a day, and that can settle another.
const SIMPLIFYING_ROUNDS: usize = 4;

/// A row is a day that could run short or, last, the goal. Levels are counted from doing nothing.
pub(crate) struct Model {
    /// The level under which a row may not go.
    pub floors: Vec<Amount>,
    /// The level at which a row lacks nothing.
    pub wanted: Vec<Amount>,
    /// How many of the rows are days.
    pub days: usize,
    pub decisions: Vec<Open>,
    /// For each group of the problem, its pick if that is settled.
    settled: Vec<Option<usize>>,
}

/// Exactly one of its choices is taken.
pub(crate) struct Open {
    group: usize,
    pub class: Option<Class>,
    pub choices: Vec<Column>,
}

#[derive(Clone)]
pub(crate) struct Column {
    /// None is doing nothing.
    pub pick: Option<usize>,
    pub value: Amount,
    /// On each row's level.
    pub effects: Vec<Amount>,
}

impl Column {
    fn is_as_good_as(&self, other: &Column) -> bool {
        self.value >= other.value && self.effects.iter().zip(&other.effects).all(|(own, other)| own >= other)
    }
}

impl Model {
    pub fn of(problem: &Problem, groups: &Groups) -> Model {
        let days = problem.spare.len();
        let mut wanted: Vec<_> = problem.spare.iter().map(|spare| -spare).collect();
        let mut floors: Vec<_> = wanted.iter().map(|&wanted| wanted.min(0)).collect();
        if let Some(goal) = problem.goal {
            wanted.push(goal);
            floors.push(Amount::MIN / 2);
        }
        let open = |(group, members): (usize, &Vec<usize>)| {
            let first = &problem.decisions[members[0]];
            let picks = [None].into_iter().chain((0..first.choices.len()).map(Some));
            Open {
                group,
                class: first.class,
                choices: picks.map(|pick| column(problem, members, pick)).collect(),
            }
        };
        let decisions = groups.0.iter().enumerate().map(open).collect();
        let mut model = Model { floors, wanted, days, decisions, settled: vec![None; groups.0.len()] };
        for _ in 0..SIMPLIFYING_ROUNDS {
            model.drop_safe_rows();
            model.drop_beaten_choices();
        }
        model
    }

    fn drop_safe_rows(&mut self) {
        let worst = |row: usize| -> Amount {
            self.decisions.iter().filter_map(|it| it.choices.iter().map(|it| it.effects[row]).min()).sum()
        };
        let is_kept: Vec<_> = (0..self.wanted.len()).map(|row| worst(row) < self.wanted[row]).collect();
        self.days = is_kept[..self.days].iter().filter(|&&is_kept| is_kept).count();
        let columns = self.decisions.iter_mut().flat_map(|it| &mut it.choices).map(|it| &mut it.effects);
        for rows in columns.chain([&mut self.floors, &mut self.wanted]) {
            let mut is_kept = is_kept.iter();
            rows.retain(|_| is_kept.next() == Some(&true));
        }
    }

    /// Of equal choices the first stays, so nothing is done for nothing.
    fn drop_beaten_choices(&mut self) {
        for mut open in std::mem::take(&mut self.decisions) {
            let mut kept: Vec<Column> = Vec::new();
            for choice in open.choices {
                if !kept.iter().any(|other| other.is_as_good_as(&choice)) {
                    kept.retain(|other| !choice.is_as_good_as(other));
                    kept.push(choice);
                }
            }
            if let [only] = kept.as_slice() {
                self.settled[open.group] = only.pick;
                for rows in [&mut self.floors, &mut self.wanted] {
                    rows.iter_mut().zip(&only.effects).for_each(|(level, effect)| *level -= effect);
                }
            } else {
                open.choices = kept;
                self.decisions.push(open);
            }
        }
    }

    pub fn combinations(&self, decisions: impl Iterator<Item = usize>) -> usize {
        decisions.fold(1, |product, at| product.saturating_mul(self.decisions[at].choices.len()))
    }

    /// For each group of the problem.
    pub fn picks(&self, plan: &State) -> Vec<Option<usize>> {
        let mut picks = self.settled.clone();
        self.decisions
            .iter()
            .zip(&plan.picks)
            .for_each(|(open, &at)| picks[open.group] = open.choices[at].pick);
        picks
    }

    /// How far the levels are under `floors`, under what the days want, and under the goal.
    pub fn misses(&self, floors: &[Amount], levels: impl Iterator<Item = Amount>) -> Misses {
        let mut misses = [0; 3];
        for (row, level) in levels.enumerate() {
            misses[0] += (floors[row] - level).max(0);
            misses[if row < self.days { 1 } else { 2 }] += (self.wanted[row] - level).max(0);
        }
        misses
    }
}

fn column(problem: &Problem, members: &[usize], pick: Option<usize>) -> Column {
    let (mut effects, mut value, mut progress) = (vec![0; problem.spare.len()], 0, 0);
    for choice in members.iter().filter_map(|&at| problem.decisions[at].choices.get(pick?)) {
        for &(day, cash) in choice.flows.iter().filter(|(day, _)| *day < problem.spare.len()) {
            effects[day] += cash;
        }
        (value, progress) = (value + choice.value, progress + choice.progress);
    }
    for day in 1..effects.len() {
        effects[day] += effects[day - 1];
    }
    effects.extend(problem.goal.map(|_| progress));
    Column { pick, value, effects }
}

/// The gravest first.
pub(crate) type Misses = [Amount; 3];
/// Less is better: the misses, then the value forgone.
pub(crate) type Score = (Misses, Amount);

/// A choice for each open decision, and what they add up to.
#[derive(Clone)]
pub(crate) struct State<'a> {
    pub model: &'a Model,
    pub picks: Vec<usize>,
    pub levels: Vec<Amount>,
    pub value: Amount,
}

impl<'a> State<'a> {
    pub fn new(model: &'a Model, picks: Vec<usize>) -> State<'a> {
        let (mut levels, mut value) = (vec![0; model.wanted.len()], 0);
        for choice in model.decisions.iter().zip(&picks).map(|(open, &at)| &open.choices[at]) {
            levels.iter_mut().zip(&choice.effects).for_each(|(level, effect)| *level += effect);
            value += choice.value;
        }
        State { model, picks, levels, value }
    }

    /// Breaks no floor: each choice is doing nothing, or one that beat that.
    pub fn cautious(model: &'a Model) -> State<'a> {
        let is_harmless = |choice: &Column| choice.effects.iter().all(|&effect| effect >= 0);
        let pick = |open: &Open| open.choices.iter().position(is_harmless).unwrap_or_default();
        State::new(model, model.decisions.iter().map(pick).collect())
    }

    pub fn score(&self) -> Score {
        (self.model.misses(&self.model.floors, self.levels.iter().copied()), -self.value)
    }

    /// Against `floors`, if that decision took that choice.
    pub fn score_with(&self, floors: &[Amount], decision: usize, choice: usize) -> Score {
        let choices = &self.model.decisions[decision].choices;
        let (old, new) = (&choices[self.picks[decision]], &choices[choice]);
        let levels =
            self.levels.iter().zip(&old.effects).zip(&new.effects).map(|((it, old), new)| it - old + new);
        (self.model.misses(floors, levels), old.value - new.value - self.value)
    }

    pub fn take(&mut self, decision: usize, choice: usize) {
        let choices = &self.model.decisions[decision].choices;
        let (old, new) = (&choices[self.picks[decision]], &choices[choice]);
        self.levels
            .iter_mut()
            .zip(&old.effects)
            .zip(&new.effects)
            .for_each(|((it, old), new)| *it += new - old);
        self.value += new.value - old.value;
        self.picks[decision] = choice;
    }
}
