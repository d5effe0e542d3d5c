//! What the cash-flow agent can put forward, once the specialists' steps are in the plan.

use rust_decimal::dec;
use wco_ledger::{Fact, Id, Money, Side, Value, words};
use wco_report::{Agent, Confidence, Disruption, Funding, Week};

use crate::lever::{Impact, LeverKind, Proposal, Scope, Target};
use crate::payables::BillPayment;

pub(crate) static LEVERS: [LeverKind; 4] = [DEFER_BILLS, ARRANGE_FUNDING, WATCH_RECEIPTS, PLACE_SURPLUS];

const RECEIPTS_WATCHED: usize = 10;
const LEAST_DAYS_WATCHED: i32 = 28;

pub(crate) const DEFER_BILLS: LeverKind = LeverKind {
    key: "defer_bills",
    agent: Agent::CashFlow,
    owner: "Treasurer",
    title: "Agree a short delay on {.count} bill[s], starting with {.first}",
    text: "After the steps before this, cash[path] still falls under the minimum. From {.start}, ask {.named} for more \
           time, at most {.deferral_days} past the due date. Moving {.total} past the low point lifts it by {.lift}. All is paid by {.complete}.",
    measure: "Deferred",
    method: "There is none: the bills are paid in full, only later",
    confidence: Confidence::Medium,
    assumptions: &[
        "Each supplier agrees. None is critical or not negotiable, and no bill is paid past the limit on supplier terms.",
        "Each week's delay uses goodwill worth {.deferral_cost} of the bill. That counts in its value, not as profit.",
    ],
    risks: &[
        "Paying late without consent can stop deliveries and harm the company's credit. Ask first, and keep the new date.",
    ],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    disruption: Disruption::Request,
    impact: Impact::Stretches,
    propose: defer_bills,
};

/// The optimizer chooses the bills.
fn defer_bills(scope: Scope) -> Option<Proposal> {
    let ledger = scope.books().payables.as_ref()?;
    let engine = &scope.analysis.engine;
    let assumed = scope.assumptions();
    let payments = scope.form.payments.as_deref()?;
    let targets = scope.rank(payments.iter().filter_map(|it| {
        let owed = engine.expected(Side::Payable, it.bill)?.owed;
        let note = format!("pay on {}", words::day_and_month(it.date));
        Some(Target { date: Some(it.date), ..Target::document(Side::Payable, ledger, it.bill, owed, note) })
    }))?;
    let edits: Vec<_> = payments.iter().map(BillPayment::edit).collect();
    let before = scope.plan.balances();
    let moved = scope.plan.price(&edits).daily.balances(Money::ZERO);
    let lift = before.iter().zip(moved).map(|(&cash, more)| cash + more).min()? - before.into_iter().min()?;
    let goodwill = payments.iter().map(|it| it.goodwill(engine)).sum();
    let proposal = Proposal { goodwill, ..Proposal::new(scope.start(), edits, targets) }
        .by(payments.iter().map(|it| it.date).max()?)
        .with(Fact::new(
            "lift",
            "Rise in the lowest cash",
            Value::Money(lift),
            "The lowest cash with these bills moved, less without",
        ))
        .assuming("deferral_days", "Longest delay", Value::days(assumed.deferral_days))
        .assuming("deferral_cost", "Goodwill a week", Value::ratio(assumed.deferral_cost.to_f64()));
    Some(proposal)
}

pub(crate) const ARRANGE_FUNDING: LeverKind = LeverKind {
    key: Funding::KEY,
    agent: Agent::CashFlow,
    owner: "CFO",
    title: "Arrange {.gap} of funding before {.complete}",
    text: "With the steps that are accepted so far, cash in a bad case goes under the minimum on {.complete}, and is \
           {.gap} under it on {.low_date}. As expected the gap is {.expected_gap}, and with every step a bad case leaves \
           {.gap_with_every_step}. From {.start}, agree the cheapest source that covers it.",
    measure: "",
    method: "There is none: borrowing releases no working capital",
    confidence: Confidence::High,
    assumptions: &[
        "One outcome in ten is worse than the bad case. Each accepted step is taken on time, and a proposed one does not count.",
    ],
    risks: &["A lender needs weeks, and may need covenants met first. Ask before the cash is needed."],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    disruption: Disruption::Negotiation,
    impact: Impact::Nobody,
    propose: arrange_funding,
};

fn arrange_funding(scope: Scope) -> Option<Proposal> {
    let funding = scope.form.funding.as_deref().filter(|it| it.amount.is_positive())?;
    let gap = |name, label: &str, amount, path: &str| {
        let method = format!("The minimum less the lowest cash {path}");
        Fact::new(name, label, Value::Money(amount), method).from_facts(["forecast.minimum_cash"])
    };
    let proposal = Proposal::new(scope.start().min(funding.by), Vec::new(), Vec::new())
        .by(funding.by)
        .with(gap("gap", "Funding needed", funding.amount, "at P10, with the accepted steps"))
        .with(gap(
            "expected_gap",
            "Gap as expected",
            funding.expected,
            "as expected, with the accepted steps",
        ))
        .with(gap(
            "gap_with_every_step",
            "Gap with every step",
            funding.with_every_step,
            "at P10, with every step",
        ))
        .with(Fact::new(
            "low_date",
            "Day of the lowest cash",
            Value::Date(funding.low_date),
            "In the bad case",
        ));
    Some(proposal)
}

