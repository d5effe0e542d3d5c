//! The menu of read-only questions about a run: how ordinary wordings map to it, and its answers. Pure.

mod answers;
#[cfg(test)]
mod tests;
mod wording;

pub use answers::{Found, Stance, View, answer, restate, what_if};
pub use wording::{
    Amount, Declined, Names, Topic, Wording, amounts, asks_why, dates, is_a_follow_up, only, topic_by_rules,
    why,
};

/// What is said where a question is declined.
pub const MENU: &str = "I can say whether cash is enough, what it is on a day or at its lowest and why, and whether an \
    amount or a payment can be afforded. I also answer on a customer, a supplier, an item or an invoice, on who is most \
    overdue, and on DSO, DIO, DPO, covenants, the revolver, last week's variance, the plan, transfers and the policy. \
    A what-if can be a late or lost customer, or a change in sales or costs.";

#[expect(clippy::expect_used, reason = "every pattern is a literal that the tests run")]
fn pattern(literal: &str) -> regex::Regex {
    regex::Regex::new(literal).expect("a valid pattern")
}
