//! From a request, or a step of the plan, to a proposal that holds its cash.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use wco_ledger::{CompanyId, Date, Money, words};
use wco_report::Role;
use wco_report::treasury::{Bar, Event, NewTransfer, Proposal, Refusal, Transfer, TransferId, TransferState};

use super::cage::{self, Case};
use super::{Transaction, sha256};
use crate::error::one_line;
use crate::policy::{Destination, plain};
use crate::position::Position;
use crate::route::{End, REVOLVER, Route};
use crate::{Cash, DAYS, Error};

const EXPIRY_HOURS: u16 = 48;

/// The same for the same key.
pub(crate) fn transfer_id(company: &CompanyId, key: &[&str]) -> TransferId {
    TransferId(format!("W{:.15}", sha256(&[&[company.as_str()], key].concat()).to_uppercase()))
}

impl Transaction<'_> {
    pub fn propose(&mut self, cash: &Cash, new: &NewTransfer) -> Result<Transfer, Error> {
        self.require(Role::Analyst)?;
        let key = new.key.as_deref().map(|key| one_line("The key", key, 100)).transpose()?;
        let id = transfer_id(
            &self.desk.company,
            &key.as_deref().map_or(["after", &self.desk.head], |key| ["key", key]),
        );
        let content = NewTransfer { amount: new.amount.normalize(), ..new.clone() };
        let request_hash =
            sha256(&[&serde_json::to_string(&content).map_err(|error| Error::Internal(error.to_string()))?]);
        let [from, to] =
            [&new.from_account, &new.to_account].map(|name| one_line("An account's name", name, 100));
        let (from, to) = (from?, to?);
        self.unless_stopped(&id, &format!("{} from {from} to {to}", new.amount))?;
        if let Ok(at) = self.desk.place(&id) {
            return match self.desk.records[at].request_hash == request_hash {
                true => Ok(self.desk.transfers[at].clone()),
                false => Err(Error::Conflict(format!(
                    "That key is {id}'s, whose content differs. Use a new key for a new transfer."
                ))),
            };
        }
        let policy = self.desk.policy.clone();
        let position = Position::of(cash, policy.as_ref(), self.today)?;
        let stranger =
            Destination { name: to, number: String::new(), bic: None, currency: None, service_level: None };
        let route = route(&position, &from, &stranger)?;
        let mut proposal = route.proposal(
            &position,
            dates(&position, &route, new.value_date)?,
            amount(&position, &route, new)?,
        );
        for claim in &new.claims {
            let no_policy = || Error::Invalid(format!("There is no policy, so no claim {claim} to cite."));
            proposal.claims.push(
                policy
                    .as_ref()
                    .ok_or_else(no_policy)?
                    .cite(claim, [self.today, proposal.value_date])?
                    .id
                    .clone(),
            );
        }
        for funder in &new.after {
            proposal.after.push(self.desk.transfer(funder)?.proposal.id.clone());
        }
        let proposal = Proposal { id, reason: one_line("The reason", &new.reason, 300)?, ..proposal };
        match self.open_twin(&proposal, new.value_date).filter(|_| key.is_none()) {
            Some(first) => Ok(first.clone()),
            None => self.lodge(&position, proposal, request_hash),
        }
    }

    /// Another reason makes another transfer, since two bills may be of one amount. With no day named, so does
    /// asking for sooner than the first. One that left on an earlier day is another payment, such as last month's rent.
    fn open_twin(&self, new: &Proposal, day: Option<Date>) -> Option<&Transfer> {
        let content = |it: &Proposal| {
            (
                it.from_account.clone(),
                it.payee.clone(),
                it.amount,
                it.currency,
                plain(&it.reason),
                it.after.clone(),
            )
        };
        self.desk.transfers.iter().find(|it| {
            it.state <= TransferState::Issued
                && it.proposal.send_on >= self.today
                && content(&it.proposal) == content(new)
                && day.map_or(it.proposal.value_date <= new.value_date, |day| day == it.proposal.value_date)
        })
    }

    /// After the policy's hours, or at the end of its day if that is sooner.
    fn expiry(&self, hours: u16, send_on: Date) -> Timestamp {
        let latest = self.now.checked_add(SignedDuration::from_hours(hours.into())).unwrap_or(self.now);
        // Counted from the clock's own day, since the demo's `today` is that of its books.
        let next = Date::from_civil(self.zone.to_datetime(self.now).date()) + (send_on - self.today) + 1;
        self.zone.to_timestamp(next.civil().into()).map_or(latest, |midnight| midnight.min(latest))
    }

    /// These steps of the plan, or with none all that are to be sent on its first day, each with those that fund it.
    /// It stops at the first that is refused.
    pub fn propose_steps(
        &mut self,
        cash: &Cash,
        days: usize,
        wanted: &[TransferId],
    ) -> Result<Vec<Transfer>, Error> {
        self.require(Role::Analyst)?;
        self.unless_stopped(&TransferId(String::new()), "the plan's transfers")?;
        let steps = crate::plan(self.desk, cash, None, self.today, days)?.proposals;
        let due = steps
            .iter()
            .filter(|it| wanted.is_empty() && it.send_on == steps[0].send_on)
            .map(|it| it.id.clone());
        let mut ids: BTreeSet<_> =
            wanted.iter().map(|it| TransferId(it.0.trim().to_uppercase())).chain(due).collect();
        let mut lodged: Vec<_> = ids.iter().filter_map(|id| self.desk.transfer(id).ok().cloned()).collect();
        if let Some(id) =
            ids.iter().find(|&id| self.desk.place(id).is_err() && !steps.iter().any(|it| it.id == *id))
        {
            return Err(Error::Conflict(format!("The plan no longer has a step {id}. Look at it again.")));
        }
        for step in steps.iter().rev() {
            if ids.contains(&step.id) {
                ids.extend(step.after.iter().cloned());
            }
        }
        let policy = self.desk.policy.clone();
        let position = Position::of(cash, policy.as_ref(), self.today)?;
        for step in steps.into_iter().filter(|it| ids.contains(&it.id)) {
            lodged.push(self.lodge(&position, step, String::new())?);
        }
        Ok(lodged)
    }

    fn lodge(
        &mut self,
        position: &Position<'_>,
        proposal: Proposal,
        request_hash: String,
    ) -> Result<Transfer, Error> {
        if let Some(failed) = self
            .desk
            .transfers
            .iter()
            .find(|it| it.state.has_failed() && proposal.after.contains(&it.proposal.id))
        {
            return Err(Error::Conflict(format!(
                "{} has failed, so it can fund nothing.",
                failed.proposal.id
            )));
        }
        let hours = position.terms.desk.expires_after_hours.unwrap_or(EXPIRY_HOURS);
        let expires_at = self.expiry(hours, proposal.send_on);
        let transfer = Transfer { proposed_at: self.now, expires_at, ..pending(proposal) };
        let others = self.desk.transfers.iter().collect();
        let case = Case {
            stop: self.stop(),
            position,
            others,
            transfer: &transfer,
            now: self.now,
            is_issuing: false,
        };
        if let Some(refusal) = cage::check(&case).err().filter(|it| it.bar != Bar::Approval) {
            return self.refuse(&transfer.proposal.id, &transfer.proposal.words(), refusal);
        }
        let id = transfer.proposal.id.clone();
        self.record(Event::Proposed { proposal: Box::new(transfer.proposal), request_hash, expires_at })?;
        self.desk.transfer(&id).cloned()
    }

    pub(super) fn unless_stopped(&mut self, id: &TransferId, what: &str) -> Result<(), Error> {
        cage::running(self.stop()).or_else(|refusal| self.refuse(id, what, refusal))
    }

    pub(super) fn refuse<T>(&mut self, id: &TransferId, what: &str, refusal: Refusal) -> Result<T, Error> {
        self.record(Event::Refused { id: id.clone(), what: what.to_owned(), refusal: refusal.clone() })?;
        Err(Error::Caged(refusal))
    }
}

