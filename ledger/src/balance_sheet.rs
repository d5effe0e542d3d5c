//! What a balance sheet says of working capital and debt.

use serde::{Deserialize, Serialize};

use crate::{Date, Money, Origin};

/// In the company's currency. What is owed is positive, and a balance that it does not show is none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BalanceSheet {
    pub as_of: Option<Date>,
    /// Trade receivables, before any allowance for doubtful ones.
    pub receivables: Option<Money>,
    pub payables: Option<Money>,
    /// Before any provision.
    pub inventory: Option<Money>,
    pub cash: Option<Money>,
    pub debt: Vec<Debt>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Debt {
    pub name: String,
    pub kind: DebtKind,
    pub amount: Money,
    /// It is among the current liabilities.
    pub is_current: bool,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DebtKind {
    Overdraft,
    /// A line of credit, or invoice finance.
    Revolver,
    CreditCard,
    Lease,
    Loan,
}

impl BalanceSheet {
    pub fn total_debt(&self) -> Money {
        self.debt.iter().map(|debt| debt.amount).sum()
    }
}
