//! Paying suppliers in fewer runs.

use std::collections::BTreeSet;

use wco_forecast::RECENT_DAYS;
use wco_ledger::{Action, Fact, OnBusiness, Share, Side, Value, words};
use wco_report::{Agent, Confidence, Disruption};

use super::payables::trusted;
use crate::lever::{Impact, LeverKind, Proposal, Scope, Target, Tuning};

const SIDE: Side = Side::Payable;

pub(super) const FEWER_RUNS: LeverKind = LeverKind {
    key: "fewer_runs",
    agent: Agent::Payables,
    owner: "Accounts payable manager",
    title: "Pay suppliers in one run every {.days_between_runs}",
    text: "Suppliers are paid on several days of each week. From {.start}, pay each new bill in the first run after its \
           usual day, and tell the largest: {.named}. Bills then wait {.wait} longer on average, which keeps {.cash} in \
           the business by {.complete}.",
    measure: "Past year's bills in the ledger",
    method: "It is about a day's purchases from these suppliers × the days that a bill waits longer",
    confidence: Confidence::Medium,
    assumptions: &[
        "Suppliers that are critical or not negotiable, or offer a discount, are paid as now. None is paid past the limit on terms.",
    ],
    risks: &[
        "Some bills are paid a few days past due. Tell suppliers the day of the run before the first one.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Request,
    impact: Impact::Stretches,
    propose: fewer_runs,
};

/// With a run every n days, a bill waits (n − 1) ÷ 2 days for it on average: 3 days with weekly runs.
fn fewer_runs(scope: Scope) -> Option<Proposal> {
    let outlook = &trusted(scope)?.outlook;
    let assumed = scope.assumptions();
    let between = i32::from(assumed.days_between_runs);
    let days =
        Some((f64::from(between - 1) / 2.0 - wait_today(scope)?).floor() as i32).filter(|&it| it > 0)?;
    let targets = scope.rank(outlook.parties().filter_map(|(party, profile)| {
        let paid_on = profile.terms.get()?.round() as i32 + profile.usual_lateness().unwrap_or(0);
        let can_wait =
            profile.offer.is_none() && paid_on + between <= assumed.supplier_terms_limit_days.into();
        let note = format!("paid on day {paid_on}; {} later on average", words::days(days.into()));
        let setting = Some((Some(paid_on.into()), (paid_on + days).into()));
        can_wait.then(|| Target { setting, ..Target::party(SIDE, party, profile.billed, note) })
    }))?;
    let parties = Some(Target::parties(&targets));
    let edit = Action::Business { side: SIDE, parties, effect: OnBusiness::Delay { days } }
        .starting(scope.start())
        .scaled(scope.share(Share::ALL));
    let method = "Half the days between the new runs, less the mean wait for a run today";
    let proposal = Proposal::new(scope.start(), vec![edit], targets)
        .with(Fact::new("wait", "Longer wait", Value::days(days), method))
        .assuming("days_between_runs", "Time between runs", Value::days(between));
    Some(proposal)
}

/// In days, by the known runs or else by the days on which bills were lately paid. None if neither shows it.
fn wait_today(scope: Scope) -> Option<f64> {
    let waits = scope.analysis.payables.outlook.horizon.waits_for_a_run();
    if !waits.is_empty() {
        return Some(waits.iter().sum::<usize>() as f64 / waits.len() as f64);
    }
    let books = scope.books();
    let paid = books.payables.as_ref()?.documents.iter().filter_map(|bill| bill.paid_on);
    let days: BTreeSet<_> = paid.filter(|&day| books.as_of - day < RECENT_DAYS).collect();
    (!days.is_empty()).then(|| (f64::from(RECENT_DAYS) / days.len() as f64 - 1.0) / 2.0)
}
