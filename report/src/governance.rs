//! The states of a recommendation, the one machine that moves it between them, and the tests that it must pass.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::Money;

use crate::Agent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum State {
    /// Put forward. With an objection, it is contested.
    Exploring,
    /// It has passed its tests, and waits for a person.
    ProvisionalLock,
    Locked,
    Rejected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    /// It has passed its tests, or a person overrules them.
    Clear,
    Lock,
    Reject,
    Reopen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor<'a> {
    Code,
    Person(&'a str),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    pub from: State,
    pub to: State,
    /// A person's name, or `wco`.
    pub by: String,
    pub by_person: bool,
    pub why: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
}

impl State {
    /// None if the move is not allowed.
    pub fn after(self, transition: Transition, actor: Actor) -> Option<State> {
        match (self, transition, actor) {
            (State::Exploring, Transition::Clear, _) => Some(State::ProvisionalLock),
            (_, _, Actor::Code) | (State::Rejected, Transition::Reject, _) => None,
            (State::ProvisionalLock, Transition::Lock, _) => Some(State::Locked),
            (_, Transition::Reject, _) => Some(State::Rejected),
            (State::Rejected, Transition::Reopen, _) => Some(State::Exploring),
            _ => None,
        }
    }

    /// The moves among `transitions` that are allowed, each from where the last one left it.
    pub fn moves(mut self, transitions: &[(Transition, &str)], actor: Actor, at: Timestamp) -> Vec<Move> {
        let by = match actor {
            Actor::Code => "wco",
            Actor::Person(name) => name,
        };
        let make = |&(transition, why): &(Transition, &str)| {
            let to = self.after(transition, actor)?;
            Some(Move {
                from: std::mem::replace(&mut self, to),
                to,
                by: by.to_owned(),
                by_person: actor != Actor::Code,
                why: why.to_owned(),
                at,
            })
        };
        transitions.iter().filter_map(make).collect()
    }

    /// A person's acceptance, which overrules any objection and undoes a rejection.
    pub fn accept(self, objection: Option<&str>, by: &str, reason: &str, at: Timestamp) -> Vec<Move> {
        let cleared = objection
            .map_or("No objection stands.".to_owned(), |it| format!("Overrules the objection: {it}"));
        let reason = if reason.is_empty() { "Accepted." } else { reason };
        let path = [(Transition::Reopen, reason), (Transition::Clear, &cleared), (Transition::Lock, reason)];
        self.moves(&path, Actor::Person(by), at)
    }

    pub fn label(self) -> &'static str {
        match self {
            State::Exploring => "Exploring",
            State::ProvisionalLock => "Proposed",
            State::Locked => "Accepted",
            State::Rejected => "Rejected",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stress {
    HalfTakeUp,
    MonthLate,
    CustomerLeaves,
    DiscountDropped,
    DemandJumps,
}

impl Stress {
    pub const ALL: [Stress; 5] = [
        Stress::HalfTakeUp,
        Stress::MonthLate,
        Stress::CustomerLeaves,
        Stress::DiscountDropped,
        Stress::DemandJumps,
    ];

    pub fn key(self) -> &'static str {
        match self {
            Stress::HalfTakeUp => "half_take_up",
            Stress::MonthLate => "month_late",
            Stress::CustomerLeaves => "customer_leaves",
            Stress::DiscountDropped => "discount_dropped",
            Stress::DemandJumps => "demand_jumps",
        }
    }
}

/// A lever priced alone under one stress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StressResult {
    pub stress: Stress,
    /// Such as "Alder Tools leaves".
    pub case: String,
    pub cash_released: Money,
    /// By the end of the forecast.
    pub cash_in_horizon: Money,
    /// In the first year, if it happens.
    pub value: Money,
    /// What it is weighed by. None is as if it were certain.
    pub chance: Option<f64>,
    pub survived: bool,
}

/// Another agent's check of a lever against its own domain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Agreement {
    pub agent: Agent,
    pub agrees: bool,
    pub reason: String,
}

#[cfg(test)]
mod tests {
    use super::*;
    use State::*;

    const STATES: [State; 4] = [Exploring, ProvisionalLock, Locked, Rejected];

    #[test]
    fn code_can_only_clear_and_no_state_is_skipped() {
        let person = Actor::Person("the CFO");
        for (transition, actor, expected) in [
            (Transition::Clear, Actor::Code, [Some(ProvisionalLock), None, None, None]),
            (Transition::Lock, Actor::Code, [None; 4]),
            (Transition::Reject, Actor::Code, [None; 4]),
            (Transition::Reopen, Actor::Code, [None; 4]),
            (Transition::Clear, person, [Some(ProvisionalLock), None, None, None]),
            (Transition::Lock, person, [None, Some(Locked), None, None]),
            (Transition::Reject, person, [Some(Rejected), Some(Rejected), Some(Rejected), None]),
            (Transition::Reopen, person, [None, None, None, Some(Exploring)]),
        ] {
            assert_eq!(
                STATES.map(|state| state.after(transition, actor)),
                expected,
                "{transition:?} by {actor:?}"
            );
        }
    }

    #[test]
    fn accepting_records_every_move_on_the_way() {
        let paths: [&[State]; 4] =
            [&[ProvisionalLock, Locked], &[Locked], &[], &[Exploring, ProvisionalLock, Locked]];
        for (state, path) in STATES.into_iter().zip(paths) {
            let moves = state.accept(Some("Too risky."), "the CFO", "", Timestamp::UNIX_EPOCH);
            assert_eq!(moves.iter().map(|it| it.to).collect::<Vec<_>>(), path);
            assert!(moves.iter().all(|it| it.by == "the CFO" && !it.why.is_empty()));
        }
    }
}
