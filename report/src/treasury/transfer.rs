//! A transfer, from its proposal to the bank's receipt.

use std::fmt;

use jiff::Timestamp;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Date, Money, words};

/// Sixteen capitals and digits, so that it survives as the reference in any statement.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct TransferId(pub String);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct ClaimId(pub String);

impl fmt::Display for TransferId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for ClaimId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Within an entity and a currency.
    Sweep,
    /// Between an entity's currencies, or to someone outside.
    Wire,
    IntercompanyLoan,
    RevolverDraw,
    RevolverRepay,
}

impl Action {
    pub fn label(self) -> &'static str {
        match self {
            Action::Sweep => "Sweep",
            Action::Wire => "Wire",
            Action::IntercompanyLoan => "Intercompany loan",
            Action::RevolverDraw => "Revolver draw",
            Action::RevolverRepay => "Revolver repayment",
        }
    }
}

/// What a person or a program asks for. Code resolves the names.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewTransfer {
    /// Sent again with the same content, it gives the first proposal. With other content it is an error. With no key,
    /// the same request gives the first for as long as that is open.
    pub key: Option<String>,
    /// An account's name, or `revolver`.
    pub from_account: String,
    /// An account's or a payee's name or number, or `revolver`.
    pub to_account: String,
    /// What is to arrive, in the destination's currency.
    #[schemars(with = "String")]
    pub amount: Decimal,
    /// If given, it must be the destination's.
    pub currency: Option<Currency>,
    /// By default the first day that is possible.
    pub value_date: Option<Date>,
    pub reason: String,
    #[serde(default)]
    pub claims: Vec<ClaimId>,
    /// Transfers that fund this one.
    #[serde(default)]
    pub after: Vec<TransferId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Proposal {
    pub id: TransferId,
    pub action: Action,
    pub from_account: String,
    pub to_account: String,
    pub currency: Currency,
    /// What arrives on `value_date`.
    pub amount: Money,
    pub value_date: Date,
    pub reason: String,
    pub send_on: Date,
    /// What leaves on `send_on`. Across currencies it is an estimate.
    pub debit: Money,
    pub debit_currency: Currency,
    /// `amount` in the company's currency.
    pub value: Money,
    pub fee: Money,
    /// Yearly, of a loan or a draw.
    #[schemars(with = "Option<String>")]
    pub interest_rate: Option<Decimal>,
    pub payer: Holder,
    pub payee: Holder,
    pub claims: Vec<ClaimId>,
    /// It is issued only after these, and stops if one fails.
    pub after: Vec<TransferId>,
    /// The source must stay above its floor until then.
    pub reserve_until: Date,
    /// How many people must approve it.
    pub approvers: usize,
}

