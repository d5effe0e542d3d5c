//! The cheapest transfers that keep every floor and limit: a linear programme, replayed and tidied in decimals.

mod idle;
mod network;
mod programme;
mod replay;
mod tidy;

use wco_ledger::Money;

pub(crate) use network::Network;
use replay::Replay;

use crate::Error;

/// A fixed fee is not linear. So it is spread over a likely amount, and then over the amounts that were chosen.
const FEE_ROUNDS: usize = 2;
/// With more lanes than this, a later round chooses only among those that were used.
const MANY_LANES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub lane: usize,
    /// The days on which it is sent and arrives.
    pub days: [usize; 2],
    pub amount: Money,
}

/// In the order in which they are to be sent, with what funds a move before it.
pub(crate) fn solve(network: &mut Network<'_>) -> Result<Vec<Move>, Error> {
    let mut moves = cheapest(network)?;
    if network.spend_idle_cash(&moves) {
        moves = cheapest(network)?;
    }
    Ok(in_order(network, moves))
}

fn cheapest(network: &Network<'_>) -> Result<Vec<Move>, Error> {
    let has_fees = network.lanes.iter().any(|it| it.route.fee.is_positive());
    let (mut sizes, mut best) = (
        Vec::from_iter(network.lanes.iter().map(|it| Some(it.likely_value))),
        Replay::of(network, Vec::new()),
    );
    for _ in 0..if has_fees { FEE_ROUNDS } else { 1 } {
        let found = Replay::of(network, programme::solve(network, &sizes)?).tidied();
        for (lane, size) in sizes.iter_mut().enumerate() {
            let values: Vec<_> = found
                .moves
                .iter()
                .filter(|it| it.lane == lane)
                .map(|it| network.value(it).to_f64())
                .collect();
            let unused = size.filter(|_| network.lanes.len() <= MANY_LANES);
            *size = if values.is_empty() {
                unused
            } else {
                Some(values.iter().sum::<f64>() / values.len() as f64)
            };
        }
        if found.whole_score() < best.whole_score() {
            best = found;
        }
    }
    Ok(best.moves)
}

fn in_order(network: &Network<'_>, mut waiting: Vec<Move>) -> Vec<Move> {
    let mut ordered = Vec::new();
    waiting.sort_by_key(|it| (it.days, it.lane));
    while let Some(first) = waiting.first() {
        let funds = |one: &Move, other: &Move| {
            let (into, out_of) = (network.route(one).to.account(), network.route(other).from.account());
            one.days[1] <= other.days[0] && into.is_some() && into == out_of
        };
        let ready = waiting
            .iter()
            .position(|it| it.days[0] == first.days[0] && !waiting.iter().any(|other| funds(other, it)));
        ordered.push(waiting.remove(ready.unwrap_or(0)));
    }
    ordered
}
