//! The desk's answer: where cash will be, what is short, and the transfers that cover it.

mod steps;
mod summary;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use wco_ledger::{Date, Finding, FindingCode, Level, Money, words};
use wco_report::treasury::{AccountDay, AccountPosition, FlowKind, Gap, Plan, Pool};

use crate::gauge::{Gauge, Kind};
use crate::instruction::{check_account, check_addresses};
use crate::policy::Library;
use crate::position::{FRESH_DAYS, Position, Shift};
use crate::rebalance::{self, Network};
use crate::route::End;
use crate::{Cash, Desk, Error, Policy};

pub const DAYS: RangeInclusive<usize> = 7..=45;
pub const DEFAULT_DAYS: usize = 30;
pub(crate) const UNKNOWN_BASE: &str = "The borrowing base, without which nothing is drawn. Supply the receivables and stock that the facility lends on.";
const MOST_ACCOUNTS: usize = 60;
/// A statement should have shown a transfer this long after its day.
const RECEIPT_DAYS: i32 = 3;

/// `trial` stands in for the desk's policy. Stale books are planned as of their own date.
pub fn plan(
    desk: &Desk,
    cash: &Cash,
    trial: Option<&Policy>,
    today: Date,
    days: usize,
) -> Result<Plan, Error> {
    if !DAYS.contains(&days) {
        return Err(Error::Invalid(format!("A plan covers from {} to {} days.", DAYS.start(), DAYS.end())));
    }
    let (books, is_stale) = (&cash.books, today - cash.books.as_of > FRESH_DAYS);
    let position = Position::of(cash, trial.or(desk.policy()), if is_stale { books.as_of } else { today })?;
    if position.accounts.len() > MOST_ACCOUNTS {
        return Err(Error::Invalid(format!(
            "A plan covers at most {MOST_ACCOUNTS} free accounts. Mark those that it need not use as restricted."
        )));
    }
    let under_way: Vec<_> = desk.transfers().iter().flat_map(|it| position.shifts(it)).collect();
    let in_doubt = desk.transfers().iter().filter(|it| position.is_in_doubt(it));
    let in_doubt: Vec<_> = in_doubt.filter_map(|it| Some(position.shifts(it)[0].into?.account)).collect();
    let mut network = Network::of(&position, &under_way, &in_doubt, days);
    let moves = rebalance::solve(&mut network)?;
    let standing = position.standing_shifts(desk.transfers());
    let planned: Vec<_> = moves.iter().map(|it| network.shift(it)).collect();
    let after: Vec<_> = network.gauges.iter().map(|it| it.clone().with(&position, &planned)).collect();
    let gaps = |gauges: &[Gauge]| {
        let mut gaps: Vec<Gap> = gauges.iter().filter_map(|it| it.gap(&position, 0..days)).collect();
        gaps.sort_by_key(|it| it.date);
        gaps
    };
    let closes = [position.closes(&standing), position.closes(&[&under_way[..], &planned].concat())];
    let cost = moves
        .iter()
        .map(|it| network.value(it) * network.cost_share(it.lane, it.days) + network.route(it).fee.decimal());
    let mut plan = Plan {
        company: books.settings.name.clone(),
        as_of: books.as_of,
        days,
        currency: books.currency(),
        policy_version: position.policy.map(|it| it.version),
        summary: String::new(),
        decision: wco_report::treasury::Decision::Hold,
        positions: (0..position.accounts.len())
            .zip(&position.gauges())
            .map(|account| account_position(&network, desk, account, &closes))
            .collect(),
        forecast: (0..position.accounts.len())
            .flat_map(|account| account_days(&network, account, &standing, &closes))
            .collect(),
        pools: pools(&network, &closes),
        breaches: gaps(&at_worst(&network, &standing)),
        waiting: desk.transfers().iter().filter(|it| it.state.is_unsent()).cloned().collect(),
        proposals: steps::proposals(&network, desk, &moves),
        gaps: gaps(&after),
        cost: books.currency().round(cost.sum()),
        citations: Vec::new(),
        missing: Vec::new(),
        next_steps: Vec::new(),
        findings: findings(&position, is_stale),
    };
    plan.missing = missing(&position, desk, &plan, &after);
    let cited: BTreeSet<_> = plan
        .breaches
        .iter()
        .flat_map(|it| &it.claims)
        .chain(plan.proposals.iter().flat_map(|it| &it.claims))
        .collect();
    let (library, claims) = (Library::of(desk.documents()), position.policy.iter().flat_map(|it| &it.claims));
    plan.citations = claims.filter(|it| cited.contains(&it.id)).map(|it| library.citation(it)).collect();
    Ok(summary::concluded(plan, &position))
}

/// A transfer that is not yet issued may open a breach, but closes none.
fn at_worst(network: &Network<'_>, standing: &[Shift]) -> Vec<Gauge> {
    let lesser = |(gauge, with_all): (Gauge, &Gauge)| {
        let mut gauge = gauge.with(network.position, standing);
        gauge.room.iter_mut().zip(&with_all.room).for_each(|(room, other)| *room = (*room).min(*other));
        gauge
    };
    network.position.gauges().into_iter().zip(&network.gauges).map(lesser).collect()
}

/// Each account's, as things stand and with the plan.
type Closes = [Vec<Vec<Money>>; 2];