/// As it would stand once proposed, but by nobody and at no time.
pub(crate) fn pending(proposal: Proposal) -> Transfer {
    let (proposed_by, proposed_at, expires_at, approved_by, issued_at, bank_status) = Default::default();
    let (state, (receipts, suggestions, journal_reference, notes)) =
        (TransferState::Pending, Default::default());
    Transfer {
        proposal,
        state,
        proposed_by,
        proposed_at,
        expires_at,
        approved_by,
        issued_at,
        bank_status,
        receipts,
        suggestions,
        journal_reference,
        notes,
    }
}

/// A destination that nothing names goes on as `stranger`, for the cage to refuse and the log to keep.
fn route<'a>(position: &Position<'a>, from: &str, stranger: &'a Destination) -> Result<Route<'a>, Error> {
    let own = |name: &str| {
        position.find(name).map(End::Account).or((plain(name) == plain(REVOLVER)).then_some(End::Revolver))
    };
    let names: Vec<_> = position.accounts.iter().map(|it| it.name.clone()).collect();
    let source = own(from).ok_or_else(|| {
        Error::Invalid(format!("No free account is named {from}. The books have: {}.", names.join(", ")))
    })?;
    let mut listed =
        position.policy.into_iter().flat_map(|it| it.destinations(position.today)).map(|(_, it)| it);
    let payee = listed.find(|it| [&it.name, &it.number].map(|it| plain(it)).contains(&plain(&stranger.name)));
    let target = own(&stranger.name)
        .or(payee.and_then(|it| own(&it.number).or(own(&it.name).filter(|it| it.account().is_none()))));
    let target = target.unwrap_or(End::Payee(payee.unwrap_or(stranger)));
    if source.account().is_some() && source.account() == target.account() {
        return Err(Error::Invalid(
            "It would go to the account that it comes from. Name another.".to_owned(),
        ));
    }
    if let (End::Revolver, other) | (other, End::Revolver) = (source, target) {
        let Some(account) = position.facility_account() else {
            return Err(Error::Invalid(
                "The books have no facility, or no account in its currency. Give it in the settings."
                    .to_owned(),
            ));
        };
        if other.account() != Some(account) {
            return Err(Error::Invalid(format!(
                "The revolver is drawn into {}, and repaid from it. Name that account.",
                names[account]
            )));
        }
    }
    position.route(source, target).ok_or_else(|| {
        Error::Invalid(
            "The books have no rate for that payee's currency. Supply it with the exchange rates.".to_owned(),
        )
    })
}

