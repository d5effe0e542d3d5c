//! The more cautious forms of a lever that an adviser may choose, and the id of each.

use std::fmt;

/// Each is more cautious than the plan, so an adviser cannot talk a price up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tuning {
    #[default]
    AsPlanned,
    HalfTakeUp,
    MonthLater,
    LargestOnly,
}

impl Tuning {
    pub const ALL: &[Tuning] = &[Tuning::HalfTakeUp, Tuning::MonthLater, Tuning::LargestOnly];

    pub fn suffix(self) -> &'static str {
        match self {
            Tuning::AsPlanned => "",
            Tuning::HalfTakeUp => "_half",
            Tuning::MonthLater => "_later",
            Tuning::LargestOnly => "_largest",
        }
    }

    /// Completes "What is it worth …?"
    pub fn condition(self) -> &'static str {
        match self {
            Tuning::AsPlanned => "as planned",
            Tuning::HalfTakeUp => "if it goes half as well",
            Tuning::MonthLater => "if it starts a month later",
            Tuning::LargestOnly => "for the largest few alone",
        }
    }

    pub fn assumption(self) -> Option<&'static str> {
        match self {
            Tuning::AsPlanned => None,
            Tuning::HalfTakeUp => Some("To be cautious, this takes half the share that the settings assume."),
            Tuning::MonthLater => Some("It starts a month later than it could."),
            Tuning::LargestOnly => Some("It covers only the largest few."),
        }
    }
}

/// A kind's key, and its tuning if it has one: `chase_overdue_later`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeverId(String);

impl LeverId {
    pub(crate) fn new(key: &str, tuning: Tuning) -> LeverId {
        LeverId(format!("{key}{}", tuning.suffix()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn fact(&self, name: &str) -> String {
        format!("lever.{self}.{name}")
    }
}

impl fmt::Display for LeverId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
