//! What the payables agent can put forward.

use std::collections::BTreeMap;

use wco_forecast::{Offer, Profile};
use wco_ledger::{Action, Fact, OnBusiness, OnDocument, Share, Side, Value, words};
use wco_report::{Agent, Confidence, Disruption, Segment};

use super::payment_runs::FEWER_RUNS;
use super::peers::Peers;
use crate::lever::{Impact, LeverKind, Proposal, Scope, Target, Tuning};
use crate::payables::{BillPayment, Study, annual_return};

pub(crate) static LEVERS: [LeverKind; 6] =
    [LONGER_TERMS, PAY_WHEN_DUE, FEWER_RUNS, OPEN_DISCOUNTS, STANDING_DISCOUNTS, DUPLICATES];

const SIDE: Side = Side::Payable;
/// A weekly payment run pays a few days early by its nature.
const EARLY_DAYS: i32 = 3;

/// What a supplier with too few peers is asked for.
const USUAL_DAYS: i32 = 45;

pub(super) const LONGER_TERMS: LeverKind = LeverKind {
    key: "longer_terms",
    agent: Agent::Payables,
    owner: "Head of procurement",
    title: "Ask {.count} large supplier[s] for longer terms, starting with {.first}",
    text: "The ledger holds {.total} of bills from large suppliers that are not critical and could give more credit. \
           From {.start}, ask for the terms on the worklist, up to {.supplier_terms_days}, first from {.named}. At the \
           forecast's rate of purchases, that keeps {.cash} in the business by {.complete}.",
    measure: "Past year's bills in the ledger",
    method: "It is about a day's purchases from these suppliers × the share that agrees × the days of credit added",
    confidence: Confidence::Medium,
    assumptions: &[
        "{.terms_take_up} of this spend agrees, after {.terms_notice_days} of notice.",
        "Each is asked for what a quarter of its peers give or better, unless the settings name the terms, and for no \
         more than {.supplier_terms_limit_days}.",
        "Open bills keep their terms. Suppliers that are critical or not negotiable, or offer a discount, are left out.",
    ],
    risks: &[
        "A supplier may raise its price by more than the credit is worth. Compare any rise with the cost of capital.",
        "A small or weak supplier may not bear the wait. Mark any that cannot be replaced as critical.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Negotiation,
    impact: Impact::Stretches,
    propose: longer_terms,
};

fn longer_terms(scope: Scope) -> Option<Proposal> {
    let assumed = scope.assumptions();
    let study = trusted(scope)?;
    let peers = Peers::of(scope.books(), &study.outlook);
    let limit = i32::from(assumed.supplier_terms_limit_days);
    // Its bills are taken to be paid as late as now, and that must stay within the limit too.
    let late = |party| study.outlook.profile(party).usual_lateness().unwrap_or(0).max(0);
    let asked = |party| {
        (scope.own().terms_days.or(assumed.supplier_terms_days))
            .map(i32::from)
            .or(peers.days(party))
            .unwrap_or(USUAL_DAYS)
            .min(limit - late(party))
    };
    let from = scope.after_notice(assumed.terms_notice_days);
    let suppliers = study.ranked.iter().zip(&study.section.suppliers);
    let targets = scope.rank(suppliers.filter_map(|(&party, supplier)| {
        // No credit at all means a direct debit, or a ledger without due dates.
        let terms = supplier.terms_days?.round() as i32;
        let is_open_to_it =
            supplier.segment == Segment::Leverage && study.outlook.profile(party).offer.is_none();
        (is_open_to_it && (1..asked(party)).contains(&terms))
            .then(|| Target::new_terms(SIDE, party, supplier.spend, [terms, asked(party)], from))
    }))?;
    let take_up = scope.share(assumed.terms_take_up);
    let mut by_days: BTreeMap<i32, Vec<_>> = BTreeMap::new();
    Target::parties(&targets)
        .into_iter()
        .for_each(|party| by_days.entry(asked(party)).or_default().push(party));
    let longest = *by_days.keys().next_back()?;
    let edit = |(days, parties)| {
        let effect = OnBusiness::Terms { now: 0..=days - 1, days };
        Action::Business { side: SIDE, parties: Some(parties), effect }.starting(from).scaled(take_up)
    };
    let method = "From the settings, or else the upper quartile of each supplier's peers";
    let proposal = Proposal::new(scope.start(), by_days.into_iter().map(edit).collect(), targets)
        .with(Fact::new("supplier_terms_days", "Longest new terms", Value::days(longest), method))
        .assuming("supplier_terms_limit_days", "Limit on terms", Value::days(limit))
        .assuming("terms_take_up", "Share that agrees", Value::ratio(take_up.to_f64()))
        .assuming("terms_notice_days", "Notice", Value::days(assumed.terms_notice_days));
    Some(proposal)
}

const PAY_WHEN_DUE: LeverKind = LeverKind {
    key: "pay_when_due",
    agent: Agent::Payables,
    owner: "Accounts payable manager",
    title: "Stop paying {.count} supplier[s] early, starting with {.first}",
    text: "The ledger holds {.total} of bills from suppliers who are paid early, with no discount in return. From \
           {.start}, set the payment run to the days on the worklist, above all for {.named}. At the forecast's rate of purchases, \
           that keeps {.cash} in the business by {.complete}, and needs nobody's consent.",
    measure: "Past year's bills in the ledger",
    method: "It is about a day's purchases from these suppliers × the days early that they are paid",
    confidence: Confidence::High,
    assumptions: &[
        "{.share} of these bills move to their due date, or to the limit on terms if that is sooner. None is paid late, and suppliers that are critical or not negotiable are left out.",
    ],
    risks: &[
        "A supplier may have come to count on early payment, or may give an unwritten favour for it. Tell the largest before the first run.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: false,
    disruption: Disruption::Internal,
    impact: Impact::Stretches,
    propose: pay_when_due,
};

fn pay_when_due(scope: Scope) -> Option<Proposal> {
    let outlook = &trusted(scope)?.outlook;
    let targets = scope.rank(outlook.parties().filter_map(|(party, profile)| {
        let terms = profile.terms.get()?.round() as i32;
        let now = terms + profile.usual_lateness()?;
        let new = terms.min(scope.assumptions().supplier_terms_limit_days.into());
        let note = format!(
            "paid on day {now}; pay on day {new}{}",
            if new < terms { ", the limit on terms" } else { ", when due" }
        );
        let target = Target {
            setting: Some((Some(now.into()), new.into())),
            ..Target::party(SIDE, party, profile.billed, note)
        };
        (new - now >= EARLY_DAYS && profile.offer.is_none() && profile.billed.is_positive()).then_some(target)
    }))?;
    let ledger = scope.books().payables.as_ref()?;
    let share = scope.share(Share::ALL);
    let limit_days = scope.assumptions().supplier_terms_limit_days.into();
    let suppliers: foldhash::HashSet<_> = Target::parties(&targets).into_iter().collect();
    // A bill with a discount is decided by itself.
    let can_wait = |&id: &_| {
        suppliers.contains(&ledger.document(id).party)
            && ledger.discounts(ledger.document(id)).next().is_none()
    };
    let unfixed = scope.analysis.engine.open(SIDE).filter(|bill| !bill.basis.is_fixed());
    let documents = unfixed.map(|bill| bill.document).filter(can_wait).collect();
    let actions = [
        Action::Documents { side: SIDE, documents, effect: OnDocument::PayWhenDue { limit_days } },
        Action::Business {
            side: SIDE,
            parties: Some(Target::parties(&targets)),
            effect: OnBusiness::PayWhenDue { limit_days },
        },
    ];
    let edits = actions.map(|action| action.starting(scope.start()).scaled(share));
    Some(Proposal::new(scope.start(), edits.into(), targets).with(share_of_bills(share)))
}

pub(crate) const OPEN_DISCOUNTS: LeverKind = LeverKind {
    key: "take_discounts",
    agent: Agent::Payables,
    owner: "Accounts payable manager",
    title: "Take the discount on {.count} open bill[s], starting with {.first}",
    text: "Paying early saves {.saving}, most with {.named}. Each discount earns more than the cost of capital, and \
           together they take no day under the minimum cash. Pay on the days that the worklist gives, by {.deadline} \
           at the latest.",
    measure: "Saving",
    method: "There is none: these bills would be paid in any case, only later",
    confidence: Confidence::High,
    assumptions: &[
        "Each bill is approved and paid on the last business day, or in the last payment run, of its discount.",
    ],
    risks: &[
        "A payment that arrives a day late can lose the discount and the credit too. Allow for the bank's clearing time.",
    ],
    tunings: &[Tuning::LargestOnly],
    needs_return: true,
    spends_cash: true,
    disruption: Disruption::Internal,
    impact: Impact::TakesDiscounts,
    propose: open_discounts,
};

fn open_discounts(scope: Scope) -> Option<Proposal> {
    let ledger = scope.books().payables.as_ref()?;
    let mut payments = scope.form.payments.as_deref().unwrap_or(&scope.analysis.payables.taken).to_vec();
    payments.sort_by_key(|payment| (payment.date, -payment.saving));
    let targets = payments.iter().map(|payment| {
        let earns = payment.annual_return.map(|rate| format!("; earns {} a year", words::percent(rate)));
        let note = format!("pay on {}{}", words::day_and_month(payment.date), earns.unwrap_or_default());
        Target {
            date: Some(payment.date),
            ..Target::document(SIDE, ledger, payment.bill, payment.saving, note)
        }
    });
    let targets = scope.keep(targets.collect())?;
    let kept: foldhash::HashSet<_> = targets.iter().filter_map(|target| target.document).collect();
    payments.retain(|payment| kept.contains(&payment.bill));
    let edits = payments.iter().map(BillPayment::edit).collect();
    Some(Proposal::new(payments.first()?.date, edits, targets).by(payments.last()?.date))
}

const STANDING_DISCOUNTS: LeverKind = LeverKind {
    key: "standing_discounts",
    agent: Agent::Payables,
    owner: "Accounts payable manager",
    title: "Always take the discount from {.count} supplier[s], starting with {.first}",
    text: "The ledger holds {.total} of bills from suppliers whose discount earns more than the cost of capital. From \
           {.start}, approve and pay their bills inside the discount period, above all for {.named}. At the forecast's \
           rate of purchases, that ties up {.tied_up} and lengthens the cycle, but saves {.discounts} a year, or \
           {.profit} after the cost of that cash.",
    measure: "Past year's bills in the ledger",
    method: "It is about a day's purchases from these suppliers × the days sooner that they are paid, up to what the ledger holds",
    confidence: Confidence::High,
    assumptions: &[
        "{.share} of these bills are approved in time, and the suppliers keep their offers.",
        "A smaller share is counted if that one would pay off more than the ledger holds.",
    ],
    risks: &[
        "It spends cash. Pause it in any week that the forecast puts near the minimum.",
        "Quick approval leaves less time to check a delivery. Keep the match to the order and the goods received.",
    ],
    tunings: Tuning::ALL,
    needs_return: true,
    spends_cash: true,
    disruption: Disruption::Internal,
    impact: Impact::TakesDiscounts,
    propose: standing_discounts,
};

fn standing_discounts(scope: Scope) -> Option<Proposal> {
    let outlook = &trusted(scope)?.outlook;
    let settings = &scope.books().settings;
    let missed = |profile: &Profile| {
        let offer: Offer = profile.offer?;
        let late = profile.usual_lateness().unwrap_or(0);
        let sooner = offer.net_days + late - offer.days;
        let earns = annual_return(offer.rate, offer.net_days + late.max(0) - offer.days)?;
        // A shorter offer can lapse between two weekly runs.
        let is_in_reach = !outlook.horizon.has_runs() || offer.days >= 7;
        (is_in_reach && sooner > EARLY_DAYS && earns > settings.cost_of_capital.decimal()).then_some(offer)
    };
    let targets = scope.rank(outlook.parties().filter_map(|(party, profile)| {
        let offer = missed(profile)?;
        let note =
            format!("{} within {}", words::percent(offer.rate.to_f64()), words::days(offer.days.into()));
        Some(Target::party(SIDE, party, profile.billed, note))
    }))?;
    let share = scope.share(Share::ALL);
    let mut by_offer: BTreeMap<(i32, Share), Vec<_>> = BTreeMap::new();
    for supplier in Target::parties(&targets) {
        let offer = outlook.profile(supplier).offer?;
        by_offer.entry((offer.days, offer.rate)).or_default().push(supplier);
    }
    let edit = |((days, rate), parties)| {
        let effect = OnBusiness::Discount { rate, days };
        Action::Business { side: SIDE, parties: Some(parties), effect }.starting(scope.start()).scaled(share)
    };
    Some(
        Proposal::new(scope.start(), by_offer.into_iter().map(edit).collect(), targets)
            .with(share_of_bills(share)),
    )
}

const DUPLICATES: LeverKind = LeverKind {
    key: "check_duplicates",
    agent: Agent::Payables,
    owner: "Accounts payable manager",
    title: "Check {.count} bill[s] that may be entered twice, starting with {.first}",
    text: "{.total} may have been billed twice, most by {.named}. By {.complete}, match each pair to its order and \
           delivery. Hold any copy that is still open, and ask for a refund of any that was paid.",
    measure: "At stake",
    method: "There is none until a duplicate is confirmed",
    confidence: Confidence::Low,
    assumptions: &["A likeness is not proof, so the forecast and the roadmap count none of this money."],
    risks: &["Holding a true bill harms a supplier. Ask before holding it past its due date."],
    tunings: &[],
    needs_return: false,
    spends_cash: false,
    disruption: Disruption::Internal,
    impact: Impact::Nobody,
    propose: duplicates,
};

fn duplicates(scope: Scope) -> Option<Proposal> {
    let ledger = scope.books().payables.as_ref()?;
    let study = &scope.analysis.payables;
    let targets =
        scope.rank(study.duplicates.iter().zip(&study.section.duplicates).map(|(pair, record)| {
            let state = if record.both_paid { "both are paid" } else { "not yet paid twice" };
            Target::document(
                SIDE,
                ledger,
                pair.copy,
                record.amount,
                format!("like {}; {state}", record.invoices[0]),
            )
        }))?;
    Some(Proposal::new(scope.start(), Vec::new(), targets).by(scope.start() + 7))
}

pub(super) fn trusted(scope: Scope<'_>) -> Option<&Study> {
    Some(&scope.analysis.payables).filter(|study| study.implausible.is_none())
}

fn share_of_bills(share: Share) -> Fact {
    Fact::new("share", "Share of bills", Value::ratio(share.to_f64()), "An assumption of this lever")
}
