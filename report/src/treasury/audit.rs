//! The audit log, from which every transfer's state follows.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Instruction, Leg, Loan, Mismatch, Proposal, Receipt, Refusal, Stop, Transfer, TransferId, TransferState,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AuditEntry {
    /// From 1, with none left out.
    pub number: u64,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub actor: String,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    PolicyAdopted {
        version: u32,
        text: String,
    },
    DocumentAdded {
        name: String,
        text: String,
    },
    DocumentRemoved {
        name: String,
    },
    Stopped {
        reason: String,
    },
    Resumed {
        reason: String,
    },
    Proposed {
        proposal: Box<Proposal>,
        request_hash: String,
        #[schemars(with = "String")]
        expires_at: Timestamp,
    },
    Refused {
        id: TransferId,
        what: String,
        refusal: Refusal,
    },
    Approved {
        id: TransferId,
    },
    /// Its giver is no longer an approver.
    ApprovalLapsed {
        id: TransferId,
        approver: String,
    },
    ApproversRaised {
        id: TransferId,
        approvers: usize,
    },
    Issued {
        id: TransferId,
        instruction: Instruction,
    },
    Closed {
        id: TransferId,
        state: TransferState,
        reason: String,
    },
    FileImported {
        name: String,
        hash: String,
    },
    StatusReported {
        id: TransferId,
        code: String,
    },
    Suggested {
        id: TransferId,
        receipt: Receipt,
    },
    Booked {
        id: TransferId,
        receipt: Receipt,
    },
    Mismatched {
        id: TransferId,
        mismatch: Mismatch,
        note: String,
    },
    Noted {
        id: TransferId,
        note: String,
    },
    Posted {
        id: TransferId,
        reference: String,
    },
}

impl AuditEntry {
    /// For readers of the log, who are not to get a payment file past the kill switch or their role.
    pub fn without_files(mut self) -> AuditEntry {
        if let Event::Issued { instruction, .. } = &mut self.event {
            (instruction.text, instruction.journal) = Default::default();
        }
        self
    }
}

impl Event {
    pub fn words(&self) -> String {
        let entry = |it: &Receipt| {
            let kind = if it.is_return {
                "a return"
            } else if it.leg == Leg::Debit {
                "the debit"
            } else {
                "the credit"
            };
            format!("{kind} on {}, {}, in {}", it.account, it.date, it.file)
        };
        match self {
            Event::PolicyAdopted { version, .. } => format!("Adopted version {version} of the policy"),
            Event::DocumentAdded { name, .. } => format!("Added the document {name}"),
            Event::DocumentRemoved { name } => format!("Removed the document {name}"),
            Event::Stopped { reason } => format!("Set the kill switch: {reason}"),
            Event::Resumed { reason } => format!("Cleared the kill switch: {reason}"),
            Event::Proposed { proposal, .. } => format!("Proposed {}: {}", proposal.id, proposal.words()),
            Event::Refused { what, refusal, .. } => format!("Was refused {what}. {refusal}"),
            Event::Approved { id } => format!("Approved {id}"),
            Event::ApprovalLapsed { id, approver } => {
                format!("{id} has lost the approval of {approver}, who is no longer an approver")
            }
            Event::ApproversRaised { id, approvers } => format!("{id} now needs {approvers} approvers"),
            Event::Issued { id, instruction } => format!("Issued {id} as {}", instruction.file_name),
            Event::Closed { id, state, reason } => format!("{id}: {}. {reason}", state.label()),
            Event::FileImported { name, .. } => format!("Imported {name}"),
            Event::StatusReported { id, code } => format!("The bank reports {id} as {code}"),
            Event::Suggested { id, receipt } => format!("{id} may be {}", entry(receipt)),
            Event::Booked { id, receipt } => format!("{id} has {}", entry(receipt)),
            Event::Mismatched { id, note, .. } | Event::Noted { id, note } => format!("{id}: {note}"),
            Event::Posted { id, reference } => format!("Posted the journal of {id} as {reference}"),
        }
    }
}

/// A log whose every link holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verified {
    pub company: String,
    pub entries: usize,
    /// The last entry's hash, which vouches for all before it. Keep it elsewhere.
    pub head: String,
}

/// What the log comes to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DeskState {
    pub stop: Option<Stop>,
    pub policy_version: Option<u32>,
    pub policy: Option<String>,
    pub documents: Vec<String>,
    /// The newest first.
    pub transfers: Vec<Transfer>,
    pub loans: Vec<Loan>,
}

/// What a bank's file led to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Imported {
    pub events: Vec<String>,
    pub warnings: Vec<String>,
}
