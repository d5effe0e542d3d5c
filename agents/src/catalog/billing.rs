//! Levers on when customers are billed: sooner after shipping, and in part before it.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use wco_ledger::{Action, Id, Money, OnBusiness, PartyId, Share, Side, Value, words};
use wco_report::{Agent, Confidence, Disruption};

use super::arrears::WITHIN_THE_LEDGER;
use crate::lever::{Impact, LeverKind, Proposal, Scope, Target, Tuning};

const SIDE: Side = Side::Receivable;

pub(super) const INVOICE_SOONER: LeverKind = LeverKind {
    key: "invoice_sooner",
    agent: Agent::Receivables,
    owner: "Financial controller",
    title: "Invoice {.count} customer[s] within {.invoice_days} of shipping, starting with {.first}",
    text: "The ledger holds {.total} of invoices to customers who are billed days after their goods leave. From {.start}, \
           raise the invoice from the delivery note, first for {.named}. Their terms then start sooner, which releases \
           {.cash} by {.complete}.",
    measure: "Past year's invoices in the ledger",
    method: "It is about a day's sales to these customers × the days by which their invoices come sooner",
    confidence: Confidence::High,
    assumptions: &[
        "Terms run from the invoice's date, and each customer stays as prompt or late as it is now.",
        "The cycle counts goods that are shipped and not yet invoiced as receivables, so the ledger's DSO will not show this gain.",
    ],
    risks: &["An invoice that comes before the proof of delivery may be refused. Send the two together."],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Internal,
    impact: Impact::Collects,
    propose: invoice_sooner,
};

fn invoice_sooner(scope: Scope) -> Option<Proposal> {
    let outlook = &scope.analysis.receivables.outlook;
    let reachable = i32::from(scope.assumptions().invoice_days);
    let lag = |party| Some(outlook.profile(party).days_to_invoice.habit()?.round() as i32);
    let targets = scope.rank(outlook.parties().filter_map(|(party, profile)| {
        let now = lag(party).filter(|&days| days > reachable && profile.stop.is_none())?;
        let note = format!("invoiced {} after shipping", words::days(now.into()));
        let setting = Some((Some(now.into()), reachable.into()));
        Some(Target { setting, ..Target::party(SIDE, party, profile.billed, note) })
    }))?;
    let mut by_gain = BTreeMap::<i32, Vec<_>>::new();
    for party in Target::parties(&targets) {
        by_gain.entry(lag(party)? - reachable).or_default().push(party);
    }
    let edit = |(days, parties): (i32, _)| {
        let action = Action::Business {
            side: SIDE,
            parties: Some(parties),
            effect: OnBusiness::Delay { days: -days },
        };
        action.starting(scope.start()).scaled(scope.share(Share::ALL))
    };
    let proposal = Proposal::new(scope.start(), by_gain.into_iter().map(edit).collect(), targets);
    Some(proposal.assuming("invoice_days", "Days to invoice", Value::days(reachable)))
}

pub(super) const ASK_DEPOSITS: LeverKind = LeverKind {
    key: "ask_deposits",
    agent: Agent::Receivables,
    owner: "Sales director",
    title: "Ask {.count} customer[s] for a deposit of {.deposit_share} on large orders, starting with {.first}",
    text: "{.total} is on sales orders of {.large_order} or more, and nothing is paid until after delivery. From {.start}, \
           quote a deposit on each new order of that size, first to {.named}. That releases {.cash} by {.complete}.",
    measure: "Large open orders",
    method: "It is about a day's large orders from these customers × the deposit × the share that agrees × the days that they take to pay",
    confidence: Confidence::Low,
    assumptions: &[
        "A deposit is agreed on {.deposit_take_up} of these orders, after {.terms_notice_days} of notice. Open orders keep their terms.",
        "It is counted on the day of delivery, though it would come sooner.",
        WITHIN_THE_LEDGER,
    ],
    risks: &[
        "A customer may want a bank guarantee or a lower price for it, and a lender may take deposits off the borrowing base.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Negotiation,
    impact: Impact::Tightens,
    propose: ask_deposits,
};

/// An order's lines count together. Each customer's new orders are taken to be as often large as its open ones.
fn ask_deposits(scope: Scope) -> Option<Proposal> {
    let books = scope.books();
    let assumed = scope.assumptions();
    let ledger = books.receivables.as_ref()?;
    let revenue = scope.analysis.engine.run_rate.revenue.filter(|&it| it > Decimal::ZERO)?;
    let large = books.currency().round(revenue * assumed.deposit_above.decimal());
    let mut orders = BTreeMap::<(usize, &str), Money>::new();
    for order in books.orders.iter().filter(|it| it.side == SIDE && it.open.is_positive()) {
        if let Some(party) = ledger.parties.find(&order.party) {
            *orders.entry((party.index(), &order.number)).or_default() += order.open;
        }
    }
    let mut sums = BTreeMap::<usize, [Money; 2]>::new();
    for ((party, _), open) in orders {
        sums.entry(party).or_default()[usize::from(open >= large)] += open;
    }
    let outlook = &scope.analysis.receivables.outlook;
    let targets = scope.rank(sums.iter().filter_map(|(&party, &[small, large])| {
        let party = Some(PartyId::at(party))
            .filter(|&it| large.is_positive() && outlook.profile(it).stop.is_none())?;
        let note = format!("{} on order in all", words::money(small + large, books.currency()));
        Some(Target::party(SIDE, party, large, note))
    }))?;
    let take_up = scope.share(assumed.deposit_take_up);
    let edit = |party: PartyId| {
        let [small, large] = sums[&party.index()];
        let effect = OnBusiness::PayOnDelivery { lost_margin: Share::NONE };
        let action = Action::Business { side: SIDE, parties: Some(vec![party]), effect };
        let share = Share::try_from(large.share_of(small + large)?).ok()? * assumed.deposit_share * take_up;
        Some(action.starting(scope.after_notice(assumed.terms_notice_days)).scaled(share))
    };
    let edits = Target::parties(&targets).into_iter().filter_map(edit).collect();
    let method = "A month's revenue × the settings' share for a large order";
    let proposal = Proposal::new(scope.start(), edits, targets)
        .with(wco_ledger::Fact::new("large_order", "A large order", Value::Money(large), method))
        .assuming("deposit_share", "Deposit", Value::ratio(assumed.deposit_share.to_f64()))
        .assuming("deposit_take_up", "Share that agrees", Value::ratio(take_up.to_f64()))
        .assuming("terms_notice_days", "Notice", Value::days(assumed.terms_notice_days));
    Some(proposal)
}
