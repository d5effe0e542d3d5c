//! What the accounts and their floors add to a question on the company's cash.

use wco_ledger::{Date, Money, words};
use wco_report::Query;
use wco_report::treasury::{AccountDay, FlowKind, Plan};

use super::LISTED;
use crate::ask::{Found, Question};
use crate::gauge::Kind;
use crate::{DAYS, DEFAULT_DAYS, Error};

/// A payday that falls on a closed day is this much sooner at most.
const PAYDAY_SHIFT: i32 = 4;

pub(in crate::ask) fn liquidity(question: &Question<'_>, query: &Query) -> Result<Found, Error> {
    let position = &question.position;
    let day = match query {
        Query::Account { name, date } => return Ok(balance(question, name, *date).unwrap_or_default()),
        Query::Afford { amount, date } => {
            let verdict =
                affordable(question, position.currency().round(*amount), date.unwrap_or(position.date(0)));
            return Ok(Found { verdict, ..Found::default() });
        }
        Query::Enough { until, .. } => *until,
        Query::CanPay { name, date, until: None } if name == "payroll" => *date,
        _ => return Ok(Found::default()),
    };
    let as_of = position.books().as_of;
    let days =
        day.map_or(DEFAULT_DAYS, |day| (day - as_of).clamp(DEFAULT_DAYS as i32, *DAYS.end() as i32) as usize);
    let plan = crate::plan(question.desk, position.cash, None, position.reading_day(), days)?;
    let last = day.unwrap_or(as_of + days as i32);
    let verdict =
        if matches!(query, Query::Enough { .. }) { sufficiency(&plan, last) } else { payroll(&plan, day) };
    let is_cover =
        |name: &str| position.find(name).is_none_or(|at| position.accounts[at].investment.is_none());
    let steps =
        plan.proposals.iter().filter(|it| it.value_date <= last && is_cover(&it.to_account)).take(LISTED);
    let waiting = plan.waiting.iter().map(|it| &it.proposal);
    let waiting = waiting.filter(|it| it.value_date <= last && is_cover(&it.to_account)).take(LISTED);
    let sentences = waiting
        .map(|it| format!("{} is proposed but not yet sent: {}.", it.id, it.words()))
        .chain(steps.map(|it| format!("The desk's plan moves {}.", it.words())))
        .collect();
    Ok(Found { verdict, decision: Some(plan.decision), sentences, citations: plan.citations })
}

fn sufficiency(plan: &Plan, last: Date) -> Option<String> {
    let [gap, breach] = [&plan.gaps, &plan.breaches].map(|all| all.iter().find(|it| it.date <= last));
    let gap = gap.map(|it| format!("No. Whatever is moved, {}", it.words()));
    gap.or(breach.map(|it| format!("Yes, if cash is moved in time. As things stand, {}", it.words())))
}

fn balance(question: &Question<'_>, name: &str, date: Option<Date>) -> Option<Found> {
    let position = &question.position;
    let account = &position.accounts[position.find(name)?];
    let money = |amount| words::money(amount, account.details.currency);
    let later = date.filter(|&it| it > position.books().as_of).map(|date| {
        format!(
            ", and before any transfer will hold {} on {}",
            money(account.closes[position.day(date)]),
            words::day_and_month(date)
        )
    });
    Some(Found::saying(format!(
        "{} holds {}{}.",
        account.name,
        money(account.details.held),
        later.unwrap_or_default()
    )))
}

/// On the payday that is asked about, or else the next.
fn payroll(plan: &Plan, day: Option<Date>) -> Option<String> {
    let paid =
        |it: &AccountDay| it.flows.get(&FlowKind::Payroll).map(|it| -*it).filter(|it| it.is_positive());
    let paydays = plan.forecast.iter().filter(|it| paid(it).is_some()).map(|it| it.date);
    let payday = match day {
        Some(day) => paydays.filter(|it| (0..=PAYDAY_SHIFT).contains(&(day - *it))).max(),
        // A small payment of that category, such as a pension, must not answer for the wages after it.
        None => {
            let largest = plan.forecast.iter().filter_map(paid).max()?;
            let decides = |it: &&AccountDay| {
                paid(it).is_some_and(|own| own + own >= largest || it.closing.is_negative())
            };
            plan.forecast.iter().filter(decides).map(|it| it.date).min()
        }
    }?;
    let accounts = plan.forecast.iter().filter(|it| it.date == payday && paid(it).is_some());
    let worst = accounts.min_by_key(|it| (it.with_plan.min(Money::ZERO), it.closing))?;
    let money = |amount: Money| words::money(amount, worst.currency);
    let what = format!(
        "Payroll of {} leaves {} on {}",
        money(paid(worst).unwrap_or_default()),
        worst.account,
        words::day_and_month(payday)
    );
    let floor =
        plan.positions.iter().find(|it| it.account == worst.account).map_or(Money::ZERO, |it| it.floor);
    Some(match () {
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
    })
}

/// Against the least that all accounts together hold above their floors, from that day on. None if that is enough.
fn affordable(question: &Question<'_>, value: Money, from: Date) -> Option<String> {
    let (position, home) = (&question.position, question.position.currency());
    let shifts = position.standing_shifts(question.desk.transfers());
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
    let (cash, credit, day) = (position.day(from)..wco_forecast::DAYS).map(spare).min()?;
    let (money, day) = (|it: Money| words::money(it, home), words::day_and_month(position.date(day)));
    Some(match value - cash {
        lack if !lack.is_positive() => return None,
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
    })
}
