//! Putting off the scheduled payments that a person has marked as movable.

use wco_ledger::{Action, Fact, Money, Value, words};
use wco_report::{Agent, Confidence, Disruption};

use crate::lever::{Impact, LeverKind, Proposal, Scope, Target};

pub(crate) const MOVE_PAYMENTS: LeverKind = LeverKind {
    key: "move_payments",
    agent: Agent::CashFlow,
    owner: "CFO",
    title: "Put off {.count} movable payment[s], starting with {.first}",
    text: "Cash[path] falls under the minimum, and {.total} of the payments before then can wait: {.named}. From {.start}, \
           agree the days on the worklist. That lifts the lowest cash by {.lift}, and all is paid by {.complete}.",
    measure: "Put off",
    method: "There is none: the payments are made in full, only later",
    confidence: Confidence::High,
    assumptions: &["Each was marked as movable, and waits at most {.move_days}, at no cost."],
    risks: &[
        "A seller may charge for the delay or give up the delivery slot, and owners or staff must be told in time.",
    ],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    disruption: Disruption::Internal,
    impact: Impact::Nobody,
    propose: move_payments,
};

const PAST_THE_FORECAST: &str = "Cash[path] falls under the minimum, and {.total} of the payments before then can wait: \
    {.named}. From {.start}, agree the days on the worklist. That lifts the lowest cash by {.lift}. But {.later} then \
    falls after the forecast's last day, and must be found by {.complete}.";

/// The largest first, each to the first day from which cash can bear it, or else as far as is allowed.
fn move_payments(scope: Scope) -> Option<Proposal> {
    let engine = &scope.analysis.engine;
    let horizon = &engine.horizon;
    let settings = &scope.books().settings;
    let longest = scope.assumptions().move_days;
    let mut cash = scope.analysis.on_path(scope.plan.balances());
    let low_before = cash.iter().copied().min()?;
    let marked = engine.evidence().movable().filter(|it| it.is_marked);
    let items = marked.filter_map(|it| Some((scope.analysis.aliases.payment(it.name)?, it)));
    let mut payments: Vec<_> =
        items.flat_map(|(at, item)| item.flows.iter().map(move |flow| (at, *flow))).collect();
    payments.retain(|(_, flow)| flow.date >= scope.start());
    payments.sort_by_key(|(_, flow)| flow.amount);
    let (mut edits, mut targets, mut later) = (Vec::new(), Vec::new(), Money::ZERO);
    for (at, flow) in payments {
        let Some(day) = horizon.day(flow.date) else { continue };
        let latest = flow.date + i32::from(longest);
        let is_short = |it: &usize| cash[*it] < settings.minimum_cash && horizon.date(*it) < latest;
        let Some(last_short) = (day..cash.len()).rfind(is_short) else { continue };
        let to = if last_short + 1 == cash.len() { latest } else { horizon.date(last_short + 1) };
        let to = settings.calendar.on_or_after(to);
        let amount = -flow.amount;
        cash.iter_mut().take(horizon.day(to).unwrap_or(usize::MAX)).skip(day).for_each(|it| *it += amount);
        later += if to > horizon.last() { amount } else { Money::ZERO };
        edits.push(Action::MovePayment { amount, to }.starting(flow.date));
        let note = format!("from {} to {}", words::day_and_month(flow.date), words::day_and_month(to));
        targets.push(Target { date: Some(to), moved_from: Some(flow.date), ..Target::new(at, amount, note) });
    }
    let last = targets.iter().filter_map(|it| it.date).max()?;
    let lift = cash.into_iter().min()? - low_before;
    let text = later.is_positive().then_some(PAST_THE_FORECAST);
    let proposal = Proposal { text, ..Proposal::new(scope.start(), edits, targets) }
        .by(last)
        .with(Fact::new(
            "lift",
            "Rise in the lowest cash",
            Value::Money(lift),
            "With these payments moved, less without",
        ))
        .with(Fact::new(
            "later",
            "Moved past the forecast",
            Value::Money(later),
            "The payments that move past week 13",
        ))
        .assuming("move_days", "Longest delay", Value::days(longest));
    Some(proposal)
}
