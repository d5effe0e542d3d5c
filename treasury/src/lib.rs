//! The treasury desk. Pure: books, the log, the time and the bank's files come in as values.

pub mod ask;
mod cash;
mod desk;
mod error;
mod gauge;
mod instruction;
mod plan;
mod policy;
mod position;
mod rebalance;
mod route;
#[cfg(test)]
mod tests;

pub use cash::Cash;
pub use desk::{Actor, Desk, Link, Transaction, verify};
pub use error::Error;
pub use plan::{DAYS, DEFAULT_DAYS, plan};
pub use policy::{EXAMPLE as EXAMPLE_POLICY, Policy};
pub use policy::{policy_form, policy_with};