impl Proposal {
    pub fn words(&self) -> String {
        let (amount, day) =
            (words::exact_money(self.amount, self.currency), words::day_and_month(self.value_date));
        format!("{amount} from {} to {}, for {day}", self.from_account, self.to_account)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Holder {
    /// None unless the account is the company's own.
    pub entity: Option<String>,
    /// An IBAN or a domestic account number.
    pub number: Option<String>,
    /// A BIC, a routing number or a sort code.
    pub bic: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TransferState {
    Pending,
    Approved,
    /// Until a statement shows it on each of the company's accounts.
    Issued,
    /// A statement shows it with another amount, or on another account.
    Exception,
    Done,
    /// It came back, so the need is open again.
    Returned,
    /// By the bank.
    Rejected,
    /// By a person.
    Declined,
    Expired,
    /// A transfer that funds it has failed.
    Blocked,
    /// A person says that its file never reached the bank.
    Cancelled,
}

impl TransferState {
    pub fn label(self) -> &'static str {
        match self {
            TransferState::Pending => "Pending",
            TransferState::Approved => "Approved",
            TransferState::Issued => "Issued",
            TransferState::Exception => "Exception",
            TransferState::Done => "Done",
            TransferState::Returned => "Returned",
            TransferState::Rejected => "Rejected by the bank",
            TransferState::Declined => "Declined",
            TransferState::Expired => "Expired",
            TransferState::Blocked => "Blocked",
            TransferState::Cancelled => "Cancelled",
        }
    }

    /// It holds its cash.
    pub fn is_open(self) -> bool {
        self < TransferState::Done
    }

    pub fn is_unsent(self) -> bool {
        self < TransferState::Issued
    }

    pub fn is_with_bank(self) -> bool {
        self.is_open() && !self.is_unsent()
    }

    pub fn has_failed(self) -> bool {
        self > TransferState::Done
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Transfer {
    #[serde(flatten)]
    pub proposal: Proposal,
    pub state: TransferState,
    pub proposed_by: String,
    #[schemars(with = "String")]
    pub proposed_at: Timestamp,
    #[schemars(with = "String")]
    pub expires_at: Timestamp,
    pub approved_by: Vec<String>,
    #[schemars(with = "Option<String>")]
    pub issued_at: Option<Timestamp>,
    /// The code of the bank's latest pain.002. It proves no payment.
    pub bank_status: Option<String>,
    pub receipts: Vec<Receipt>,
    /// Entries that fit only by amount and date, for a person to confirm.
    pub suggestions: Vec<Receipt>,
    /// The ledger's own, once the journal is posted.
    pub journal_reference: Option<String>,
    pub notes: Vec<String>,
}

impl Transfer {
    /// The company's own accounts whose statements have not shown it.
    pub fn unbooked(&self) -> Vec<String> {
        let it = &self.proposal;
        let ends = [(Leg::Debit, &it.payer, &it.from_account), (Leg::Credit, &it.payee, &it.to_account)];
        let unbooked = ends.into_iter().filter(|(leg, holder, _)| {
            holder.entity.is_some() && !self.receipts.iter().any(|it| it.leg == *leg)
        });
        unbooked.map(|(.., name)| name.clone()).collect()
    }

    /// What it waits for, or what proved it.
    pub fn progress(&self) -> String {
        let (it, unbooked) = (&self.proposal, self.unbooked());
        let last = self
            .receipts
            .iter()
            .max_by_key(|it| (it.is_return, it.date))
            .map(|it| words::date(it.date))
            .unwrap_or_default();
        let progress = match self.state {
            TransferState::Pending => {
                format!("It has {} of {}.", self.approved_by.len(), words::count(it.approvers, "approval"))
            }
            TransferState::Approved => {
                format!("Approved by {}, and ready to issue.", words::list(&self.approved_by))
            }
            TransferState::Issued | TransferState::Exception if !unbooked.is_empty() => {
                let status = self.bank_status.as_ref().map(|code| format!(" The bank reports {code}."));
                format!(
                    "It waits for a statement of {}.{}",
                    words::list(&unbooked),
                    status.unwrap_or_default()
                )
            }
            TransferState::Done => format!("Booked on {last}."),
            TransferState::Returned => {
                format!("It came back on {last}. Reverse its journal, if that was posted.")
            }
            _ => String::new(),
        };
        self.notes.iter().fold(progress, |all, note| format!("{all} {note}")).trim().to_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Leg {
    Debit,
    Credit,
}

/// How a statement differs from the transfer that it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mismatch {
    Amount,
    Account,
}

/// One entry of a statement, in its account's currency.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    /// The same for this entry in any file.
    pub entry: String,
    pub leg: Leg,
    /// It undoes that leg.
    pub is_return: bool,
    pub account: String,
    pub date: Date,
    /// In is positive.
    pub amount: Money,
    pub file: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Instruction {
    pub file_name: String,
    /// A pain.001, or a drawdown notice.
    pub text: String,
    /// CSV, which balances for each entity.
    pub journal: String,
    /// SHA-256 of the proposal that it was made from.
    pub content_hash: String,
}

impl Instruction {
    pub fn journal_name(&self) -> String {
        format!("{}-journal.csv", self.file_name.split('.').next().unwrap_or_default())
    }
}

/// The cage's checks, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bar {
    KillSwitch,
    Policy,
    Allowlist,
    TransferLimit,
    PeriodLimit,
    ReserveFloor,
    Approval,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Refusal {
    pub bar: Bar,
    pub message: String,
    pub claims: Vec<ClaimId>,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.claims.iter().try_for_each(|claim| write!(f, " [{claim}]"))
    }
}

/// The kill switch, while it is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stop {
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub reason: String,
}

/// What one entity owes another from loans that are done, net of those the other way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Loan {
    pub lender: String,
    pub borrower: String,
    pub currency: Currency,
    pub principal: Money,
    /// To today, on a year of 360 days.
    pub interest: Money,
}
