//! The three tools behind an answer. Each only reads.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use wco_agents::pattern;
use wco_ledger::{Date, Document, Ledger, Money, Side, words};
use wco_report::treasury::{AccountDay, Decision, FlowKind, Intent, Plan, Transfer};

use super::reading::only;
use super::{Found, Question};
use crate::gauge::Kind;
use crate::policy::{Library, plain};
use crate::{DAYS, DEFAULT_DAYS, Error};

const LISTED: usize = 5;
/// A payday that falls on a closed day is this much sooner at most.
const PAYDAY_SHIFT: i32 = 4;
static PAYROLL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:payroll|wages|salaries|payday)\b"));
static ON_POLICY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:policy|policies|rules?|allowed|who (?:must|can|may) approve|approvers|limits?)\b")
});

pub(super) fn liquidity(question: &Question<'_>) -> Result<Found, Error> {
    let Question { position, reading, .. } = question;
    let (as_of, asking) = (position.books().as_of, |missing| Found {
        missing,
        ..Found::saying(Decision::NeedMoreInfo, "That cannot be answered yet.")
    });
    let (day, amount) = match (
        only(&reading.dates, "The one day that you ask about."),
        only(&reading.amounts, "The one amount that you ask about."),
    ) {
        (Ok(Some(day)), _) if !(1..=*DAYS.end() as i32).contains(&(day - as_of)) => {
            let [first, last] = [1, *DAYS.end() as i32].map(|days| words::date(as_of + days));
            return Ok(asking(vec![format!(
                "A day from {first} to {last}, which is what the desk's forecast covers."
            )]));
        }
        (Ok(day), Ok(amount)) => (day, amount),
        (day, amount) => return Ok(asking([day.err(), amount.err()].into_iter().flatten().collect())),
    };
    let days = day.map_or(DEFAULT_DAYS, |day| DEFAULT_DAYS.max((day - as_of) as usize));
    let plan = crate::plan(question.desk, position.cash, None, position.today, days)?;
    if plan.positions.is_empty() {
        return Ok(asking(plan.missing));
    }
    let last = day.unwrap_or(as_of + days as i32);
    let verdict = match amount {
        Some((amount, currency)) => {
            let rate = currency.map_or(Some(1.into()), |it| position.books().rate(it, as_of));
            let value =
                rate.and_then(|rate| amount.checked_mul(rate)).filter(|it| *it <= Money::LIMIT.into());
            let Some(value) = value else {
                return Ok(asking(vec![format!("The amount in {}.", plan.currency)]));
            };
            affordable(question, plan.currency.round(value), day.unwrap_or(position.date(0)), days)
        }
        None if PAYROLL.is_match(&question.text) => payroll(&plan, day),
        None => match [&plan.gaps, &plan.breaches].map(|all| all.iter().find(|it| it.date <= last)) {
            [Some(gap), _] => format!("Cash is short, whatever is moved. {}", gap.words()),
            [None, Some(breach)] => {
                format!("Cash is enough if it is moved in time. As things stand, {}", breach.words())
            }
            [None, None] => {
                format!("Cash is enough: every floor and limit holds to {}.", words::day_and_month(last))
            }
        },
    };
    let is_named =
        |it: &&AccountDay| it.date == last && reading.accounts.iter().any(|(name, _)| *name == it.account);
    let balances = plan.forecast.iter().filter(is_named).filter_map(|it| {
        let [now, then] = [plan.positions.iter().find(|own| own.account == it.account)?.balance, it.closing]
            .map(|amount| words::money(amount, it.currency));
        Some(format!(
            "{} holds {now}, and as things stand will hold {then} on {}.",
            it.account,
            words::day_and_month(last)
        ))
    });
    let steps = plan
        .proposals
        .iter()
        .filter(|it| it.value_date <= last)
        .take(LISTED)
        .map(|it| format!("The plan moves {}.", it.words()));
    let later = plan
        .gaps
        .iter()
        .filter(|it| !verdict.contains(&it.words()))
        .take(2)
        .map(|it| format!("Even with the plan, {}", it.words()));
    let sentences = balances
        .chain(steps)
        .chain(later)
        .chain(plan.findings.iter().take(2).map(|it| it.message.clone()))
        .collect();
    Ok(Found {
        verdict: Some((plan.decision, verdict)),
        sentences,
        citations: plan.citations,
        missing: plan.missing,
    })
}

