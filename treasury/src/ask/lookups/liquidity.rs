//! Whether cash is enough: for payroll, for an amount, or at all.

use std::sync::LazyLock;

use regex::Regex;
use wco_agents::pattern;
use wco_ledger::{Date, Money, words};
use wco_report::treasury::{AccountDay, Decision, FlowKind, Plan};

use super::LISTED;
use crate::ask::reading::only;
use crate::ask::{Found, Question};
use crate::gauge::Kind;
use crate::plan::UNKNOWN_BASE;
use crate::{DAYS, DEFAULT_DAYS, Error};

/// A payday that falls on a closed day is this much sooner at most.
const PAYDAY_SHIFT: i32 = 4;
static PAYROLL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:payroll|wages|salaries|payday)\b"));
static ON_BALANCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:how much|balances?)\b"));

pub(in crate::ask) fn liquidity(question: &Question<'_>) -> Result<Found, Error> {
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
    let is_on_payroll =
        amount.is_none() && PAYROLL.is_match(&question.text) && !ON_BALANCE.is_match(&question.text);
    let payday = plan
        .forecast
        .iter()
        .filter(|it| is_on_payroll && it.flows.contains_key(&FlowKind::Payroll))
        .map(|it| it.date)
        .min();
    let last = day.or(payday).unwrap_or(as_of + days as i32);
    let mut balances = if is_on_payroll { Vec::new() } else { balances(question, &plan, last) };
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
        None if is_on_payroll => payroll(&plan, day),
        None if ON_BALANCE.is_match(&question.text) && !balances.is_empty() => balances.remove(0),
        None => sufficiency(&plan, last),
    };
    let mut missing = missing(question, &plan, &verdict);
    let (decision, verdict) = qualified(verdict, &plan, position.cash.caveat.as_ref(), &mut missing);
    let steps = plan
        .proposals
        .iter()
        .filter(|it| {
            it.value_date <= last
                && position.find(&it.to_account).is_none_or(|at| position.accounts[at].investment.is_none())
        })
        .take(LISTED)
        .map(|it| format!("The plan moves {}.", it.words()));
    let later = plan
        .gaps
        .iter()
        .filter(|it| !verdict.contains(&it.words()))
        .take(2)
        .map(|it| format!("Even with the plan, {}", it.words()));
    let sentences = balances
        .into_iter()
        .chain(steps)
        .chain(later)
        .chain(plan.findings.iter().take(2).map(|it| it.message.clone()))
        .collect();
    Ok(Found { verdict: Some((decision, verdict)), sentences, citations: plan.citations, missing })
}

/// A refusal is not sure while credit may be had.
fn missing(question: &Question<'_>, plan: &Plan, verdict: &str) -> Vec<String> {
    let lacks_base =
        question.position.books().settings.facility.is_some() && question.position.cash.ceiling.is_none();
    let base = (lacks_base && verdict.starts_with("No.")).then(|| UNKNOWN_BASE.to_owned());
    plan.missing.iter().cloned().chain(base.filter(|it| !plan.missing.contains(it))).collect()
}

fn sufficiency(plan: &Plan, last: Date) -> String {
    match [&plan.gaps, &plan.breaches].map(|all| all.iter().find(|it| it.date <= last)) {
        [Some(gap), _] => format!("Cash is short, whatever is moved. {}", gap.words()),
        [None, Some(breach)] => {
            format!("Cash is enough if it is moved in time. As things stand, {}", breach.words())
        }
        [None, None] => {
            format!("Cash is enough: every floor and limit holds to {}.", words::day_and_month(last))
        }
    }
}

/// Of the accounts that the question names.
fn balances(question: &Question<'_>, plan: &Plan, day: Date) -> Vec<String> {
    let is_named = |it: &&AccountDay| {
        it.date == day && question.reading.accounts.iter().any(|(name, _)| *name == it.account)
    };
    let sentence = |it: &AccountDay| {
        let [now, then] = [plan.positions.iter().find(|own| own.account == it.account)?.balance, it.closing]
            .map(|amount| words::money(amount, it.currency));
        Some(format!(
            "{} holds {now}, and as things stand will hold {then} on {}.",
            it.account,
            words::day_and_month(day)
        ))
    };
    plan.forecast.iter().filter(is_named).filter_map(sentence).collect()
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
            nearest.unwrap_or("Add it to the schedule, as payroll.".to_owned())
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
        let own = (0..position.accounts.len())
            .map(|account| position.worth(account, gauges[account].room[day], home))
            .sum();
        let shared = gauges.iter().skip(position.accounts.len()).filter_map(|it| match &it.kind {
            Kind::Floor(accounts) => Some(
                it.room[day]
                    + (0..position.accounts.len())
                        .filter(|it| !accounts.contains(it))
                        .map(|account| position.worth(account, gauges[account].room[day], home))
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

/// Good news is not given while costs are unchecked, and no news is certain while something is missing.
fn qualified(
    verdict: String,
    plan: &Plan,
    caveat: Option<&String>,
    missing: &mut Vec<String>,
) -> (Decision, String) {
    let is_good_news = ["Yes", "Cash is enough", "Only on credit"].iter().any(|it| verdict.starts_with(it));
    match caveat {
        Some(caveat) if is_good_news => {
            missing.push(caveat.clone());
            (Decision::NeedMoreInfo, "That cannot be said.".to_owned())
        }
        _ if !missing.is_empty() => (
            Decision::NeedMoreInfo,
            format!("That is not certain until what is missing is supplied. On what is known: {verdict}"),
        ),
        Some(caveat) => (plan.decision, format!("{verdict} {caveat}")),
        None => (plan.decision, verdict),
    }
}
