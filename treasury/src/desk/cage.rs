//! The one way from a proposal to an instruction.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use wco_ledger::{Date, Money, words};
use wco_report::treasury::{Action, Bar, ClaimId, Proposal, Refusal, Stop, Transfer, TransferId};

use crate::Policy;
use crate::gauge::{Gauge, Kind};
use crate::instruction::{check_account, check_addresses};
use crate::policy::plain;
use crate::position::{FRESH_DAYS, Position};

/// Proof that a transfer has just passed every check, approvals included. Only [`check`] makes one, and an
/// instruction is made from nothing else.
pub(crate) struct Cleared<'a> {
    proposal: &'a Proposal,
    policy: &'a Policy,
}

impl Cleared<'_> {
    pub fn proposal(&self) -> &Proposal {
        self.proposal
    }

    pub fn policy(&self) -> &Policy {
        self.policy
    }
}

pub(super) struct Case<'a> {
    pub stop: Option<&'a Stop>,
    pub position: &'a Position<'a>,
    pub others: Vec<&'a Transfer>,
    pub transfer: &'a Transfer,
    pub now: Timestamp,
    /// Otherwise it is being proposed.
    pub is_issuing: bool,
}

fn refuse<T>(bar: Bar, message: String, claims: impl IntoIterator<Item = ClaimId>) -> Result<T, Refusal> {
    Err(Refusal { bar, message, claims: claims.into_iter().collect() })
}

/// A proposal may be lodged if it is refused only for its approvals.
pub(super) fn check<'a>(case: &Case<'a>) -> Result<Cleared<'a>, Refusal> {
    running(case.stop)?;
    let Some(policy) = case.position.policy else {
        return refuse(Bar::Policy, "There is no policy, so nothing passes. Adopt one first.".to_owned(), []);
    };
    // A claim binds if it is in force today, or on the day on which the money goes.
    let days = [case.position.today, case.transfer.proposal.send_on];
    days.iter().try_for_each(|&day| allowlist(case, policy, day))?;
    days.iter().try_for_each(|&day| limits(case, policy, day))?;
    reserve(case)?;
    approvals(case, policy)?;
    Ok(Cleared { proposal: &case.transfer.proposal, policy })
}

pub(super) fn running(stop: Option<&Stop>) -> Result<(), Refusal> {
    stop.map_or(Ok(()), |Stop { by, reason, .. }| {
        refuse(Bar::KillSwitch, format!("The kill switch is set, by {by}: {reason}"), [])
    })
}

/// By number, since a name is anyone's to choose. A draw is paid into an account, so that must be listed too.
fn allowlist(case: &Case<'_>, policy: &Policy, day: Date) -> Result<(), Refusal> {
    let (it, listed) = (&case.transfer.proposal, || policy.destinations(day));
    let number = it.payee.number.as_deref().map(plain);
    let is_same_bank = |bic: &Option<String>| {
        bic.is_none() || bic.as_deref().map(plain) == it.payee.bic.as_deref().map(plain)
    };
    if !listed().any(|(_, known)| Some(plain(&known.number)) == number && is_same_bank(&known.bic)) {
        let claims: BTreeSet<_> = listed().map(|(claim, _)| claim.clone()).collect();
        return refuse(
            Bar::Allowlist,
            format!("{} is not among the policy's destinations, by its number.", it.to_account),
            claims,
        );
    }
    let ends = [(&it.from_account, &it.payer), (&it.to_account, &it.payee)];
    let mut ends = ends.into_iter().skip(usize::from(it.action == Action::RevolverDraw));
    let checked = ends
        .try_for_each(|(name, holder)| check_account(name, holder.number.as_deref(), holder.bic.as_deref()));
    let checked = checked.map_err(|why| format!("{why}.")).and_then(|()| check_addresses(it, policy));
    checked.or_else(|why| refuse(Bar::Allowlist, why, []))
}

/// What has been issued counts for its period. Until then a transfer holds its place around its own day.
fn limits(case: &Case<'_>, policy: &Policy, day: Date) -> Result<(), Refusal> {
    let Proposal { value, send_on, .. } = case.transfer.proposal;
    let money = |amount| words::exact_money(amount, policy.currency);
    if let Some((limit, claim)) = policy.transfer_limit(day).filter(|(limit, _)| value > *limit) {
        return refuse(
            Bar::TransferLimit,
            format!("{} is over the limit of {} for a transfer.", money(value), money(limit)),
            [claim.clone()],
        );
    }
    for (limit, hours, claim) in policy.period_limits(day) {
        let is_near = |other: Date| (send_on - other).abs() * 24 < i32::from(hours);
        let counts = |it: &Transfer| match it.issued_at {
            Some(at) if case.now.duration_since(at) >= SignedDuration::from_hours(hours.into()) => false,
            Some(_) => case.is_issuing || is_near(case.position.first_open()),
            None => it.state.is_open() && !case.is_issuing && is_near(it.proposal.send_on),
        };
        let used: Money = case.others.iter().filter(|it| counts(it)).map(|it| it.proposal.value).sum();
        if used + value > limit {
            let period = words::count(hours.into(), "hour");
            let message = format!(
                "{} of the {} allowed in {period} is issued or waiting, so {} more cannot go.",
                money(used),
                money(limit),
                money(value)
            );
            return refuse(Bar::PeriodLimit, message, [claim.clone()]);
        }
    }
    Ok(())
}