/// On the payday that is asked about, or else the next.
fn payroll(plan: &Plan, day: Option<Date>) -> String {
    let paid =
        |it: &AccountDay| it.flows.get(&FlowKind::Payroll).map(|it| -*it).filter(|it| it.is_positive());
    let mut paydays = plan.forecast.iter().filter(|it| paid(it).is_some()).map(|it| it.date);
    let payday = match day {
        Some(day) => paydays.clone().filter(|it| (0..=PAYDAY_SHIFT).contains(&(day - *it))).max(),
        None => paydays.clone().min(),
    };
    let Some(payday) = payday else {
        let asked = day.map_or(format!("in the next {} days", plan.days), |it| {
            format!("on {}", words::day_and_month(it))
        });
        let nearest = paydays
            .by_ref()
            .min_by_key(|it| day.map(|day| (*it - day).abs()))
            .map(|it| format!("The nearest is on {}.", words::day_and_month(it)));
        return format!(
            "No payroll is scheduled {asked}. {}",
            nearest.unwrap_or("Add it to schedule.csv, with the category `payroll`.".to_owned())
        );
    };
    let accounts = plan.forecast.iter().filter(|it| it.date == payday && paid(it).is_some());
    let Some(worst) = accounts.min_by_key(|it| (it.with_plan.min(Money::ZERO), it.closing)) else {
        return String::new();
    };
    let money = |amount: Money| words::money(amount, worst.currency);
    let what = format!(
        "Payroll of {} leaves {} on {}",
        money(paid(worst).unwrap_or_default()),
        worst.account,
        words::day_and_month(payday)
    );
    let floor =
        plan.positions.iter().find(|it| it.account == worst.account).map_or(Money::ZERO, |it| it.floor);
    match () {
        () if worst.with_plan.is_negative() => {
            format!("No. {what}, which is short by {} whatever is moved.", money(-worst.with_plan))
        }
        () if worst.closing.is_negative() => format!(
            "Yes, if cash is moved first. {what}, which is otherwise short by {}.",
            money(-worst.closing)
        ),
        () if worst.closing < floor => format!(
            "Yes. {what}, which then holds {}, under its floor of {}.",
            money(worst.closing),
            money(floor)
        ),
        () => format!("Yes. {what}, which then holds {}.", money(worst.closing)),
    }
}

/// Against the least that all accounts together hold above their floors, from that day on.
fn affordable(question: &Question<'_>, value: Money, from: Date, days: usize) -> String {
    let (position, home) = (&question.position, question.position.currency());
    let shifts: Vec<_> = question.desk.transfers().iter().flat_map(|it| position.shifts(it)).collect();
    let gauges: Vec<_> = position.gauges().into_iter().map(|it| it.with(position, &shifts)).collect();
    let spare = |day: usize| {
        let own = (0..position.pots.len()).map(|pot| position.worth(pot, gauges[pot].room[day], home)).sum();
        let shared = gauges.iter().skip(position.pots.len()).filter_map(|it| match &it.kind {
            Kind::Floor(pots) => Some(
                it.room[day]
                    + (0..position.pots.len())
                        .filter(|it| !pots.contains(it))
                        .map(|pot| position.worth(pot, gauges[pot].room[day], home))
                        .sum(),
            ),
            _ => None,
        });
        let credit = gauges
            .iter()
            .find(|it| it.kind == Kind::Availability)
            .map_or(Money::ZERO, |it| it.room[day].max(Money::ZERO));
        (shared.fold(own, Money::min), credit, day)
    };
    let Some((cash, credit, day)) = (position.day(from)..days).map(spare).min() else { return String::new() };
    let (money, day) = (|it: Money| words::money(it, home), words::day_and_month(position.date(day)));
    match value - cash {
        lack if !lack.is_positive() => format!(
            "Yes. After {}, the accounts together stay {} above their floors, at the lowest on {day}.",
            money(value),
            money(-lack)
        ),
        lack if lack <= credit => format!(
            "Only on credit. After {}, it takes {} from the revolver by {day} to keep the floors.",
            money(value),
            money(lack)
        ),
        lack => format!(
            "No. After {}, cash is {} under its floors on {day}, with any credit drawn.",
            money(value),
            money(lack - credit)
        ),
    }
}

/// The claim and the passage that are nearest to the question. It has a verdict only if the question is on the policy.
pub(super) fn policy(question: &Question<'_>) -> Found {
    let (Some(policy), true) = (question.position.policy, ON_POLICY.is_match(&question.text)) else {
        let has_none = question.position.policy.is_none() && question.text.to_lowercase().contains("polic");
        return if has_none {
            Found::saying(Decision::Hold, "No policy has been adopted.")
        } else {
            Found::default()
        };
    };
    let texts: BTreeMap<_, _> = policy
        .in_force(question.position.today)
        .map(|it| (it.id.0.clone(), format!("{} {}", it.rule.topic(), it.text)))
        .collect();
    let (claims, library, query) = (
        Library::of(&texts),
        Library::of(question.desk.documents()),
        question.text.to_lowercase().replace("policy", ""),
    );
    let claim = claims.find(&query).and_then(|(id, _)| policy.claims.iter().find(|it| it.id.0 == *id));
    let passage = library.find(&query).map(|(name, text)| format!("{name} says: “{text}”"));
    let verdict = claim.map(|it| format!("The policy says: {}", it.text)).or(passage.clone());
    let verdict = verdict.unwrap_or("Nothing in the policy or its documents matches that.".to_owned());
    let sentences = Vec::from_iter(passage.filter(|it| *it != verdict));
    Found {
        sentences,
        citations: Vec::from_iter(claim.map(|it| library.citation(it))),
        ..Found::saying(Decision::Hold, verdict)
    }
}

