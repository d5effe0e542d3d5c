//! The solver's moves as proposals: each with its id, its reason, its claims and the transfers that fund it.

use std::collections::BTreeSet;

use wco_ledger::words;
use wco_report::treasury::{Action, ClaimId, Proposal, Transfer, TransferId};

use crate::Desk;
use crate::desk::cage::shortfall;
use crate::desk::{pending, transfer_id};
use crate::gauge::{Gauge, Kind};
use crate::rebalance::{Move, Network};

pub(super) fn proposals(network: &Network<'_>, desk: &Desk, moves: &[Move]) -> Vec<Proposal> {
    let (position, mut all) = (network.position, desk.transfers().to_vec());
    let shifts: Vec<_> = moves.iter().map(|it| network.shift(it)).collect();
    for (at, it) in moves.iter().enumerate() {
        let [send, arrive] = it.days.map(|day| position.date(day));
        let mut proposal = network.route(it).proposal(position, (send, arrive), it.amount);
        // The same step keeps its id from one look at the plan to the next, and one that failed is tried under a new one.
        let twins = all.iter().filter(|other| other.proposal.words() == proposal.words()).count();
        proposal.id = transfer_id(
            desk.company(),
            &["plan", &proposal.words(), &arrive.to_string(), &twins.to_string()],
        );
        let before = network.lanes[it.lane]
            .gauges
            .iter()
            .map(|&gauge| network.gauges[gauge].clone().with(position, &shifts[..at]));
        let helped = before
            .filter(|gauge| gauge.effects(position, &shifts[at]).any(|(_, amount)| amount.is_positive()));
        let (reason, claims) = reason(network, it, helped.collect(), &moves[at + 1..]);
        let listed = position.policy.iter().flat_map(|policy| policy.destinations(position.today));
        let allowed = listed.filter(|(_, known)| {
            position.listed(network.route(it).to).is_some_and(|it| std::ptr::eq(it, *known))
        });
        proposal.claims.splice(0..0, claims.into_iter().chain(allowed.map(|(claim, _)| claim.clone())));
        all.push(pending(Proposal { reason, ..proposal }));
    }
    let (first, gauges) = (desk.transfers().len(), position.gauges());
    for (at, it) in (first..).zip(moves) {
        fund(
            network,
            network.lanes[it.lane].gauges.iter().filter_map(|&gauge| gauges.get(gauge)),
            &mut all,
            at,
        );
    }
    all.drain(first..).map(|it| it.proposal).collect()
}

/// `helped` are the gauges that it raises, as they stand before it.
fn reason(network: &Network<'_>, it: &Move, helped: Vec<Gauge>, later: &[Move]) -> (String, Vec<ClaimId>) {
    let (position, route) = (network.position, network.route(it));
    let investment = route.to.account().and_then(|account| position.accounts[account].investment);
    let first_gap = |is_share: bool| {
        let of_kind = helped.iter().filter(|gauge| matches!(gauge.kind, Kind::Bank(..)) == is_share);
        of_kind.filter_map(|gauge| gauge.gap(position, it.days[1]..network.days)).min_by_key(|gap| gap.date)
    };
    let onward = later.iter().find(|other| {
        route.to.account().is_some()
            && network.route(other).from.account() == route.to.account()
            && other.days[0] == it.days[1]
    });
    if let Some(gap) = first_gap(false)
        .filter(|gap| onward.is_none() || gap.date == position.date(it.days[1]))
        .or(first_gap(true))
    {
        let is_payday = route
            .to
            .account()
            .is_some_and(|account| position.accounts[account].is_payday(position.day(gap.date)));
        let (size, day) = (words::money(gap.amount, gap.currency), words::day_and_month(gap.date));
        return (
            format!(
                "{} would be {} by {size} on {day}{}.",
                gap.subject,
                gap.kind,
                if is_payday { ", a payday" } else { "" }
            ),
            gap.claims,
        );
    }
    let reason = match (investment, onward.and_then(|it| network.route(it).to.account())) {
        (Some(terms), _) => format!("Idle cash earns {} a year there.", words::percent(terms.rate.to_f64())),
        _ if route.action == Action::RevolverRepay => "Spare cash stops interest on the revolver.".to_owned(),
        (None, Some(account)) => format!("It funds a transfer to {}.", position.accounts[account].name),
        (None, None) => "It funds the payments and transfers that follow.".to_owned(),
    };
    (reason, Vec::new())
}

/// Ends its reserve before its source is next refilled, and names the fewest earlier transfers that the cage must
/// count for it to pass, the latest first.
fn fund<'a>(network: &Network<'_>, gauges: impl Iterator<Item = &'a Gauge>, all: &mut [Transfer], at: usize) {
    let position = network.position;
    let signed = |gauge: &Gauge, it: &Transfer, is_positive: bool| {
        gauge
            .effects(position, &position.shifts(it)[0])
            .any(|(_, amount)| amount.is_positive() == is_positive)
    };
    let lowered = gauges
        .filter(|it| !matches!(it.kind, Kind::Bank(..) | Kind::Period(_)) && signed(it, &all[at], false));
    let lowered: Vec<_> = lowered.collect();
    let refills = |it: &&Transfer| it.state.is_open() && lowered.iter().any(|gauge| signed(gauge, it, true));
    let (send_on, mut after) = (all[at].proposal.send_on, Vec::<TransferId>::new());
    let next = all
        .iter()
        .enumerate()
        .filter(|(other, it)| refills(it) && (*other > at || it.proposal.value_date > send_on));
    let last = next
        .map(|(_, it)| it.proposal.value_date - 1)
        .chain([position.date(network.days - 1)])
        .min()
        .unwrap_or(send_on);
    all[at].proposal.reserve_until = all[at].proposal.reserve_until.min(last).max(send_on);
    let others: Vec<_> = all[..at].iter().collect();
    for gauge in &lowered {
        let earlier = all[..at]
            .iter()
            .rev()
            .filter(|it| refills(it) && signed(gauge, it, true) && it.proposal.value_date <= send_on);
        for funder in earlier {
            let funders: BTreeSet<_> = after.iter().collect();
            if shortfall(position, (*gauge).clone(), &all[at], &others, &funders).is_none() {
                break;
            }
            after.extend((!after.contains(&funder.proposal.id)).then(|| funder.proposal.id.clone()));
        }
    }
    all[at].proposal.after = after;
}
