//! What happened, against what was forecast and planned. Pure: earlier books and flows come in as values.

mod bank;
mod bridge;
mod cycle;
mod ledgers;
mod results;
mod scheduled;
mod settlements;
#[cfg(test)]
mod tests;
mod variance;

use wco_ledger::{Books, Currency, Money};

pub use bridge::bridge;
pub use cycle::{collection_effectiveness, cycle_change};
pub use results::{Commitment, results};
pub use variance::{Period, variance};

/// An amount that `then` converted from `currency`, at the rate that `now` uses.
fn revalued(amount: Money, currency: Currency, then: &Books, now: &Books) -> Money {
    if currency == now.currency() {
        return amount;
    }
    let rates = now.rate(currency, now.as_of).zip(then.rate(currency, then.as_of));
    let moved = rates.and_then(|(new, old)| amount.decimal().checked_mul(new)?.checked_div(old));
    moved.filter(|it| it.abs() <= Money::LIMIT.into()).map_or(amount, |it| now.currency().round(it))
}
