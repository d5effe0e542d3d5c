//! The treasury desk's records. An amount is in the currency named beside it, and otherwise in the company's.

mod answer;
mod audit;
mod plan;
mod transfer;

pub use answer::{Answer, Intent};
pub use audit::{AuditEntry, DeskState, Event, Imported, Verified};
pub use plan::{AccountDay, AccountPosition, Citation, Decision, FlowKind, Gap, Plan, Pool};
pub use transfer::{
    Action, Bar, ClaimId, Holder, Instruction, Leg, Loan, Mismatch, NewTransfer, Proposal, Receipt, Refusal,
    Stop, Transfer, TransferId, TransferState,
};
