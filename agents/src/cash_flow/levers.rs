//! What the cash-flow agent can put forward, once the specialists' steps are in the plan.

use rust_decimal::dec;
use wco_forecast::DAYS;
use wco_ledger::{Change, Fact, Id, Money, Side, Value, words};
use wco_report::{Agent, Confidence, DayBalance, Week};

use crate::lever::{LeverKind, Proposal, Scope, Target};

pub(crate) static LEVERS: [LeverKind; 4] = [DEFER_BILLS, ARRANGE_FUNDING, WATCH_RECEIPTS, PLACE_SURPLUS];

const MOST_DEFERRED_BILLS: usize = 25;
const RECEIPTS_WATCHED: usize = 10;
const LEAST_DAYS_WATCHED: i32 = 28;

const DEFER_BILLS: LeverKind = LeverKind {
    key: "defer_bills",
    agent: Agent::CashFlow,
    owner: "Treasurer",
    title: "Agree a short delay on {.count} bill[s], starting with {.first}",
    text: "After the steps before this, cash still falls under the minimum. From {.start}, ask {.named} for up to \
           {.deferral_days} more. Moving {.total} past the low point lifts it by {.lift}. All is paid by {.complete}.",
    measure: "Deferred",
    method: "None: the bills are paid in full, only later",
    confidence: Confidence::Medium,
    assumptions: &[
        "Each supplier agrees. None is critical, and no bill is paid past the limit on supplier terms.",
    ],
    risks: &[
        "Paying late without consent can stop deliveries and harm the company's credit. Ask first, and keep the new date.",
    ],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    propose: defer_bills,
};

/// Again and again, the largest bill that can move from before the low point to after it.
fn defer_bills(scope: Scope) -> Option<Proposal> {
    let (books, engine, assumed) = (scope.books(), &scope.analysis.engine, scope.assumptions());
    let (ledger, outlook) = (books.payables.as_ref()?, engine.outlook(Side::Payable));
    let before = shortfall(scope)?.cash;
    let day = |date| engine.horizon.day(date).unwrap_or(DAYS);
    let discounted: foldhash::HashSet<_> =
        scope.analysis.payables.taken.iter().map(|payment| payment.bill).collect();
    let mut movable: Vec<_> = (outlook.open.iter())
        .filter_map(|expected| {
            let bill = ledger.document(expected.document);
            let &[flow] = scope.plan.flows(Side::Payable, expected.document) else { return None };
            let latest = (bill.due + i32::from(assumed.deferral_days))
                .min(bill.issued + i32::from(assumed.supplier_terms_limit_days));
            let latest = books.settings.calendar.on_or_before(latest);
            (latest > flow.date && !outlook.profile(bill.party).critical).then_some((
                expected.document,
                flow,
                latest,
            ))
        })
        .collect();
    movable.sort_by_key(|(_, flow, _)| flow.amount);

    let (mut balances, mut moved) = (scope.plan.balances(), Vec::new());
    while let Some(low) =
        engine.horizon.lowest(&balances).filter(|low| low.cash < books.settings.minimum_cash)
    {
        let next = movable.iter().position(|&(bill, flow, latest)| {
            (flow.date..latest).contains(&low.date) && !discounted.contains(&bill)
        });
        let Some(at) = next.filter(|_| moved.len() < MOST_DEFERRED_BILLS) else { break };
        let (bill, flow, latest) = movable.remove(at);
        balances[day(flow.date)..day(latest)].iter_mut().for_each(|cash| *cash -= flow.amount);
        moved.push((bill, -flow.amount, latest));
    }
    // A delay that barely moves the low point is not worth asking for.
    let lift = engine.horizon.lowest(&balances)?.cash - before;
    if lift.decimal() < (books.settings.minimum_cash - before) * dec!(0.1) {
        return None;
    }
    let note = |date| format!("pay on {}", words::day_and_month(date));
    let targets =
        scope.rank(moved.iter().map(|&(bill, amount, date)| {
            Target::document(Side::Payable, ledger, bill, amount, note(date))
        }))?;
    let changes =
        moved.iter().map(|&(bill, _, date)| Change::PayBill { bill, date, discount: Money::ZERO }).collect();
    let proposal =
        Proposal::new(scope.start(), moved.iter().map(|&(_, _, date)| date).max()?, changes, targets)
            .with(Fact::new(
                "lift",
                "Rise in the lowest cash",
                Value::Money(lift),
                "The lowest cash with these bills moved, less without",
            ))
            .assuming("deferral_days", "Longest delay", Value::days(assumed.deferral_days));
    Some(proposal)
}

