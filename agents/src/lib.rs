//! The four agents: what each computes, the levers it puts forward, and how a model advises on them.
//!
//! The first layer is pure. Each specialist analyses its own ledger, and [`Analysis`] joins the three
//! with the forecast. The second layer is advice: [`advise`] for each specialist, then
//! [`cash_flow::advise`], which builds the [`Roadmap`].

// Each group of modules uses only the groups above it, and a test holds them to that.
mod text;

mod adjusted;
mod aging;
mod cycle;
mod forecast_facts;
mod notes;
mod party;
mod rates;

pub mod inventory;
mod memory;
pub mod payables;
pub mod receivables;

mod subjects;

mod analysis;

mod lever;
mod scenario;

mod advice;
mod catalog;

mod governance;
mod sections;

mod adviser;

pub mod cash_flow;

#[cfg(test)]
mod tests;

pub use advice::{Advice, Counsel, Review};
pub use adviser::{Adviser, advise, describe_cash, instruction};
pub use analysis::Analysis;
pub use cash_flow::{Entry, Roadmap};
pub use catalog::{Adjustable, adjustable};
pub use lever::Lever;
pub use scenario::suppose;
pub use subjects::Subjects;
pub use text::{Aliases, Brief, Draft, Subject, Ungrounded, clip, guard, pattern};
