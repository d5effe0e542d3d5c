//! What a lender asks: the facility's terms, its covenants, and how far the forecast may miss.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{InventoryKind, Money, Share};

/// An asset-based revolver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facility {
    pub limit: Money,
    pub drawn: Money,
    pub receivables_advance: Share,
    /// For inventory of a kind that has no rate of its own, but never for work in progress.
    pub inventory_advance: Share,
    #[serde(default)]
    pub kind_advances: BTreeMap<InventoryKind, Share>,
    #[serde(default)]
    pub lends_on_dead_stock: bool,
    /// What the lender holds back from the base.
    #[serde(default)]
    pub reserves: Money,
    /// Counted from the invoice date.
    pub ineligible_after_days: u16,
    /// This share of a customer's invoices being too old makes its whole balance ineligible.
    pub cross_age: Option<Share>,
    /// The most that one customer may be of eligible receivables.
    pub concentration: Option<Share>,
    /// Yearly, on a year of 360 days.
    pub interest_rate: Share,
    /// The schedule already pays the interest on what is drawn today.
    pub interest_scheduled: bool,
    /// All spare cash repays it. Otherwise only new draws are repaid.
    pub sweep: bool,
}

impl Facility {
    pub fn advance_on(&self, kind: Option<InventoryKind>) -> Share {
        let usual =
            if kind == Some(InventoryKind::WorkInProgress) { Share::NONE } else { self.inventory_advance };
        kind.and_then(|kind| self.kind_advances.get(&kind)).copied().unwrap_or(usual)
    }
}

/// What other sources of cash would charge. One with neither a rate nor a fee is not priced.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FundingRates {
    /// Yearly, on what is advanced.
    pub factoring_rate: Option<Share>,
    /// Of each invoice.
    pub factoring_fee: Option<Share>,
    pub factoring_advance: Share,
    /// Yearly.
    pub supplier_finance_rate: Option<Share>,
    /// Of each bill.
    pub supplier_finance_fee: Option<Share>,
    /// How much later the financier is paid than the supplier.
    pub supplier_finance_days: u16,
}

impl Default for FundingRates {
    fn default() -> Self {
        FundingRates {
            factoring_rate: None,
            factoring_fee: None,
            factoring_advance: Share::percent(80),
            supplier_finance_rate: None,
            supplier_finance_fee: None,
            supplier_finance_days: 60,
        }
    }
}

/// Amounts are the user's own, as the credit agreement defines them, for the last twelve months.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Covenants {
    /// Of cash and availability together.
    pub minimum_liquidity: Option<Decimal>,
    pub maximum_leverage: Option<Decimal>,
    pub minimum_fixed_charge_cover: Option<Decimal>,
    pub ebitda: Option<Decimal>,
    /// Besides the facility.
    pub other_debt: Decimal,
    /// Leverage counts debt less cash.
    pub net_of_cash: bool,
    pub fixed_charges: Option<Decimal>,
    /// What the agreement takes off EBITDA for the cover, such as capital spending and cash taxes.
    pub deductions: Decimal,
}

/// As shares of the forecast.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerance {
    /// How far receipts may fall short.
    pub receipts: Share,
    /// How far payments may run over.
    pub payments: Share,
}

impl Default for Tolerance {
    fn default() -> Self {
        Tolerance { receipts: Share::percent(15), payments: Share::percent(15) }
    }
}
