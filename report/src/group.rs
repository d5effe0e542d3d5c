//! A company of several entities or currencies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Currency, Money};

use crate::Cycle;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    /// Each with its intercompany balances. Empty if there is only one.
    pub entities: Vec<EntityTotal>,
    pub positions: Vec<EntityCurrency>,
    /// Without intercompany balances.
    pub consolidated: EntityTotal,
    pub eliminated_receivables: Money,
    pub eliminated_payables: Money,
    pub mismatches: Vec<Mismatch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EntityTotal {
    pub entity: String,
    /// Without restricted cash.
    pub cash: Option<Money>,
    pub receivables: Option<Money>,
    pub stock: Option<Money>,
    pub payables: Option<Money>,
    pub ccc: Cycle,
}

impl EntityTotal {
    pub fn has_balance(&self) -> bool {
        [self.cash, self.receivables, self.stock, self.payables].into_iter().flatten().any(|it| !it.is_zero())
    }
}

/// What one entity holds, is owed and owes in one currency.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EntityCurrency {
    pub entity: String,
    pub currency: Currency,
    /// In `currency`. The other amounts are in the company's.
    pub cash_in_currency: Money,
    pub cash: Money,
    pub receivables: Money,
    pub payables: Money,
    /// The days that these balances make up of the whole company's DSO and DPO.
    pub dso: Option<f64>,
    pub dpo: Option<f64>,
}

impl EntityCurrency {
    pub fn empty(entity: &str, currency: Currency) -> EntityCurrency {
        let [cash_in_currency, cash, receivables, payables] = [Money::ZERO; 4];
        EntityCurrency {
            entity: entity.to_owned(),
            currency,
            cash_in_currency,
            cash,
            receivables,
            payables,
            dso: None,
            dpo: None,
        }
    }
}

/// Two entities' ledgers disagree on what one owes the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mismatch {
    pub creditor: String,
    pub debtor: String,
    pub receivable: Money,
    pub payable: Money,
    /// The first few numbers that only one side has, or that differ in amount.
    pub documents: Vec<String>,
}
