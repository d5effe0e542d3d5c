//! What the receivables agent can put forward.

use std::collections::HashSet;
use wco_forecast::YEAR_DAYS;

use wco_forecast::Basis;
use wco_ledger::{Action, DocumentId, Id, OnBusiness, OnDocument, OnOrder, PartyId, Side, Value, words};
use wco_report::{Agent, Confidence, Disruption};

use super::arrears::{HOLD_CREDIT, SETTLE_DISPUTES, WITHIN_THE_LEDGER};
use super::billing::{ASK_DEPOSITS, INVOICE_SOONER};
use super::overdue;
use crate::lever::{Impact, LeverKind, Proposal, Scope, Target, Tuning};

pub(crate) static LEVERS: [LeverKind; 7] =
    [CHASE, SHORTEN_TERMS, INVOICE_SOONER, ASK_DEPOSITS, OFFER_DISCOUNT, SETTLE_DISPUTES, HOLD_CREDIT];

const CHASE: LeverKind = LeverKind {
    key: "chase_overdue",
    agent: Agent::Receivables,
    owner: "Credit controller",
    title: "Chase {.count} overdue invoice[s], starting with {.first}",
    text: "{.total} is overdue and neither disputed nor promised. From {.start}, call {.named} first, and get a \
           payment date for each invoice on the worklist. That brings {.cash_by_deadline} forward to {.deadline}. Those \
           invoices would have been paid in the end, so the lasting gain comes from chasing these customers' later ones too: \
           {.cash}, from {.complete}.",
    measure: "Overdue after credits",
    method: "It is about a day's sales to these customers × the share that chasing brings forward × the days that it gains, up to what is overdue",
    confidence: Confidence::Medium,
    assumptions: &[
        "Chasing takes {.chase_days} and brings forward {.chase_success} of the cash that would come later.",
        "Each of these customers' later invoices is chased in the same way once it is overdue.",
        "No cash is counted on a customer that has stopped paying.",
    ],
    risks: &[
        "A customer who cannot pay will not pay sooner for a call. Check the credit of any that gives no date before shipping more.",
        "Pressure on a large account can cost orders. Tell its sales manager before the call.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Request,
    impact: Impact::Collects,
    propose: chase,
};

const CHASE_WITHOUT_SALES: &str = "{.total} is overdue and neither disputed nor promised. From {.start}, call {.named} \
    first, and get a payment date for each invoice on the worklist. That brings {.cash_by_deadline} forward to \
    {.deadline}. It would have come in the end, so none of it counts as released.";

fn chase(scope: Scope) -> Option<Proposal> {
    let targets = overdue::to_chase(scope)?;
    let share = scope.share(scope.assumptions().chase_success);
    let days = scope.assumptions().chase_days;
    let by = scope.books().settings.calendar.on_or_after(scope.start() + i32::from(days));
    let side = Side::Receivable;
    let chased = i32::from(days);
    let mut customers = Target::parties(&targets);
    // Where collection rates date a customer's invoices, they allow for its arrears already.
    let stopped = overdue::open_to_chasing(scope.analysis).filter(|(it, _)| it.basis == Basis::Stopped);
    let stopped: HashSet<_> = stopped.map(|(_, invoice)| invoice.party).collect();
    customers.retain(|it| !stopped.contains(it));
    customers.sort_unstable();
    customers.dedup();
    let is_chased =
        |party: Option<PartyId>| party.is_some_and(|party| customers.binary_search(&party).is_ok());
    let invoices: Vec<DocumentId> = overdue::open_to_chasing(scope.analysis)
        .filter(|(_, invoice)| is_chased(Some(invoice.party)))
        .map(|(expected, _)| expected.document)
        .collect();
    let orders =
        scope.books().orders_with(side, None).filter(|&it| is_chased(scope.books().party_of(it))).collect();
    let edits = [
        Action::Documents { side, documents: invoices, effect: OnDocument::Chase { days: chased } }
            .starting(by),
        Action::Orders { side, orders, effect: OnOrder::Chase { days: chased } }.starting(by),
        Action::Business { side, parties: Some(customers), effect: OnBusiness::Chase { days: chased } }
            .starting(scope.start()),
    ];
    let text = (scope.analysis.engine.daily_volume(side) <= 0.0).then_some(CHASE_WITHOUT_SALES);
    let proposal =
        Proposal { text, ..Proposal::new(scope.start(), edits.map(|it| it.scaled(share)).into(), targets) }
            .by(by)
            .assuming("chase_success", "Share brought forward", Value::ratio(share.to_f64()))
            .assuming("chase_days", "Time that chasing takes", Value::days(days));
    Some(proposal)
}

pub(super) const SHORTEN_TERMS: LeverKind = LeverKind {
    key: "shorten_terms",
    agent: Agent::Receivables,
    owner: "Sales director",
    title: "Move {.count} customer[s] to terms of {.customer_terms_days}, starting with {.first}",
    text: "The ledger holds {.total} of invoices to customers on longer credit than {.customer_terms_days}. From \
           {.start}, agree new terms on future invoices, first with {.named}. At the forecast's rate of sales, that \
           releases {.cash} by {.complete}.",
    measure: "Past year's invoices in the ledger",
    method: "It is about a day's sales to these customers × the share that agrees × the days of credit taken off, up to what the ledger holds",
    confidence: Confidence::Medium,
    assumptions: &[
        "{.terms_take_up} of this business agrees, after {.terms_notice_days} of notice.",
        "Open invoices keep their terms, and each customer stays as prompt or late as it is now.",
        WITHIN_THE_LEDGER,
    ],
    risks: &[
        "A customer may ask for a lower price or move its orders. Set a walk-away margin for each before the talks.",
        "A contract may fix the terms until it is renewed.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Negotiation,
    impact: Impact::Tightens,
    propose: shorten_terms,
};

fn shorten_terms(scope: Scope) -> Option<Proposal> {
    let assumed = scope.assumptions();
    let side = Side::Receivable;
    let days = i32::from(scope.own().terms_days.unwrap_or(assumed.customer_terms_days));
    let from = scope.after_notice(assumed.terms_notice_days);
    let outlook = &scope.analysis.receivables.outlook;
    let terms = |party| outlook.profile(party).terms.get().unwrap_or_default().round() as i32;
    let targets = scope.rank(
        outlook.parties().filter(|&(party, profile)| terms(party) > days && profile.stop.is_none()).map(
            |(party, profile)| Target::new_terms(side, party, profile.billed, [terms(party), days], from),
        ),
    )?;
    let parties = Target::parties(&targets);
    let take_up = scope.share(assumed.terms_take_up);
    let effect = OnBusiness::Terms { now: days + 1..=i32::MAX, days };
    let edit = Action::Business { side, parties: Some(parties), effect }.starting(from).scaled(take_up);
    let proposal = Proposal::new(scope.start(), vec![edit], targets)
        .assuming("customer_terms_days", "New terms", Value::days(days))
        .assuming("terms_take_up", "Share that agrees", Value::ratio(take_up.to_f64()))
        .assuming("terms_notice_days", "Notice", Value::days(assumed.terms_notice_days));
    Some(proposal)
}

const OFFER_DISCOUNT: LeverKind = LeverKind {
    key: "offer_discount",
    agent: Agent::Receivables,
    owner: "Sales director",
    title: "Offer {.discount_rate} for payment within {.discount_days} to {.count} slow payer[s], starting with {.first}",
    text: "A discount costs less than the wait only with the slowest payers. From {.start}, offer it to those on the \
           worklist, first {.named}. At the forecast's rate of sales, that releases {.cash}, for {.discounts} a \
           year in discounts.",
    measure: "Past year's invoices in the ledger",
    method: "It is about a day's sales to these customers × the share that takes it × the days sooner that it pays, up to what the ledger holds",
    confidence: Confidence::Low,
    assumptions: &[
        "{.discount_take_up} of this business takes the discount and pays in time for it.",
        WITHIN_THE_LEDGER,
    ],
    risks: &[
        "Slow payers often deduct the discount and still pay late. Charge back any that is not earned.",
        "Prompt customers may ask for the same terms.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: true,
    disruption: Disruption::Request,
    impact: Impact::Collects,
    propose: offer_discount,
};

/// It pays where the cost of capital over the days gained is more than the discount. Long credit does not
/// count towards those days, since shorter terms win it back for nothing.
fn offer_discount(scope: Scope) -> Option<Proposal> {
    let assumed = scope.assumptions();
    let outlook = &scope.analysis.receivables.outlook;
    let rate = assumed.discount_rate;
    let days = i32::from(assumed.discount_days);
    let daily_cost = scope.books().settings.cost_of_capital.to_f64() / f64::from(YEAR_DAYS);
    let mut waits = vec![(0.0, 0.0); outlook.profiles.len()];
    for (party, stream) in outlook.streams().iter().filter_map(|stream| Some((stream.party?, stream))) {
        let long_credit = (stream.terms - i32::from(assumed.customer_terms_days)).max(0);
        let (days, share) = &mut waits[party.index()];
        *days += stream.share * (outlook.days_to_pay(stream) - f64::from(long_credit));
        *share += stream.share;
    }
    let wait = |party: PartyId| waits[party.index()].0 / waits[party.index()].1;
    let slow = outlook.parties().filter(|&(party, profile)| {
        profile.stop.is_none() && (wait(party) - f64::from(days)) * daily_cost > rate.to_f64()
    });
    let targets = scope.rank(slow.map(|(party, profile)| {
        Target::party(
            Side::Receivable,
            party,
            profile.billed,
            format!("pays {} late", words::days(profile.usual_lateness().unwrap_or(0).into())),
        )
    }))?;
    let take_up = scope.share(assumed.discount_take_up);
    let parties = Some(Target::parties(&targets));
    let effect = OnBusiness::Discount { rate, days };
    let edit =
        Action::Business { side: Side::Receivable, parties, effect }.starting(scope.start()).scaled(take_up);
    let proposal = Proposal::new(scope.start(), vec![edit], targets)
        .assuming("discount_rate", "Discount", Value::ratio(rate.to_f64()))
        .assuming("discount_days", "Days allowed for it", Value::days(days))
        .assuming("discount_take_up", "Share that takes it", Value::ratio(take_up.to_f64()));
    Some(proposal)
}