fn reserve(case: &Case<'_>) -> Result<(), Refusal> {
    let (position, it) = (case.position, &case.transfer.proposal);
    if let Some(why) = unprovable(position, case.transfer) {
        return refuse(Bar::ReserveFloor, why, []);
    }
    let open = case.others.iter().filter(|it| it.state.is_open()).flat_map(|it| &it.proposal.after);
    let funders = open.chain(&it.after).collect();
    for gauge in position.gauges() {
        if let Some(gap) = shortfall(position, gauge, case.transfer, &case.others, &funders)
            .and_then(|(it, days)| it.gap(position, days.iter().copied()))
        {
            return refuse(
                Bar::ReserveFloor,
                format!("With it and what is already reserved: {}", gap.words()),
                gap.claims,
            );
        }
    }
    Ok(())
}

fn unprovable(position: &Position<'_>, transfer: &Transfer) -> Option<String> {
    let (books, it, shift) = (position.books(), &transfer.proposal, position.shifts(transfer)[0]);
    let has_moved = |entry: Option<crate::position::Entry>, holder: &wco_report::treasury::Holder| {
        holder.entity.is_some()
            && entry.is_none_or(|it| position.accounts[it.account].details.iban != holder.number)
    };
    Some(match () {
        () if position.today - books.as_of > FRESH_DAYS => {
            format!(
                "The books stand at {}, too long ago to show that a floor is kept. Run newer ones.",
                words::date(books.as_of)
            )
        }
        () if books.skipped_rows > 0 => {
            "The books left out rows that could not be read. Mend them, and run again.".to_owned()
        }
        () if has_moved(shift.out, &it.payer) || has_moved(shift.into, &it.payee) => {
            "One of its accounts has left the books, or has another number. Propose it again.".to_owned()
        }
        () if shift.drawn.is_some() && position.cash.ceiling.is_none() => {
            "The borrowing base is not known. Supply the receivables and stock that the facility lends on."
                .to_owned()
        }
        () => return position.unknown_scopes().next(),
    })
}

/// The gauge with this transfer, and the days on which it is left under its floor and worse than the books have it.
/// Cash that is only promised counts if it comes from one of the `funders`. None if no day is short.
pub(crate) fn shortfall(
    position: &Position<'_>,
    mut gauge: Gauge,
    transfer: &Transfer,
    others: &[&Transfer],
    funders: &BTreeSet<&TransferId>,
) -> Option<(Gauge, BTreeSet<usize>)> {
    let effects = |gauge: &Gauge, it: &Transfer| -> Vec<_> {
        position
            .shifts(it)
            .iter()
            .flat_map(|shift| gauge.effects(position, shift).collect::<Vec<_>>())
            .collect()
    };
    if matches!(gauge.kind, Kind::Bank(..) | Kind::Period(_))
        || !effects(&gauge, transfer).iter().any(|(_, it)| it.is_negative())
    {
        return None;
    }
    let (first, last) =
        (position.day(transfer.proposal.send_on), position.day(transfer.proposal.reserve_until));
    let (mut days, mut by_the_books) = (BTreeSet::from_iter(first..=last), gauge.room.clone());
    for it in others.iter().copied().chain([transfer]) {
        let is_promised = it.state.is_open();
        for (span, amount) in effects(&gauge, it) {
            if !is_promised {
                by_the_books[span.clone()].iter_mut().for_each(|room| *room += amount);
            } else if amount.is_negative() {
                days.insert(span.start.max(first));
            } else if !funders.contains(&it.proposal.id) || position.is_in_doubt(it) {
                continue;
            }
            gauge.room[span].iter_mut().for_each(|room| *room += amount);
        }
    }
    days.retain(|&day| gauge.room[day] < by_the_books[day].min(Money::ZERO));
    (!days.is_empty()).then_some((gauge, days))
}

fn approvals(case: &Case<'_>, policy: &Policy) -> Result<(), Refusal> {
    let (needed, claim) =
        policy.approvers(case.transfer.proposal.value, [case.position.today, case.transfer.proposal.send_on]);
    let (needed, given) = (needed.max(case.transfer.proposal.approvers), case.transfer.approved_by.len());
    match given < needed {
        true => refuse(
            Bar::Approval,
            format!("It needs {}, and has {given}.", words::count(needed, "approval")),
            claim.cloned(),
        ),
        false => Ok(()),
    }
}