const WATCH_RECEIPTS: LeverKind = LeverKind {
    key: "watch_receipts",
    agent: Agent::CashFlow,
    owner: "Treasurer",
    title: "Confirm the largest receipts expected by {.complete}, starting with {.first}",
    text: "Before the roadmap, cash is lowest on {forecast.lowest_date}, at {forecast.lowest_cash} against a minimum of \
           {forecast.minimum_cash}. By {.complete} it counts on {.total} from the customers on the worklist, most from {.named}. \
           From {.start}, confirm their payment dates each week and enter them as promises.",
    measure: "Expected",
    method: "There is none: it guards cash that the forecast already counts on",
    confidence: Confidence::High,
    assumptions: &["These customers pay as the forecast expects."],
    risks: &[
        "Until a late receipt arrives, cash is lower by its whole amount. Decide now which payments would wait.",
    ],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    disruption: Disruption::Request,
    impact: Impact::Nobody,
    propose: watch_receipts,
};

/// Up to the low point, or for four weeks if that is sooner.
fn watch_receipts(scope: Scope) -> Option<Proposal> {
    let ledger = scope.books().receivables.as_ref()?;
    let low = scope.analysis.forecast.lowest?;
    let outlook = scope.analysis.engine.outlook(Side::Receivable);
    let until = low.date.max(scope.books().as_of + LEAST_DAYS_WATCHED);
    let mut by_customer = vec![Money::ZERO; outlook.profiles.len()];
    for expected in scope.analysis.engine.open(Side::Receivable) {
        let in_time = expected.flows.iter().filter(|flow| flow.date <= until).map(|flow| flow.amount);
        by_customer[ledger.document(expected.document).party.index()] += in_time.sum();
    }
    let currency = scope.books().currency();
    let counted_on = outlook.parties().zip(by_customer).filter(|(_, amount)| amount.is_positive());
    let mut targets = scope.rank(counted_on.map(|((party, profile), amount)| {
        Target::party(
            Side::Receivable,
            party,
            amount,
            format!("owes {}", words::money(profile.balance, currency)),
        )
    }))?;
    targets.truncate(RECEIPTS_WATCHED);
    Some(Proposal::new(scope.start(), Vec::new(), targets).by(until))
}

const PLACE_SURPLUS: LeverKind = LeverKind {
    key: "place_surplus",
    agent: Agent::CashFlow,
    owner: "Treasurer",
    title: "Put {.surplus} of idle cash to work",
    text: "Even in a bad case, and without the roadmap, cash stays {.surplus} above the minimum until {.complete}. From \
           {.start}, use it to repay borrowing or place it on short deposit, where it would earn {.interest} a year.",
    measure: "",
    method: "There is none: the cash is already in the bank",
    confidence: Confidence::Medium,
    assumptions: &[
        "It earns {.deposit_rate}, and earns nothing now. The schedule lists every payment outside the ledgers.",
    ],
    risks: &["A payment that is missing from the schedule would need it back. Keep it on call."],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    disruption: Disruption::Internal,
    impact: Impact::Nobody,
    propose: place_surplus,
};

/// Not without a schedule, since cash then looks idle only because payroll is missing.
fn place_surplus(scope: Scope) -> Option<Proposal> {
    let books = scope.books();
    let forecast = &scope.analysis.forecast;
    let planned = scope.plan.balances();
    let bad_case = |(week, days): (&Week, &[Money])| {
        let lowest = days.iter().copied().min()?.min(week.lowest_cash?);
        Some(lowest - (week.closing_cash? - week.bands.closing_cash.p10?))
    };
    let lowest = forecast
        .weeks
        .iter()
        .zip(forecast.by_week(&planned))
        .filter_map(bad_case)
        .min()?
        .min(forecast.opening_cash?);
    let surplus = lowest - forecast.minimum_cash;
    if forecast.may_flatter() || surplus.decimal() <= forecast.opening_cash?.abs() * dec!(0.1) {
        return None;
    }
    let rate = scope.assumptions().deposit_rate;
    let interest = books.currency().round(surplus * rate);
    let method = "The lowest day's cash, less its week's distance to P10, less the minimum";
    let proposal = Proposal {
        interest,
        ..Proposal::new(scope.start(), Vec::new(), Vec::new()).by(scope.analysis.engine.horizon.last())
    }
    .with(
        Fact::new("surplus", "Idle cash", Value::Money(surplus), method)
            .from_facts(["forecast.lowest_cash", "forecast.minimum_cash"]),
    )
    .with(Fact::new("interest", "Interest a year", Value::Money(interest), "Idle cash × the deposit rate"))
    .assuming("deposit_rate", "Deposit rate", Value::ratio(rate.to_f64()));
    Some(proposal)
}
