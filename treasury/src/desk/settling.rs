//! Deciding on a proposal, issuing it, and closing what has failed.

use wco_report::Role;
use wco_report::treasury::{Event, Instruction, Transfer, TransferId, TransferState};

use super::Transaction;
use super::cage::{self, Case};
use crate::error::one_line;
use crate::policy::plain;
use crate::position::Position;
use crate::{Cash, Error, instruction};

/// The actor of what follows from the clock or from another transfer.
pub(super) const DESK: &str = "the desk";

fn conflict<T>(it: &Transfer, so: &str) -> Result<T, Error> {
    Err(Error::Conflict(format!("{} is {}, so {so}.", it.proposal.id, it.state.label().to_lowercase())))
}

impl Transaction<'_> {
    pub fn approve(&mut self, id: &TransferId) -> Result<Transfer, Error> {
        let it = self.desk.transfer(id)?.clone();
        self.require_approver()?;
        self.unless_stopped(&it.proposal.id, &format!("the approval of {}", it.proposal.id))?;
        if self.is(&it.proposed_by) {
            return Err(Error::Forbidden(
                "You proposed this transfer, so someone else must approve it.".to_owned(),
            ));
        }
        if it.approved_by.iter().any(|name| self.is(name)) {
            return Err(Error::Conflict(format!("You have already approved {}.", it.proposal.id)));
        }
        if it.state != TransferState::Pending {
            return conflict(&it, "there is nothing to decide");
        }
        self.record(Event::Approved { id: it.proposal.id })?;
        self.desk.transfer(id).cloned()
    }

    /// Until a transfer is issued, an approval counts only while its giver is among `approvers`.
    pub fn keep_approvals_of(&mut self, approvers: &[String]) -> Result<(), Error> {
        let unsent = self.desk.transfers.iter().filter(|it| it.state.is_unsent());
        let lapsed = unsent.flat_map(|it| {
            let gone = it.approved_by.iter().filter(|name| !approvers.contains(name));
            gone.map(|name| Event::ApprovalLapsed { id: it.proposal.id.clone(), approver: name.clone() })
        });
        lapsed.collect::<Vec<_>>().into_iter().try_for_each(|event| self.record_as(DESK, event))
    }

    pub fn decline(&mut self, id: &TransferId, reason: &str) -> Result<Transfer, Error> {
        let it = self.desk.transfer(id)?.clone();
        self.require_approver()?;
        match it.state {
            _ if it.approved_by.iter().any(|name| self.is(name)) => Err(Error::Conflict(format!(
                "You have already approved {}. Cancel it instead.",
                it.proposal.id
            ))),
            TransferState::Pending => self.close_by_hand(&it, TransferState::Declined, reason),
            _ => conflict(&it, "there is nothing to decide"),
        }
    }

    /// Its proposer may until it is issued. After that an approver may, whose word it is that the bank never had it.
    pub fn cancel(&mut self, id: &TransferId, reason: &str) -> Result<Transfer, Error> {
        let it = self.desk.transfer(id)?.clone();
        match it.issued_at {
            None if self.is(&it.proposed_by) => self.require(Role::Analyst)?,
            _ => self.require_approver()?,
        }
        match it.state {
            _ if !it.receipts.is_empty() => Err(Error::Conflict(format!(
                "A statement shows {}, so it cannot be cancelled.",
                it.proposal.id
            ))),
            state if state.is_with_bank() && it.bank_status.is_some() => Err(Error::Conflict(format!(
                "The bank has reported on {}, so only the bank can cancel it. Ask it to, and import its report.",
                it.proposal.id
            ))),
            state if state.is_open() => self.close_by_hand(&it, TransferState::Cancelled, reason),
            _ => conflict(&it, "there is nothing to cancel"),
        }
    }

    /// Issued again, it gives the same instruction.
    pub fn issue(&mut self, cash: &Cash, id: &TransferId) -> Result<Instruction, Error> {
        let it = self.desk.transfer(id)?.clone();
        let (id, what) = (&it.proposal.id, format!("the issue of {}", it.proposal.id));
        self.require(Role::Analyst)?;
        self.unless_stopped(id, &what)?;
        if it.issued_at.is_some() || it.state.has_failed() {
            return self.instruction(id);
        }
        if let Some(funder) = self
            .desk
            .transfers
            .iter()
            .find(|other| it.proposal.after.contains(&other.proposal.id) && other.issued_at.is_none())
        {
            return Err(Error::Conflict(format!(
                "{} funds this transfer. Issue that first.",
                funder.proposal.id
            )));
        }
        let position = Position::of(cash, self.desk.policy(), self.today)?;
        let others = self.desk.transfers.iter().filter(|other| other.proposal.id != *id).collect();
        let case = Case {
            stop: self.stop(),
            position: &position,
            others,
            transfer: &it,
            now: self.now,
            is_issuing: true,
        };
        let approvers = position
            .policy
            .map_or(1, |policy| policy.approvers(it.proposal.value, [self.today, it.proposal.send_on]).0);
        match cage::check(&case).map(|cleared| instruction::write(&cleared, &position, self.now)) {
            Ok(written) => self
                .record(Event::Issued { id: id.clone(), instruction: written? })
                .and_then(|()| self.instruction(id)),
            Err(refusal) => {
                if approvers > it.proposal.approvers {
                    self.record_as(DESK, Event::ApproversRaised { id: id.clone(), approvers })?;
                }
                self.refuse(id, &what, refusal)
            }
        }
    }

    /// As it was issued. It is withheld while the switch is set, and once the transfer has failed.
    pub fn instruction(&self, id: &TransferId) -> Result<Instruction, Error> {
        let at = self.desk.place(id)?;
        self.require(Role::Analyst)?;
        cage::running(self.stop()).map_err(Error::Caged)?;
        match (&self.desk.transfers[at], &self.desk.records[at].instruction) {
            (it, Some(instruction)) if !it.state.has_failed() => Ok(instruction.clone()),
            (it, _) => conflict(it, "it has no file to send"),
        }
    }

    pub fn post(&mut self, id: &TransferId, reference: &str) -> Result<Transfer, Error> {
        let it = self.desk.transfer(id)?.clone();
        self.require(Role::Analyst)?;
        let reference = one_line("The ledger's reference", reference, 100)?;
        match &it.journal_reference {
            _ if [String::new(), it.proposal.id.0.clone()].contains(&plain(&reference)) => {
                Err(Error::Invalid(
                    "Give the reference that the ledger gave the journal, not the transfer's own id."
                        .to_owned(),
                ))
            }
            Some(old) if *old == reference => Ok(it),
            Some(old) => Err(Error::Conflict(format!("Its journal is already posted, as {old}."))),
            None if it.issued_at.is_none() || it.state.has_failed() => {
                conflict(&it, "it has no journal to post")
            }
            None => self
                .record(Event::Posted { id: it.proposal.id, reference })
                .and_then(|()| self.desk.transfer(id).cloned()),
        }
    }

    pub(super) fn expire(&mut self) -> Result<(), Error> {
        let is_due = |it: &&Transfer| {
            it.state.is_unsent() && (self.now >= it.expires_at || self.today > it.proposal.send_on)
        };
        for id in
            self.desk.transfers.iter().filter(is_due).map(|it| it.proposal.id.clone()).collect::<Vec<_>>()
        {
            self.record_as(
                DESK,
                Event::Closed {
                    id,
                    state: TransferState::Expired,
                    reason: "It was not issued in time.".to_owned(),
                },
            )?;
        }
        self.stop_dependants()
    }

    /// One that is already with the bank cannot be stopped from here, so it is marked.
    pub(super) fn stop_dependants(&mut self) -> Result<(), Error> {
        for at in 0..self.desk.transfers.len() {
            let it = &self.desk.transfers[at];
            let mut funders = it
                .proposal
                .after
                .iter()
                .filter(|_| it.state.is_open())
                .filter_map(|id| self.desk.transfer(id).ok());
            let Some(failed) = funders.find(|it| it.state.has_failed()) else { continue };
            let (id, reason) =
                (it.proposal.id.clone(), format!("{}, which funds it, has failed.", failed.proposal.id));
            match it.state {
                state if state.is_with_bank() => {
                    self.note(&id, format!("{reason} Ask the bank to stop this one."))?
                }
                _ => self.record_as(DESK, Event::Closed { id, state: TransferState::Blocked, reason })?,
            }
        }
        Ok(())
    }

    /// Once, however often its cause is seen.
    pub(super) fn note(&mut self, id: &TransferId, note: String) -> Result<(), Error> {
        match self.desk.transfer(id)?.notes.contains(&note) {
            true => Ok(()),
            false => self.record_as(DESK, Event::Noted { id: id.clone(), note }),
        }
    }

    fn close_by_hand(
        &mut self,
        it: &Transfer,
        state: TransferState,
        reason: &str,
    ) -> Result<Transfer, Error> {
        self.record(Event::Closed {
            id: it.proposal.id.clone(),
            state,
            reason: one_line("The reason", reason, 300)?,
        })?;
        self.stop_dependants()?;
        self.desk.transfer(&it.proposal.id).cloned()
    }

    pub(super) fn require_approver(&self) -> Result<(), Error> {
        let message = "An approver must be signed in. Use the dashboard, or set WCO_TOKEN to your own token.";
        if self.actor.is_signed_in {
            self.require(Role::Approver)
        } else {
            Err(Error::Forbidden(message.to_owned()))
        }
    }

    fn is(&self, name: &str) -> bool {
        self.actor.name.to_lowercase() == name.to_lowercase()
    }
}
