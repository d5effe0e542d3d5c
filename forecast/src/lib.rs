//! When cash moves: payment timing, the projection, bands and the price of an edit.
//!
//! The bank's statements and the profit and loss give the [`Evidence`] for cash outside the ledgers. With it, each
//! ledger's history gives an [`Outlook`]. The [`Engine`] projects the two, with the schedule, tax, interest and
//! the books' own edits, into dated flows. A [`Plan`] adds levers' edits to that projection, one lever after another.

mod backtest;
mod bands;
mod bank;
mod by_lateness;
mod closing;
mod doubts;
mod engine;
mod evidence;
mod export;
mod facility;
mod findings;
mod flow;
mod future;
mod grid;
mod group;
mod history;
mod horizon;
mod learned;
mod level;
mod open;
mod orders;
mod outlook;
mod overrides;
mod placing;
mod plan;
mod profile;
mod projection;
mod reconcile;
mod run_rate;
mod schedule;
mod seasons;
mod spread;
mod stopped;
mod tax;
#[cfg(test)]
mod tests;
mod timing;
mod trend;
mod volume;
mod weeks;
mod why;

pub use backtest::{Backtests, backtest};
pub use bank::{BankLine, Clues, Kind, fitting_lines, join_statements, statements_reach};
pub use engine::{Engine, Outcome, cost_of_capital};
pub use evidence::{Evidence, ItemRows, MovablePayment};
pub use facility::{Collateral, liquidity_findings};
pub use flow::Flow;
pub use future::Stream;
pub use group::{group, group_findings};
pub(crate) use horizon::LONGEST_DAYS;
pub use horizon::{DAYS, Daily, Horizon, WEEKS};
pub use learned::lacks_history;
pub use open::{Basis, Expected};
pub use outlook::Outlook;
pub use overrides::apply_overrides;
pub use plan::Plan;
pub use profile::{Mean, Offer, Profile, RECENT_DAYS, YEAR_DAYS, profiles};
pub use projection::Price;
pub use run_rate::{RunRate, collection_effectiveness};
pub use stopped::Stop;
pub use trend::{balances_at, trend};
