//! The three tools behind an answer. Each only reads.

mod liquidity;
mod payments;
mod policy;

pub(super) use liquidity::liquidity;
pub(super) use payments::payments;
pub(super) use policy::policy;

/// The most transfers or parties that an answer names.
const LISTED: usize = 5;
