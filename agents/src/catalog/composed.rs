//! Actions that an adviser composes. It names the subject and the days; the settings give the take-up and the notice.

use wco_ledger::{Action, Category, Side, Value, words};
use wco_report::{Agent, Confidence};

use super::movable::MOVE_PAYMENTS;
use super::payables::LONGER_TERMS;
use super::receivables::SHORTEN_TERMS;
use crate::analysis::Analysis;
use crate::lever::{LeverKind, Proposal, Scope, Target};
use crate::text::Subject;

/// No terms move by more than this, and no customer gets fewer days.
const MOST_DAYS_MOVED: f64 = 30.0;
const LEAST_TERMS_DAYS: u16 = 14;

pub(crate) static COMPOSED: [LeverKind; 3] = [
    LeverKind {
        key: "own_customer_terms",
        title: "Move {.first} to terms of {.customer_terms_days}",
        tunings: &[],
        propose: |scope| terms(scope, &SHORTEN_TERMS),
        ..SHORTEN_TERMS
    },
    LeverKind {
        key: "own_supplier_terms",
        title: "Ask {.first} for terms of {.supplier_terms_days}",
        tunings: &[],
        propose: |scope| terms(scope, &LONGER_TERMS),
        ..LONGER_TERMS
    },
    LeverKind {
        key: "own_payment_move",
        title: "Put off {.first} by {.delay}",
        text: "From {.start}, agree to pay {.named} by {.complete}.",
        confidence: Confidence::Low,
        assumptions: &["Whoever is owed agrees to wait, at no cost. Nobody has marked it as movable."],
        propose: put_off,
        ..MOVE_PAYMENTS
    },
];

pub(crate) fn kind(agent: Agent) -> Option<&'static LeverKind> {
    COMPOSED.iter().find(|it| it.agent == agent)
}

/// Wages, tax and lenders are not asked to wait.
pub(crate) fn payments(analysis: &Analysis) -> impl Iterator<Item = Subject> {
    let can_wait = |it: &&wco_report::ScheduleItem| {
        let kinds = [it.category.as_deref(), Some(&it.name)].map(Category::of);
        it.in_forecast.is_negative()
            && !it.movable
            && kinds.iter().all(|it| matches!(it, Category::CapitalSpending | Category::Other))
    };
    analysis.forecast.schedule.iter().filter(can_wait).filter_map(|it| analysis.aliases.payment(&it.name))
}

/// What a person has said of the party in the usual step outranks the adviser.
fn terms(scope: Scope, usual: &LeverKind) -> Option<Proposal> {
    let (subject @ Subject::Party(side, party), days) = scope.form.composed? else { return None };
    let now = scope.analysis.engine.outlook(side).profile(party).terms.get()?;
    let is_within = (now - f64::from(days)).abs() <= MOST_DAYS_MOVED
        && (side == Side::Payable || days >= LEAST_TERMS_DAYS);
    (usual.propose)(scope).filter(|_| is_within && !scope.analysis.adjusted.touches(usual.key, subject))
}

fn put_off(scope: Scope) -> Option<Proposal> {
    let (analysis, (subject, days)) = (scope.analysis, scope.form.composed?);
    payments(analysis).find(|&it| it == subject && (1..=scope.assumptions().move_days).contains(&days))?;
    let item = analysis.engine.evidence().movable().find(|it| it.name == analysis.aliases.key(subject))?;
    // A running cost, such as rent, is not put off.
    let usual = analysis.forecast.schedule.iter().find(|it| it.name == item.name)?;
    let is_capital =
        [usual.category.as_deref(), Some(&usual.name)].map(Category::of).contains(&Category::CapitalSpending);
    (is_capital || usual.in_forecast == usual.amount).then_some(())?;
    let flow = item.flows.iter().filter(|it| it.date >= scope.start()).min_by_key(|it| it.amount)?;
    let (amount, to) =
        (-flow.amount, scope.books().settings.calendar.on_or_after(flow.date + i32::from(days)));
    let note = format!("from {} to {}", words::day_and_month(flow.date), words::day_and_month(to));
    let target = Target { date: Some(to), moved_from: Some(flow.date), ..Target::new(subject, amount, note) };
    let edit = Action::MovePayment { amount, to }.starting(flow.date);
    let delay = wco_ledger::Fact::new(
        "delay",
        "Put off by",
        Value::days(days),
        "As the adviser proposed, within the longest delay in the settings",
    );
    Some(Proposal::new(scope.start(), vec![edit], vec![target]).by(to).with(delay))
}
