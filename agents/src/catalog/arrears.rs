//! Levers for debts that a call will not move: settling disputes, and holding credit.

use rust_decimal::Decimal;
use wco_forecast::Basis;
use wco_ledger::{Action, Id, Money, OnBusiness, OnDocument, Share, Side, Value, words};
use wco_report::{Agent, Confidence, Disruption};

use crate::lever::{Impact, LeverKind, Proposal, Scope, Target, Tuning};

const SIDE: Side = Side::Receivable;
/// A customer with no open invoice this young has stopped buying, and a hold would change nothing.
const STILL_BUYING_DAYS: i32 = 60;

pub(super) const WITHIN_THE_LEDGER: &str =
    "A smaller share is counted if that one would release more than they owe.";

pub(super) const SETTLE_DISPUTES: LeverKind = LeverKind {
    key: "settle_disputes",
    agent: Agent::Receivables,
    owner: "Credit controller",
    title: "Settle {.count} disputed invoice[s], starting with {.first}",
    text: "{.total} is in dispute. From {.start}, give each invoice on the worklist to one person with the authority \
           to credit, first those of {.named}. That brings in {.cash_by_deadline} on {.deadline}, for {.loss} in \
           credits. Beyond what would have come in the end, the lasting gain is {.cash}, from {.complete}.",
    measure: "In dispute",
    method: "It is what these invoices would never have brought in, less what is credited",
    confidence: Confidence::Medium,
    assumptions: &[
        "Settling takes {.dispute_days}, and gives up {.dispute_concession} of what is still owed.",
        "What would never have been paid counts in its value as a loss avoided, not as profit.",
    ],
    risks: &["A quick credit can teach a customer to dispute. Mend the cause, and credit only what is fair."],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Negotiation,
    impact: Impact::Collects,
    propose: settle_disputes,
};

fn settle_disputes(scope: Scope) -> Option<Proposal> {
    let books = scope.books();
    let assumed = scope.assumptions();
    let ledger = books.receivables.as_ref()?;
    let open = scope.analysis.engine.open(SIDE);
    let targets = scope.rank(open.filter(|it| it.basis == Basis::Disputed).map(|it| {
        let note = format!("due {}", words::date(ledger.document(it.document).due));
        Target::document(SIDE, ledger, it.document, it.owed, note)
    }))?;
    let by = books.settings.calendar.on_or_after(scope.start() + i32::from(assumed.dispute_days));
    let never_paid = |target: &Target| {
        let invoice = scope.analysis.engine.expected(SIDE, target.document?)?;
        Some(invoice.owed - invoice.flows.iter().map(|flow| flow.amount).sum())
    };
    let guarded = books
        .currency()
        .round(targets.iter().filter_map(never_paid).sum::<Money>() * scope.share(Share::ALL));
    let documents = targets.iter().filter_map(|it| it.document).collect();
    let concession = assumed.dispute_concession;
    let settle = Action::Documents { side: SIDE, documents, effect: OnDocument::Settle { concession } };
    let proposal =
        Proposal::new(scope.start(), vec![settle.starting(by).scaled(scope.share(Share::ALL))], targets)
            .by(by)
            .assuming("dispute_days", "Time that settling takes", Value::days(assumed.dispute_days))
            .assuming("dispute_concession", "Share credited", Value::ratio(concession.to_f64()));
    Some(Proposal { guarded, ..proposal })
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
    method: "It is about a day's sales to these customers × the days that they take to pay, up to what they owe",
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
    impact: Impact::Tightens,
    propose: hold_credit,
};

/// For customers with a quarter or more of their balance long overdue.
fn hold_credit(scope: Scope) -> Option<Proposal> {
    let books = scope.books();
    let assumed = scope.assumptions();
    let outlook = &scope.analysis.receivables.outlook;
    let ledger = books.receivables.as_ref()?;
    let margin = scope.analysis.engine.run_rate.gross_margin()?;
    let mut arrears = vec![(Money::ZERO, false); outlook.profiles.len()];
    for expected in scope.analysis.engine.open(SIDE) {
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
    let lost = assumed.credit_hold_lost_sales;
    let parties = Some(Target::parties(&targets));
    // The margin is on sales before tax, and invoices hold the tax too.
    let before_tax =
        Share::try_from(Decimal::ONE / (Decimal::ONE + books.settings.sales_tax_rate.decimal())).ok()?;
    let effect = OnBusiness::PayOnDelivery { lost_margin: lost * margin * before_tax };
    let hold = Action::Business { side: SIDE, parties, effect }
        .starting(scope.start())
        .scaled(scope.share(Share::ALL));
    let proposal = Proposal::new(scope.start(), vec![hold], targets)
        .assuming("credit_hold_days", "Overdue by more than", Value::days(assumed.credit_hold_days))
        .assuming("credit_hold_lost_sales", "Share of orders lost", Value::ratio(lost.to_f64()));
    Some(proposal)
}
