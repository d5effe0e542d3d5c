//! Levers for debts that a call will not move: settling disputes, and holding credit.

use wco_forecast::Basis;
use wco_ledger::{Change, Id, Money, Share, Side, Value, words};
use wco_report::{Agent, Confidence, Disruption};

use super::levers::WITHIN_THE_LEDGER;
use crate::lever::{Bearing, LeverKind, Proposal, Scope, Target, Tuning};

const SIDE: Side = Side::Receivable;
/// A customer with no open invoice this young has stopped buying, and a hold would change nothing.
const STILL_BUYING_DAYS: i32 = 60;

pub(super) const SETTLE_DISPUTES: LeverKind = LeverKind {
    key: "settle_disputes",
    agent: Agent::Receivables,
    owner: "Credit controller",
    title: "Settle {.count} disputed invoice[s], starting with {.first}",
    text: "{.total} is in dispute. From {.start}, give each invoice on the worklist to one person with the authority \
           to credit, first those of {.named}. That brings in {.cash} on {.complete}, for {.loss} in credits.",
    measure: "In dispute",
    method: "What these invoices still owe when they are settled, less the share that is credited",
    confidence: Confidence::Medium,
    assumptions: &[
        "Settling takes {.dispute_days}, and gives up {.dispute_concession} of what is still owed.",
    ],
    risks: &["A quick credit can teach a customer to dispute. Mend the cause, and credit only what is fair."],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Negotiation,
    bearing: Bearing::Collects,
    propose: settle_disputes,
};

fn settle_disputes(scope: Scope) -> Option<Proposal> {
    let (books, assumed) = (scope.books(), scope.assumptions());
    let (ledger, open) = (books.receivables.as_ref()?, scope.analysis.receivables.outlook.open.iter());
    let targets = scope.rank(open.filter(|it| it.basis == Basis::Disputed).map(|it| {
        let note = format!("due {}", words::date(ledger.document(it.document).due));
        Target::document(SIDE, ledger, it.document, it.owed, note)
    }))?;
    let by = books.settings.calendar.on_or_after(scope.start() + i32::from(assumed.dispute_days));
    let (invoices, concession) =
        (targets.iter().filter_map(|it| it.document).collect(), assumed.dispute_concession);
    let change = Change::Settle { invoices, share: scope.share(Share::ALL), concession, by };
    let proposal = Proposal::new(scope.start(), by, vec![change], targets)
        .assuming("dispute_days", "Time that settling takes", Value::days(assumed.dispute_days))
        .assuming("dispute_concession", "Share credited", Value::ratio(concession.to_f64()));
    Some(proposal)
}

pub(super) const HOLD_CREDIT: LeverKind = LeverKind {
    key: "hold_credit",
    agent: Agent::Receivables,
    owner: "Credit controller",
    title: "Put {.count} customer[s] on credit hold, starting with {.first}",
    text: "Customers who are still buying owe {.total} that is over {.credit_hold_days} overdue, most of it {.named}. \
           From {.start}, ship to them only against payment. That releases {.cash} by {.complete}, and costs {.cost} \
           a year.",
    measure: "Long overdue",
    method: "A day's sales to these customers × the days that they take to pay, up to what the ledger holds",
    confidence: Confidence::Low,
    assumptions: &[
        "{.credit_hold_lost_sales} of their orders go elsewhere, at the company's gross margin.",
        "Their arrears are left to chasing, and no bad debt that the hold avoids is counted.",
        WITHIN_THE_LEDGER,
    ],
    risks: &[
        "A customer that is short of cash may fail if its supplies stop. Agree a payment plan first if you can.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Sanction,
    bearing: Bearing::Tightens,
    propose: hold_credit,
};

/// For customers with a quarter or more of their balance long overdue.
fn hold_credit(scope: Scope) -> Option<Proposal> {
    let (books, assumed, outlook) = (scope.books(), scope.assumptions(), &scope.analysis.receivables.outlook);
    let (ledger, margin) = (books.receivables.as_ref()?, scope.analysis.engine.run_rate.gross_margin()?);
    let mut arrears = vec![(Money::ZERO, false); outlook.profiles.len()];
    for expected in &outlook.open {
        let invoice = ledger.document(expected.document);
        let (old, is_buying) = &mut arrears[invoice.party.index()];
        *is_buying |= books.as_of - invoice.issued <= STILL_BUYING_DAYS;
        if books.as_of - invoice.due > assumed.credit_hold_days.into()
            && !(expected.basis.is_fixed() || expected.basis == Basis::Disputed)
        {
            *old += expected.owed;
        }
    }
    let behind = outlook.parties().zip(arrears).filter(|&((_, profile), (old, is_buying))| {
        is_buying && old.is_positive() && old * Share::ALL >= profile.balance * Share::percent(25)
    });
    let targets = scope.rank(behind.map(|((party, profile), (old, _))| {
        Target::party(
            SIDE,
            party,
            old,
            format!("owes {} in all", words::money(profile.balance, books.currency())),
        )
    }))?;
    let (customers, lost, from) = (Target::parties(&targets), assumed.credit_hold_lost_sales, scope.start());
    let wait = |&party: &_| {
        outlook.profile(party).terms.get().unwrap_or_default() as i32
            + outlook.profile(party).usual_lateness().unwrap_or(0)
    };
    let complete = from + customers.iter().map(wait).max()?.max(0);
    let change =
        Change::HoldCredit { customers, lost_margin: lost * margin, share: scope.share(Share::ALL), from };
    let proposal = Proposal::new(from, complete, vec![change], targets)
        .assuming("credit_hold_days", "Overdue by more than", Value::days(assumed.credit_hold_days))
        .assuming("credit_hold_lost_sales", "Share of orders lost", Value::ratio(lost.to_f64()));
    Some(proposal)
}
