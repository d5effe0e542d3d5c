//! When cash moves: payment timing, the daily cash engine, bands and the price of a change.
//!
//! Each ledger gives an [`Outlook`]. The [`Engine`] joins the two with the schedule into dated flows,
//! and a [`Plan`] applies changes to those, one lever after another.

mod backtest;
mod bands;
mod doubts;
mod engine;
mod export;
mod facility;
mod future;
mod group;
mod history;
mod horizon;
mod learned;
mod open;
mod orders;
mod outlook;
mod overrides;
mod placing;
mod plan;
mod profile;
mod run_rate;
mod schedule;
mod seasons;
mod shocks;
mod spread;
mod tax;
#[cfg(test)]
mod tests;
mod timing;
mod volume;
mod weeks;
mod why;

pub use backtest::backtest;
pub use engine::Engine;
pub use facility::{Collateral, liquidity_findings};
pub use future::Stream;
pub use group::{group, group_findings};
pub use horizon::{DAYS, Daily, Flow, Horizon, WEEKS};
pub use learned::{LONGEST_GAP_DAYS, lacks_history};
pub use open::{Basis, Expected};
pub use outlook::Outlook;
pub use overrides::apply_overrides;
pub use plan::{Plan, Price};
pub use profile::{Mean, Offer, Profile, RECENT_DAYS, YEAR_DAYS};
pub use run_rate::{RunRate, collection_effectiveness};
