//! The kinds of finding.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Lasts from release to release, so scripts may match on it.
// Stored reports hold these names, so a variant is never renamed or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FindingCode {
    // Reading files
    UnknownFile,
    UnknownSheet,
    UnknownColumn,
    MisnamedColumn,
    /// Only in stored runs.
    ColumnToAdd,
    UnknownKey,
    SkippedRows,
    RepeatedRow,
    DecimalMarkAssumed,
    ScaledAmounts,
    SignReversed,
    Unreconciled,
    NotTiedOut,
    FileReplaced,
    NoHolidays,
    OldRates,

    // The books' date
    AsOfToday,
    AsOfInferred,
    AsOfDiffers,
    DatesDiffer,
    StaleBooks,

    // Tables that were not supplied
    MissingReceivables,
    MissingPayables,
    MissingInventory,
    MissingFinancials,
    MissingAccounts,
    NoSchedule,

    // Documents and payments
    SameDocuments,
    LaterDocuments,
    RepeatedNumber,
    NoDueDate,
    DueBeforeIssue,
    UnknownTerms,
    TermsAssumed,
    BlankOpenAmount,
    NoOpenAmount,
    OddOpenAmount,
    UnclearStatus,
    UnlinkedPayments,
    UnmatchedReceipt,
    UnmatchedPayment,
    PaymentsDisagree,
    Overpaid,
    PaymentSign,
    BillsOnHold,
    PromiseBroken,
    StoppedPaying,
    ShipDateUnread,
    ReceivablesLookSmall,
    PayablesLookSmall,

    // Accounts, statements and the schedule
    RepeatedAccount,
    UnnamedAccount,
    UnknownAccount,
    RestrictedAccount,
    StatementUnreconciled,
    StatementUnused,
    StatementGap,
    BalanceDiffers,
    PositiveCost,
    MovableUnread,
    CostsUnchecked,
    StatementsPartial,
    CostsBeyondStatements,
    ForecastUnexplained,
    BankDisagrees,
    RoutineStopped,
    OneOffAnniversary,
    NoCapitalSpending,
    TaxInReceipts,
    ExpensesNotCash,

    // Financials and future trade
    UnfinishedMonth,
    NegativeMonth,
    ProfitUnreconciled,
    FinancialsStale,
    NoRunRate,
    DaysLookWrong,
    PurchasesLookWrong,
    PurchasesFromCogs,
    NoFutureSales,
    NoFuturePurchases,
    ThinSalesHistory,
    ThinPurchasesHistory,
    OneOffSales,
    OneOffPurchases,
    SalesStopped,
    PurchasesStopped,

    // Inventory
    NegativeStock,
    ValueWithoutStock,
    UnknownSku,
    ReorderPointUnread,
    NoReorderPoint,
    KindUnread,
    UsageNotCovering,
    NegativeUsage,
    UsageStale,
    StockLooksWrong,

    // Tax and the facility
    TaxNotRemitted,
    TaxPaidTwice,
    NoInterestRate,
    InterestPaidTwice,
    InterestInSchedule,
    CovenantsUntested,
    CovenantBreach,

    // Groups
    UnknownEntity,
    EntityMonthMissing,
    IntercompanyMismatch,
    IntercompanyLeftOut,

    // Overrides
    OverrideBroken,
    OverrideGone,
    OverrideCovered,
    LineRolledForward,
    OverridesUnread,

    // Backtests
    NoReceivablesBacktest,
    NoPayablesBacktest,
    NoStockBacktest,
    NoClosingBacktest,
    NothingToBacktest,

    // Advice and prompts
    AgentFailed,
    AdviceRejected,
    DropRefused,
    ProposalRefused,
    AdjustmentUnmatched,
    TargetLapsed,
    ScenarioUnpriced,
    ScoresFell,
    PromptAmended,
    PromptChanged,
    PromptStillWeak,
    PromptTrialEnded,

    // Models
    ModelQuota,
    ModelKey,
    ModelUnknown,
    ModelRefused,
    ModelBlocked,
    ModelUnavailable,
    ModelTimeout,
    ModelBadReply,
    ModelBudget,
    ModelRequest,
    ModelUngrounded,

    // The store
    NotSaved,
    HistoryUnread,
    EarlierBooksUnread,
    ReadDifferently,

    // Servers of two versions may share a store, and the older must still open the newer's reports.
    #[serde(other)]
    Unrecognised,
}

impl FindingCode {
    pub fn is_missing_table(self) -> bool {
        matches!(
            self,
            FindingCode::MissingReceivables
                | FindingCode::MissingPayables
                | FindingCode::MissingInventory
                | FindingCode::MissingFinancials
                | FindingCode::MissingAccounts
        )
    }

    /// It reports a change to an agent's prompt, or the lack of one.
    pub fn is_about_a_prompt(self) -> bool {
        matches!(
            self,
            FindingCode::PromptAmended
                | FindingCode::PromptChanged
                | FindingCode::PromptStillWeak
                | FindingCode::PromptTrialEnded
        )
    }

    /// A model gave less than it was asked for.
    pub fn is_about_a_model(self) -> bool {
        use FindingCode::*;
        let failures = [ModelQuota, ModelKey, ModelUnknown, ModelRefused, ModelBlocked, ModelUnavailable];
        failures.contains(&self)
            || [ModelTimeout, ModelBadReply, ModelBudget, ModelRequest, ModelUngrounded].contains(&self)
    }

    /// It casts doubt on a bank balance, or on the account that a flow settles in.
    pub fn is_about_balances(self) -> bool {
        matches!(
            self,
            FindingCode::MissingAccounts
                | FindingCode::RepeatedAccount
                | FindingCode::UnnamedAccount
                | FindingCode::UnknownAccount
                | FindingCode::RestrictedAccount
                | FindingCode::StatementUnreconciled
                | FindingCode::StatementUnused
                | FindingCode::BalanceDiffers
                | FindingCode::DatesDiffer
                | FindingCode::OldRates
        )
    }
}

/// As it is written in JSON.
impl fmt::Display for FindingCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[cfg(test)]
mod tests {
    use super::FindingCode;

    #[test]
    fn a_stored_code_opens_whether_or_not_it_is_known() {
        let cases = [
            ("as_of_today", FindingCode::AsOfToday, "as_of_today"),
            ("no_payables_backtest", FindingCode::NoPayablesBacktest, "no_payables_backtest"),
            ("from_a_later_release", FindingCode::Unrecognised, "unrecognised"),
        ];
        for (stored, code, shown) in cases {
            assert_eq!(serde_json::from_value::<FindingCode>(stored.into()).unwrap(), code);
            assert_eq!(code.to_string(), shown);
        }
    }
}
