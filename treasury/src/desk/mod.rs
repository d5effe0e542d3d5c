//! The desk's state, which is its log played from the start. Only a [`Transaction`] adds to the log.

pub(crate) mod cage;
mod chain;
mod governing;
mod mismatches;
mod proposing;
mod receipts;
mod settling;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use wco_ledger::{CompanyId, Currency, Date, Money};
use wco_report::Role;
use wco_report::treasury::{
    Action, AuditEntry, DeskState, Event, Instruction, Leg, Loan, Mismatch, Stop, Transfer, TransferId,
    TransferState,
};

pub(crate) use chain::sha256;
pub use chain::{Link, verify};
pub(crate) use proposing::{pending, transfer_id};

use crate::{Error, Policy};

pub struct Desk {
    company: CompanyId,
    log: Vec<AuditEntry>,
    /// The last entry's hash.
    head: String,
    unsaved: Vec<Link>,
    policy: Option<Policy>,
    documents: BTreeMap<String, String>,
    stop: Option<Stop>,
    /// The oldest first, each beside its record.
    transfers: Vec<Transfer>,
    records: Vec<Record>,
    /// The hashes of the bank's files.
    imported: BTreeSet<String>,
}

struct Record {
    request_hash: String,
    instruction: Option<Instruction>,
    closed: Option<TransferState>,
    mismatches: BTreeSet<Mismatch>,
}

/// Always a person. A model has no name at the desk.
#[derive(Clone, Debug)]
pub struct Actor {
    pub name: String,
    pub role: Role,
    /// Otherwise they are at the store's own terminal, and the name is only their word.
    pub is_signed_in: bool,
}

/// What one person does at the desk at one moment. The store keeps all of it or none.
pub struct Transaction<'a> {
    desk: &'a mut Desk,
    actor: &'a Actor,
    now: Timestamp,
    today: Date,
    /// The one in which a day ends.
    zone: TimeZone,
    /// A kill switch that is set outside the log.
    outside_stop: Option<Stop>,
}

impl Desk {
    /// Refuses a log that has been changed. `head` is the hash that was kept with its last entry.
    pub fn open(company: CompanyId, links: &[Link], head: Option<&str>) -> Result<Desk, Error> {
        let entries = chain::entries(&company, links, head)?;
        let (log, unsaved, policy, documents, stop, transfers, records, imported) = Default::default();
        let head = head.unwrap_or_default().to_owned();
        let mut desk =
            Desk { company, log, head, unsaved, policy, documents, stop, transfers, records, imported };
        entries.into_iter().try_for_each(|entry| desk.play(entry))?;
        Ok(desk)
    }

