//! What a lender asks: the facility's terms, its covenants, and how far the forecast may miss.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{Money, Share};

/// An asset-based revolver.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facility {
    pub limit: Money,
    pub drawn: Money,
    pub receivables_advance: Share,
    pub inventory_advance: Share,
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
