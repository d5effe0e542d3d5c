//! The four agents: what each computes, the levers it puts forward, and how a model advises on them.
//!
//! The first layer is pure. Each specialist analyses its own ledger, and [`Analysis`] joins the three
//! with the forecast. The second layer is advice: [`advise`] for each specialist, then
//! [`cash_flow::advise`], which builds the [`Roadmap`].

mod advice;
mod aging;
mod analysis;
pub mod cash_flow;
mod cycle;
mod governance;
pub mod inventory;
mod lever;
mod memory;
mod notes;
mod party;
pub mod payables;
mod rates;
pub mod receivables;
mod scenario;
#[cfg(test)]
mod tests;
mod text;

pub use advice::{Advice, Adviser, Counsel, advise, instruction};
pub use analysis::Analysis;
pub use cash_flow::{Entry, Roadmap};
pub use governance::Review;
pub use lever::Lever;
pub use scenario::suppose;
pub use text::{Aliases, Brief, Draft, Subject, Ungrounded, clip, guard, pattern};