    /// Proposals whose time has passed expire first.
    pub fn begin<'a>(
        &'a mut self,
        actor: &'a Actor,
        now: Timestamp,
        today: Date,
        outside_stop: Option<Stop>,
    ) -> Result<Transaction<'a>, Error> {
        let mut transaction =
            Transaction { desk: self, actor, now, today, zone: TimeZone::UTC, outside_stop };
        transaction.expire()?;
        Ok(transaction)
    }

    /// What has been added since it was opened. It counts only once it is stored after the entries that were read.
    pub fn unsaved(&self) -> &[Link] {
        &self.unsaved
    }

    pub fn log(&self) -> &[AuditEntry] {
        &self.log
    }

    pub fn policy(&self) -> Option<&Policy> {
        self.policy.as_ref()
    }

    pub fn documents(&self) -> &BTreeMap<String, String> {
        &self.documents
    }

    pub fn transfers(&self) -> &[Transfer] {
        &self.transfers
    }

    pub(crate) fn company(&self) -> &CompanyId {
        &self.company
    }

    fn place(&self, id: &TransferId) -> Result<usize, Error> {
        let found = self.transfers.iter().rposition(|it| it.proposal.id.0.eq_ignore_ascii_case(id.0.trim()));
        found.ok_or_else(|| {
            Error::Missing("This company has no such transfer. The list gives each one's id.".to_owned())
        })
    }

    pub fn transfer(&self, id: &TransferId) -> Result<&Transfer, Error> {
        Ok(&self.transfers[self.place(id)?])
    }

    /// Interest is value × rate × days ÷ 360: 36,000 at 5% for 10 days is 50.
    fn loans(&self, today: Date, currency: Currency) -> Vec<Loan> {
        let mut owed = BTreeMap::<_, [Decimal; 2]>::new();
        let has_moved = |it: &&Transfer| {
            it.state == TransferState::Done
                || (it.state == TransferState::Exception && it.unbooked().is_empty())
        };
        for Transfer { proposal: it, receipts, .. } in self.transfers.iter().filter(has_moved) {
            let (Action::IntercompanyLoan, Some(from), Some(to)) =
                (it.action, &it.payer.entity, &it.payee.entity)
            else {
                continue;
            };
            let arrived = receipts
                .iter()
                .find(|it| it.leg == Leg::Credit)
                .and_then(|own| own.amount.share_of(it.amount));
            let lent = arrived.map_or(it.value, |share| currency.round(it.value * share));
            let (pair, value) = if from < to { ((from, to), lent) } else { ((to, from), -lent) };
            let [principal, interest] = owed.entry(pair).or_default();
            *principal += value.decimal();
            *interest +=
                value * it.interest_rate.unwrap_or_default() * Decimal::from((today - it.value_date).max(0))
                    / Decimal::from(360);
        }
        let loan = |((one, other), amounts): ((&String, &String), [Decimal; 2])| {
            let [principal, interest] = amounts.map(|it| currency.round(it));
            match principal + interest < Money::ZERO {
                true => Loan {
                    lender: other.clone(),
                    borrower: one.clone(),
                    currency,
                    principal: -principal,
                    interest: -interest,
                },
                false => Loan { lender: one.clone(), borrower: other.clone(), currency, principal, interest },
            }
        };
        owed.into_iter().map(loan).filter(|it| !(it.principal + it.interest).is_zero()).collect()
    }

    fn play(&mut self, entry: AuditEntry) -> Result<(), Error> {
        let (by, at) = (entry.actor.clone(), entry.at);
        match entry.event.clone() {
            Event::PolicyAdopted { text, .. } => self.policy = Some(Policy::parse(&text)?),
            Event::DocumentAdded { name, text } => _ = self.documents.insert(name, text),
            Event::DocumentRemoved { name } => _ = self.documents.remove(&name),
            Event::Stopped { reason } => self.stop = Some(Stop { by, at, reason }),
            Event::Resumed { .. } => self.stop = None,
            Event::FileImported { hash, .. } => _ = self.imported.insert(hash),
            Event::Refused { .. } => {}
            Event::Proposed { proposal, request_hash, expires_at } => {
                self.records.push(Record {
                    request_hash,
                    instruction: None,
                    closed: None,
                    mismatches: BTreeSet::new(),
                });
                self.transfers.push(Transfer {
                    proposed_by: by,
                    proposed_at: at,
                    expires_at,
                    ..pending(*proposal)
                });
            }
            Event::Approved { id } => self.change(&id, |it, _| it.approved_by.push(by))?,
            Event::ApprovalLapsed { id, approver } => self.change(&id, |it, _| {
                it.approved_by.retain(|name| *name != approver);
                it.notes.push(format!("An approval by {approver} lapsed with their role."));
            })?,
            Event::ApproversRaised { id, approvers } => {
                self.change(&id, |it, _| it.proposal.approvers = approvers)?
            }
            Event::Issued { id, instruction } => self.change(&id, |it, record| {
                (it.issued_at, record.instruction) = (Some(at), Some(instruction))
            })?,
            Event::Closed { id, state, reason } => self.change(&id, |it, record| {
                record.closed = Some(state);
                it.notes.push(reason);
            })?,
            Event::StatusReported { id, code } => self.change(&id, |it, _| it.bank_status = Some(code))?,
            Event::Suggested { id, receipt } => self.change(&id, |it, _| it.suggestions.push(receipt))?,
            Event::Booked { id, receipt } => {
                self.transfers
                    .iter_mut()
                    .for_each(|it| it.suggestions.retain(|other| other.entry != receipt.entry));
                self.change(&id, |it, _| {
                    it.suggestions
                        .retain(|other| (other.leg, other.is_return) != (receipt.leg, receipt.is_return));
                    it.receipts.push(receipt);
                })?;
            }
            Event::Mismatched { id, mismatch, note } => self.change(&id, |it, record| {
                record.mismatches.insert(mismatch);
                it.notes.push(note);
                // A journal that was posted by then was of the amount ordered.
                if let Some(old) = it.journal_reference.take_if(|_| mismatch == Mismatch::Amount) {
                    it.notes.push(format!("Its journal was posted as {old}, and may need correcting."));
                }
            })?,
            Event::Noted { id, note } => self.change(&id, |it, _| it.notes.push(note))?,
            Event::Posted { id, reference } => {
                self.change(&id, |it, _| it.journal_reference = Some(reference))?
            }
        }
        self.log.push(entry);
        Ok(())
    }

    fn change(
        &mut self,
        id: &TransferId,
        change: impl FnOnce(&mut Transfer, &mut Record),
    ) -> Result<(), Error> {
        let at = self.place(id)?;
        change(&mut self.transfers[at], &mut self.records[at]);
        self.transfers[at].state = state(&self.transfers[at], &self.records[at]);
        Ok(())
    }
}

