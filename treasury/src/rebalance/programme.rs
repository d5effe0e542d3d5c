//! The linear programme. A variable is a transfer's value, and each gauge is a running sum of those that move it.

use std::collections::BTreeMap;

use good_lp::{Constraint, Expression, ProblemVariables, Solution, SolverModel, Variable, microlp, variable};
use rust_decimal::prelude::ToPrimitive;

use super::{Move, Network};
use crate::Error;
use crate::gauge::Kind;

/// The largest balance or gap is scaled to at most this, so that a cent stays above the solver's tolerance.
const LARGEST: f64 = 1e5;
/// Costs are in basis points, for the same reason.
const COST_SCALE: f64 = 1e4;
/// Cash stays where it is until it is wanted. A share of the amount, for each day.
const EARLINESS: f64 = 1e-8;
const MOST_FEE_SHARE: f64 = 0.01;
/// Large enough that rounding does not show in its effects.
const SAMPLE: f64 = 1e10;

struct Programme<'a> {
    network: &'a Network<'a>,
    /// One of the programme's units, as money.
    unit: f64,
    variables: ProblemVariables,
    cost: Expression,
    constraints: Vec<Constraint>,
}

/// `sizes` is the value over which each lane's fee is spread. A lane with none is not offered.
pub(super) fn solve(network: &Network<'_>, sizes: &[Option<f64>]) -> Result<Vec<Move>, Error> {
    let position = network.position;
    let rooms = (0..position.accounts.len()).flat_map(|account| {
        network.gauges[account].room[..network.days]
            .iter()
            .map(move |&it| position.worth(account, it, position.currency()))
    });
    let unit = (rooms.map(|it| it.abs().to_f64()).fold(0.0, f64::max) / LARGEST).max(1.0);
    let mut programme = Programme {
        network,
        unit,
        variables: ProblemVariables::new(),
        cost: 0.into(),
        constraints: Vec::new(),
    };
    let (mut offered, mut changes) =
        (Vec::new(), vec![BTreeMap::<usize, Expression>::new(); network.gauges.len()]);
    for (lane, it) in network.lanes.iter().enumerate() {
        let Some(size) = sizes[lane] else { continue };
        let fee = (it.route.fee.to_f64() / size).min(MOST_FEE_SHARE);
        for &(days, _) in it.days.iter().filter(|(_, is_offered)| *is_offered) {
            let value = programme
                .variables
                .add(variable().min(0).max(network.largest.map_or(f64::INFINITY, |it| it.to_f64() / unit)));
            programme.cost += value
                * ((network.weight(lane, days) + fee + EARLINESS * (network.days - days[0]) as f64)
                    * COST_SCALE);
            let sample = Move { lane, days, amount: it.route.currencies[1].0.round_f64(SAMPLE) };
            let (shift, whole) = (network.shift(&sample), network.value(&sample).to_f64());
            for &gauge in &it.gauges {
                for (span, amount) in network.gauges[gauge].effects(position, &shift) {
                    for (day, sign) in
                        [(span.start, 1.0), (span.end, -1.0)].into_iter().filter(|it| it.0 < network.days)
                    {
                        *changes[gauge].entry(day).or_default() += value * (sign * amount.to_f64() / whole);
                    }
                }
            }
            offered.push((lane, days, value));
        }
    }
    if offered.is_empty() {
        return Ok(Vec::new());
    }
    changes.into_iter().enumerate().for_each(|(gauge, changes)| programme.keep(gauge, changes));
    let Programme { variables, cost, constraints, .. } = programme;
    let solved = variables.minimise(cost).using(microlp).with_all(constraints).solve();
    let solution = solved.map_err(|error| Error::Internal(error.to_string()))?;
    let moves = offered.into_iter().map(|(lane, days, value)| {
        let (currency, rate) = network.lanes[lane].route.currencies[1];
        Move {
            lane,
            days,
            amount: currency.round_f64(solution.value(value) * unit / rate.to_f64().unwrap_or(1.0)),
        }
    });
    Ok(moves.filter(|it| it.amount.is_positive()).collect())
}

impl Programme<'_> {
    /// From each day on which transfers change the gauge, one variable holds their sum until the next.
    fn keep(&mut self, gauge: usize, changes: BTreeMap<usize, Expression>) {
        let (network, unit, mut before) = (self.network, self.unit, None::<Variable>);
        let mut last_breach = None::<(Variable, f64)>;
        let ends: Vec<_> = changes.keys().copied().skip(1).chain([network.days]).collect();
        let room = |day: usize| network.gauges[gauge].room[day].to_f64() / unit;
        // Where a claim is not in force, the room is past any sum of transfers.
        let is_asked = |day: &usize| room(*day) < LARGEST * LARGEST;
        for ((first, change), end) in changes.into_iter().zip(ends) {
            let least = |day| {
                Some((network.least_room(gauge, day)? - network.gauges[gauge].room[day]).to_f64() / unit)
            };
            let least = (first..end).filter(is_asked).filter_map(least).fold(f64::NEG_INFINITY, f64::max);
            let sum = self.variables.add(variable().min(least));
            self.constraints.push((before.map_or(change.clone(), |it| change + it) - sum).eq(0));
            let days = Vec::from_iter((first..end).filter(is_asked));
            for run in days.chunk_by(|&one, &next| room(one) == room(next)) {
                let (lack, earlier) = (-room(run[0]), last_breach.take());
                if lack <= least {
                    continue;
                }
                let breach = self.variables.add(variable().min(0));
                self.cost +=
                    breach * (run.iter().map(|&day| network.penalty(gauge, day)).sum::<f64>() * COST_SCALE);
                self.constraints.push((sum + breach).geq(lack));
                // Cash that has covered a gap has been spent, so cover that is later taken back earns nothing.
                if let (Some((earlier, its_lack)), Kind::Floor(_)) = (earlier, &network.gauges[gauge].kind) {
                    self.constraints.push((breach - earlier).leq(f64::max(lack - its_lack, 0.0)));
                }
                last_breach = Some((breach, lack));
            }
            before = Some(sum);
        }
    }
}