fn account_position(
    network: &Network<'_>,
    desk: &Desk,
    (at, floor): (usize, &Gauge),
    [closes, planned]: &Closes,
) -> AccountPosition {
    let (position, account, days) = (network.position, &network.position.accounts[at], 0..network.days);
    let open: Vec<_> =
        desk.transfers().iter().filter(|it| it.state.is_open()).map(|it| position.shifts(it)[0]).collect();
    let sum = |end: fn(&Shift) -> Option<crate::position::Entry>| {
        open.iter().filter_map(end).filter(|it| it.account == at).map(|it| it.amount.abs()).sum()
    };
    let lowest = days.clone().min_by_key(|&day| closes[at][day]).unwrap_or_default();
    AccountPosition {
        account: account.name.clone(),
        bank: account.details.bank.clone(),
        entity: account.entity.clone(),
        currency: account.details.currency,
        balance: account.details.held,
        reserved: sum(|it| it.out),
        incoming: sum(|it| it.into),
        floor: account.closes[lowest] - floor.room[lowest],
        lowest: closes[at][lowest],
        lowest_on: position.date(lowest),
        lowest_with_plan: planned[at][days].iter().copied().min().unwrap_or_default(),
    }
}

fn account_days(
    network: &Network<'_>,
    at: usize,
    standing: &[Shift],
    [closes, planned]: &Closes,
) -> Vec<AccountDay> {
    let (account, mut flows) = (&network.position.accounts[at], network.position.accounts[at].flows.clone());
    for entry in standing.iter().flat_map(|it| [it.out, it.into]).flatten().filter(|it| it.account == at) {
        *flows[entry.day].entry(FlowKind::Transfers).or_default() += entry.amount;
    }
    let day = |(day, flows)| AccountDay {
        date: network.position.date(day),
        account: account.name.clone(),
        entity: account.entity.clone(),
        currency: account.details.currency,
        flows,
        closing: closes[at][day],
        with_plan: planned[at][day],
    };
    flows.into_iter().take(network.days).enumerate().map(day).collect()
}

fn pools(network: &Network<'_>, closes: &Closes) -> Vec<Pool> {
    let mut members = BTreeMap::<_, Vec<usize>>::new();
    for (at, account) in network.position.accounts.iter().enumerate() {
        members.entry((&account.entity, account.details.currency.code())).or_default().push(at);
    }
    let pool = |accounts: Vec<usize>| {
        let first = &network.position.accounts[accounts[0]];
        let [closing, with_plan] = closes.each_ref().map(|it| {
            (0..network.days).map(|day| accounts.iter().map(|&account| it[account][day]).sum()).collect()
        });
        Pool { entity: first.entity.clone(), currency: first.details.currency, closing, with_plan }
    };
    members.into_values().map(pool).collect()
}

fn missing(position: &Position<'_>, desk: &Desk, plan: &Plan, after: &[Gauge]) -> Vec<String> {
    let (books, mut missing) = (position.books(), Vec::new());
    if position.accounts.is_empty() {
        return vec![
            "Bank balances. Supply a list of the accounts, or a statement of each account.".to_owned(),
        ];
    }
    missing.extend(position.unknown_scopes());
    missing.extend(
        (books.skipped_rows > 0)
            .then(|| "The rows that could not be read. Mend them, and run again.".to_owned()),
    );
    let is_short = |it: &Gauge| {
        matches!(it.kind, Kind::Floor(_)) && it.room[..plan.days].iter().any(|it| it.is_negative())
    };
    for (at, account) in position.accounts.iter().enumerate().filter(|_| position.policy.is_some()) {
        let is_used =
            plan.proposals.iter().any(|it| it.from_account == account.name || it.to_account == account.name);
        let is_wanted =
            is_short(&after[at]) || (position.facility_account() == Some(at) && after.iter().any(is_short));
        match check_account(&account.name, account.details.iban.as_deref(), account.details.bic.as_deref()) {
            Err(why) if is_used || is_wanted => missing.push(format!("{why}.")),
            Ok(()) if is_wanted && position.listed(End::Account(at)).is_none() => {
                missing.push(format!("{} is not among the policy's destinations, so nothing can be sent to it. Add its number.", account.name));
            }
            _ => {}
        }
    }
    let unaddressed = plan.proposals.iter().filter_map(|it| check_addresses(it, position.policy?).err());
    missing.extend(unaddressed.collect::<BTreeSet<_>>());
    if books.settings.facility.is_some() && position.cash.ceiling.is_none() && after.iter().any(is_short) {
        missing.push(UNKNOWN_BASE.to_owned());
    }
    let is_late = |day: Date| books.as_of >= day || position.today - day > RECEIPT_DAYS;
    let unproven = desk
        .transfers()
        .iter()
        .filter(|it| it.state.is_with_bank() && !it.unbooked().is_empty() && is_late(it.proposal.value_date));
    let ids: Vec<_> = unproven.map(|it| it.proposal.id.to_string()).collect();
    missing.extend((!ids.is_empty()).then(|| {
        format!(
            "Statements that show {}, which until then count as still to move, and cannot be spent.",
            words::list(&ids)
        )
    }));
    missing
}

/// With those of the books that bear on balances and their days.
fn findings(position: &Position<'_>, is_stale: bool) -> Vec<Finding> {
    let books = position.books();
    let is_relevant = |it: &&Finding| {
        it.level == Level::Error
            || (it.code == FindingCode::StaleBooks && !is_stale)
            || it.code.is_about_balances()
    };
    let stale = format!(
        "The books stand at {}, and the plan starts there. Nothing can be proposed from them.",
        words::date(books.as_of)
    );
    is_stale
        .then(|| Finding::warning(FindingCode::StaleBooks, stale))
        .into_iter()
        .chain(books.findings.iter().filter(is_relevant).cloned())
        .collect()
}