/// The legs that are on the company's own accounts.
pub(crate) fn own_legs(transfer: &Transfer) -> impl Iterator<Item = Leg> {
    let legs = [(Leg::Debit, &transfer.proposal.payer), (Leg::Credit, &transfer.proposal.payee)];
    legs.into_iter().filter(|(_, holder)| holder.entity.is_some()).map(|(leg, _)| leg)
}

/// A statement outranks whatever a report or a person has said.
fn state(transfer: &Transfer, record: &Record) -> TransferState {
    let is_booked = |leg| transfer.receipts.iter().any(|it| it.leg == leg);
    let is_whole = !transfer.receipts.is_empty() && own_legs(transfer).all(is_booked);
    // Another amount is accounted for once every account shows what moved, and the ledger has that too.
    let is_accounted_for = is_whole && transfer.journal_reference.is_some();
    match record.closed {
        _ if transfer.receipts.iter().any(|it| it.is_return) => TransferState::Returned,
        _ if record.mismatches.contains(&Mismatch::Amount) && !is_accounted_for => TransferState::Exception,
        _ if is_whole => TransferState::Done,
        Some(closed) if transfer.receipts.is_empty() => closed,
        _ if record.mismatches.contains(&Mismatch::Account) => TransferState::Exception,
        _ if record.instruction.is_some() => TransferState::Issued,
        _ if transfer.approved_by.len() >= transfer.proposal.approvers => TransferState::Approved,
        _ => TransferState::Pending,
    }
}

impl Transaction<'_> {
    /// Unless it is given, days end at midnight UTC.
    pub fn in_zone(self, zone: TimeZone) -> Self {
        Transaction { zone, ..self }
    }

    pub fn desk(&self) -> &Desk {
        self.desk
    }

    pub fn state(&self) -> DeskState {
        let policy = self.desk.policy();
        DeskState {
            stop: self.stop().cloned(),
            policy_version: policy.map(|it| it.version),
            policy: policy.map(|it| it.text.clone()),
            documents: self.desk.documents.keys().cloned().collect(),
            transfers: self.desk.transfers.iter().rev().cloned().collect(),
            loans: policy.map(|it| self.desk.loans(self.today, it.currency)).unwrap_or_default(),
        }
    }

    pub fn stop(&self) -> Option<&Stop> {
        self.outside_stop.as_ref().or(self.desk.stop.as_ref())
    }

    fn record(&mut self, event: Event) -> Result<(), Error> {
        self.record_as(&self.actor.name.clone(), event)
    }

    fn record_as(&mut self, actor: &str, event: Event) -> Result<(), Error> {
        let entry = AuditEntry {
            number: self.desk.log.len() as u64 + 1,
            at: self.now,
            actor: actor.to_owned(),
            event,
        };
        let link = Link::after(&self.desk.head, &self.desk.company, &entry)?;
        self.desk.play(entry)?;
        self.desk.head.clone_from(&link.hash);
        self.desk.unsaved.push(link);
        Ok(())
    }

    fn require(&self, least: Role) -> Result<(), Error> {
        let (least_key, own) = (least.key(), self.actor.role.key());
        let message =
            || format!("This needs the {least_key} role, and yours is {own}. An admin can change it.");
        if self.actor.role >= least { Ok(()) } else { Err(Error::Forbidden(message())) }
    }
}