const ARRANGE_FUNDING: LeverKind = LeverKind {
    key: "arrange_funding",
    agent: Agent::CashFlow,
    owner: "CFO",
    title: "Arrange {.gap} of funding before {.complete}",
    text: "Even with every step, cash goes under the minimum on {.complete}, and is {.gap} under it at its lowest, on \
           {.low_date}. From {.start}, agree a draw or a short loan with the bank, or move a large scheduled payment.",
    measure: "",
    method: "None: borrowing releases no working capital",
    confidence: Confidence::High,
    assumptions: &["Every step is taken on time. Without them the shortfall is {forecast.shortfall}."],
    risks: &[
        "Receipts may come later than expected, so ask for more than the gap. A lender needs weeks, and may need covenants met first.",
    ],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    propose: arrange_funding,
};

fn arrange_funding(scope: Scope) -> Option<Proposal> {
    let (low, minimum) = (shortfall(scope)?, scope.books().settings.minimum_cash);
    let first =
        scope.analysis.engine.horizon.date(scope.plan.balances().iter().position(|&cash| cash < minimum)?);
    let gap = Fact::new(
        "gap",
        "Shortfall after the roadmap",
        Value::Money(minimum - low.cash),
        "The minimum less the lowest cash after every step",
    );
    let proposal = Proposal::new(scope.start().min(first), first, Vec::new(), Vec::new())
        .with(gap.from_facts(["forecast.minimum_cash", "roadmap.lowest_cash"]))
        .with(Fact::new("low_date", "Day of the lowest cash", Value::Date(low.date), "After every step"));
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
    method: "None: it guards cash that the forecast already counts on",
    confidence: Confidence::High,
    assumptions: &["These customers pay as the forecast expects."],
    risks: &[
        "Until a late receipt arrives, cash is lower by its whole amount. Decide now which payments would wait.",
    ],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    propose: watch_receipts,
};

/// Up to the low point, or for four weeks if that is sooner.
fn watch_receipts(scope: Scope) -> Option<Proposal> {
    let (ledger, low) = (scope.books().receivables.as_ref()?, scope.analysis.forecast.lowest?);
    let outlook = scope.analysis.engine.outlook(Side::Receivable);
    let until = low.date.max(scope.books().as_of + LEAST_DAYS_WATCHED);
    let mut by_customer = vec![Money::ZERO; outlook.profiles.len()];
    for expected in &outlook.open {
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
    Some(Proposal::new(scope.start(), until, Vec::new(), targets))
}

const PLACE_SURPLUS: LeverKind = LeverKind {
    key: "place_surplus",
    agent: Agent::CashFlow,
    owner: "Treasurer",
    title: "Put {.surplus} of idle cash to work",
    text: "Even in a bad case, and without the roadmap, cash stays {.surplus} above the minimum until {.complete}. From \
           {.start}, use it to repay borrowing or place it on short deposit, where it would earn {.interest} a year.",
    measure: "",
    method: "None: the cash is already in the bank",
    confidence: Confidence::Medium,
    assumptions: &[
        "It earns {.deposit_rate}, and earns nothing now. The schedule lists every payment outside the ledgers.",
    ],
    risks: &["A payment that is missing from the schedule would need it back. Keep it on call."],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    propose: place_surplus,
};

/// Not without a schedule, since cash then looks idle only because payroll is missing.
fn place_surplus(scope: Scope) -> Option<Proposal> {
    let (books, forecast) = (scope.books(), &scope.analysis.forecast);
    let planned = scope.plan.balances();
    let bad_case = |(week, days): (&Week, &[Money])| {
        let lowest = days.iter().copied().min()?.min(week.lowest_cash?);
        Some(lowest - (week.closing_cash? - week.bands.closing_cash.p10?))
    };
    let lowest =
        forecast.weeks.iter().zip(planned.chunks(7)).filter_map(bad_case).min()?.min(forecast.opening_cash?);
    let surplus = lowest - forecast.minimum_cash;
    if books.schedule.is_empty() || surplus.decimal() <= forecast.opening_cash?.abs() * dec!(0.1) {
        return None;
    }
    let rate = scope.assumptions().deposit_rate;
    let interest = books.currency().round(surplus * rate);
    let method = "The lowest day's cash, less its week's distance to P10, less the minimum";
    let proposal = Proposal {
        interest,
        ..Proposal::new(scope.start(), scope.analysis.engine.horizon.last(), Vec::new(), Vec::new())
    }
    .with(
        Fact::new("surplus", "Idle cash", Value::Money(surplus), method)
            .from_facts(["forecast.lowest_cash", "forecast.minimum_cash"]),
    )
    .with(Fact::new("interest", "Interest a year", Value::Money(interest), "Idle cash × the deposit rate"))
    .assuming("deposit_rate", "Deposit rate", Value::ratio(rate.to_f64()));
    Some(proposal)
}

/// The plan's low point, if it is under the minimum.
fn shortfall(scope: Scope) -> Option<DayBalance> {
    let lowest = scope.analysis.engine.horizon.lowest(&scope.plan.balances())?;
    (lowest.cash < scope.books().settings.minimum_cash).then_some(lowest)
}
