//! The policy, its documents and the kill switch.

use wco_report::Role;
use wco_report::treasury::Event;

use super::Transaction;
use crate::error::one_line;
use crate::{Error, Policy};

const DOCUMENT_BYTES: usize = 300_000;
const DOCUMENTS: usize = 20;

impl Transaction<'_> {
    /// Adopting the policy that is in force changes nothing.
    pub fn adopt(&mut self, policy: &Policy) -> Result<(), Error> {
        self.require(Role::Admin)?;
        match self.desk.policy() {
            Some(old) if old.text.lines().eq(policy.text.lines()) => Ok(()),
            Some(old) if policy.version <= old.version => Err(Error::Conflict(format!(
                "Version {} is in force, and this differs from it. Give it a higher `version`.",
                old.version
            ))),
            _ => self.record(Event::PolicyAdopted { version: policy.version, text: policy.text.clone() }),
        }
    }

    /// It replaces any of its name.
    pub fn add_document(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.require(Role::Admin)?;
        let name = one_line("A document's name", name, 100)?;
        if text.trim().is_empty() || text.len() > DOCUMENT_BYTES {
            return Err(Error::Invalid("A document must be text, of at most 300 kB.".to_owned()));
        }
        match self.desk.documents.get(&name) {
            Some(old) if old == text => Ok(()),
            None if self.desk.documents.len() >= DOCUMENTS => {
                Err(Error::Conflict(format!("There may be {DOCUMENTS} documents. Remove one first.")))
            }
            _ => self.record(Event::DocumentAdded { name, text: text.to_owned() }),
        }
    }

    pub fn remove_document(&mut self, name: &str) -> Result<(), Error> {
        self.require(Role::Admin)?;
        match self.desk.documents.contains_key(name) {
            true => self.record(Event::DocumentRemoved { name: name.to_owned() }),
            false => Err(Error::Missing("The policy has no document of that name.".to_owned())),
        }
    }

    pub fn set_switch(&mut self, reason: &str) -> Result<(), Error> {
        self.require(Role::Analyst)?;
        self.record(Event::Stopped { reason: one_line("The reason", reason, 300)? })
    }

    pub fn clear_switch(&mut self, reason: &str) -> Result<(), Error> {
        self.require(Role::Approver)?;
        match (&self.outside_stop, &self.desk.stop) {
            (Some(stop), _) => {
                Err(Error::Conflict(format!("The kill switch is set by {}. {}", stop.by, stop.reason)))
            }
            (None, None) => Err(Error::Conflict("The kill switch is not set.".to_owned())),
            (None, Some(_)) => self.record(Event::Resumed { reason: one_line("The reason", reason, 300)? }),
        }
    }
}