pub(super) fn payments(question: &Question<'_>, intent: Intent) -> Found {
    let (all, text) = (question.desk.transfers(), plain(&question.text));
    let named: Vec<_> = all.iter().filter(|it| text.contains(&it.proposal.id.0)).collect();
    if intent == Intent::PaymentInquiry && named.is_empty() {
        return documents(question);
    }
    let open: Vec<_> = all.iter().rev().filter(|it| it.state.is_open()).collect();
    let stopped = question
        .is_stopped
        .then(|| "The kill switch is set, so nothing can be proposed, approved or issued.".to_owned());
    let has_id = question
        .text
        .split_whitespace()
        .map(plain)
        .any(|it| it.len() == 16 && it.starts_with('W') && it.contains(char::is_numeric));
    let (verdict, listed) = match named.split_first() {
        Some((first, rest)) => (standing(first), rest.to_vec()),
        None if has_id => ("No transfer has that id.".to_owned(), Vec::new()),
        None if open.is_empty() => (
            "No transfer is open.".to_owned(),
            all.iter().rev().filter(|_| intent == Intent::Status).collect(),
        ),
        None => (format!("The desk has {} open.", words::count(open.len(), "transfer")), open),
    };
    let sentences = stopped.into_iter().chain(listed.into_iter().take(LISTED).map(standing)).collect();
    Found { sentences, ..Found::saying(Decision::Hold, verdict) }
}

fn standing(it: &Transfer) -> String {
    format!(
        "{} ({}): {}. {}",
        it.proposal.id,
        it.proposal.words(),
        it.state.label().to_lowercase(),
        it.progress()
    )
    .trim_end()
    .to_owned()
}

fn documents(question: &Question<'_>) -> Found {
    let (books, reading, mut found) = (question.position.books(), &question.reading, Vec::new());
    let money = |it| words::exact_money(it, books.currency());
    let describe = |side: Side, ledger: &Ledger, it: &Document| {
        let state =
            match (it.paid_on.filter(|_| it.open.is_zero()), question.position.cash.expected_on(side, it)) {
                (Some(day), _) => format!("was paid on {}", words::date(day)),
                _ if it.open.is_zero() => "is settled".to_owned(),
                (_, Some(day)) => format!(
                    "has {} open, due {} and expected by {}",
                    money(it.open),
                    words::date(it.due),
                    words::date(day)
                ),
                _ => format!(
                    "has {} open, due {}, with no day in the forecast",
                    money(it.open),
                    words::date(it.due)
                ),
            };
        format!(
            "{} {} of {} {state}.",
            ["Invoice", "Bill"][side as usize],
            it.number,
            ledger.parties.name(it.party)
        )
    };
    for (side, ledger) in Side::BOTH.into_iter().filter_map(|side| Some((side, books.ledger(side)?))) {
        let numbered = reading.documents.iter().filter(|it| it.0 == side).map(|it| ledger.document(it.1));
        found.extend(
            numbered
                .filter(|it| reading.parties.is_empty() || reading.parties.contains(&(side, it.party)))
                .map(|it| describe(side, ledger, it)),
        );
        for &(_, party) in
            reading.parties.iter().filter(|it| it.0 == side && reading.documents.is_empty()).take(LISTED)
        {
            let mut open: Vec<_> = ledger.open().map(|(_, it)| it).filter(|it| it.party == party).collect();
            open.sort_by_key(|it| std::cmp::Reverse(it.open));
            let (name, total) = (ledger.parties.name(party), money(open.iter().map(|it| it.open).sum()));
            found.push(format!(
                "{name} {} {total}, on {}.",
                ["owes", "is owed"][side as usize],
                words::count(open.len(), "open document")
            ));
            found.extend(open.into_iter().take(3).map(|it| describe(side, ledger, it)));
        }
    }
    match found.split_first() {
        Some((first, rest)) => Found {
            sentences: rest.iter().take(2 * LISTED).cloned().collect(),
            ..Found::saying(Decision::Hold, first)
        },
        None => Found {
            missing: vec![
                "An invoice's or bill's number, or a customer's or supplier's name, as the books have it."
                    .to_owned(),
            ],
            ..Found::saying(Decision::NeedMoreInfo, "Nothing in the books matches that.")
        },
    }
}