fn dates(position: &Position<'_>, route: &Route<'_>, wanted: Option<Date>) -> Result<(Date, Date), Error> {
    let mut possible = route.dates(position);
    possible.retain(|(_, arrive)| *arrive - position.first_send() < *DAYS.end() as i32);
    let nearest = possible.iter().rfind(|(_, arrive)| Some(*arrive) <= wanted).or(possible.first()).copied();
    match (nearest, wanted) {
        (Some((_, arrive)), Some(wanted)) if arrive != wanted => Err(Error::Invalid(format!(
            "It cannot arrive on {wanted}. It needs a business day within {} days, with time to settle. The nearest is {arrive}.",
            DAYS.end()
        ))),
        (Some(dates), _) => Ok(dates),
        // Books too old to have a day to come are the cage's to refuse.
        (None, _) => Ok((position.today, position.today)),
    }
}

fn amount(position: &Position<'_>, route: &Route<'_>, new: &NewTransfer) -> Result<Money, Error> {
    let (currency, rate) = route.currencies[1];
    if let Some(other) = new.currency.filter(|it| *it != currency) {
        return Err(Error::Invalid(format!(
            "{} is paid in {currency}, not {other}. Give the amount that is to arrive.",
            new.to_account.trim()
        )));
    }
    let is_bounded = |it: rust_decimal::Decimal| it > 0.into() && it <= Money::LIMIT.into();
    let in_source = new
        .amount
        .checked_mul(rate)
        .filter(|it| is_bounded(*it))
        .and_then(|it| it.checked_div(route.currencies[0].1));
    let amount = Some(new.amount).filter(|&it| {
        is_bounded(it) && in_source.is_some_and(is_bounded) && currency.round(it).decimal() == it
    });
    let amount =
        amount.map(|it| currency.round(it)).filter(|&it| route.value(it, position.currency()).is_positive());
    amount.ok_or_else(|| {
        let decimals = words::count(currency.decimals() as usize, "decimal");
        Error::Invalid(format!("{} is not an amount of {currency} that can be sent. Give one above zero, with at most {decimals}.", new.amount))
    })
}
