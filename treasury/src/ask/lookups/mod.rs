//! The three tools behind an answer. Each only reads.

mod liquidity;
mod policy;
mod transfers;

pub(super) use liquidity::liquidity;
pub(super) use policy::policy;
pub(super) use transfers::transfers;

/// The most transfers that an answer names.
const LISTED: usize = 5;
