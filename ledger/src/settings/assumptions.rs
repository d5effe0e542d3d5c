//! What the forecast and the levers assume where the ledgers cannot say.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::{Bucket, Share};

/// The levers' assumptions. Each is shown beside the advice that rests on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Assumptions {
    /// The share of overdue cash that chasing brings forward.
    pub chase_success: Share,
    /// The days that chasing takes.
    pub chase_days: u16,
    /// The credit that customers on longer terms are moved to.
    pub customer_terms_days: u16,
    /// The credit that suppliers on shorter terms are asked for. Without it, what each one's peers give.
    pub supplier_terms_days: Option<u16>,
    /// No supplier is asked for, or paid after, more credit than this.
    pub supplier_terms_limit_days: u16,
    /// The share of the business concerned that agrees to new terms.
    pub terms_take_up: Share,
    /// The days from a decision to the first invoice on new terms.
    pub terms_notice_days: u16,
    /// The discount that customers might be offered, for paying within `discount_days`.
    pub discount_rate: Share,
    pub discount_days: u16,
    /// The share of slower payers who would take it. Those who are prompt anyway all do.
    pub discount_take_up: Share,
    /// The days that settling a dispute takes, and the share of the invoice that it gives up.
    pub dispute_days: u16,
    pub dispute_concession: Share,
    /// A customer with an invoice overdue by more than this may be put on credit hold.
    pub credit_hold_days: u16,
    /// The share of such a customer's orders that then goes elsewhere.
    pub credit_hold_lost_sales: Share,
    /// A purchase order that is to be delivered sooner than this cannot be changed.
    pub order_notice_days: u16,
    /// The share of orders that suppliers agree to defer or cancel.
    pub order_take_up: Share,
    pub order_deferral_days: u16,
    /// As a share of the order.
    pub cancellation_fee: Share,
    /// What being short of a class A item costs in a year, as a share of the missing stock's cost.
    pub shortage_cost_rate: Share,
    /// The share of excess stock that buyers manage to run down.
    pub excess_run_down: Share,
    /// What dead stock sells for, as a share of its cost.
    pub dead_stock_recovery: Share,
    /// What placing and receiving one order costs. Without it, an order is a month's demand.
    pub order_cost: Option<Decimal>,
    /// The longest that a bill is held past its due date to bridge a shortfall.
    pub deferral_days: u16,
    /// What a supplier's patience is taken to cost for each week or part of one, as a share of the bill.
    pub deferral_cost: Share,
    /// The longest that a payment marked as movable is put off.
    pub move_days: u16,
    /// A sales order of this share of a month's revenue is large enough for a deposit.
    pub deposit_above: Share,
    /// As a share of the order.
    pub deposit_share: Share,
    /// The share of large orders on which a deposit is agreed.
    pub deposit_take_up: Share,
    /// The days from shipping to invoicing that can be reached.
    pub invoice_days: u16,
    /// How seldom suppliers could be paid.
    pub days_between_runs: u16,
    /// What spare cash would earn in a year.
    pub deposit_rate: Share,
}

impl Default for Assumptions {
    fn default() -> Self {
        Assumptions {
            chase_success: Share::percent(50),
            chase_days: 14,
            customer_terms_days: 45,
            supplier_terms_days: None,
            supplier_terms_limit_days: 60,
            terms_take_up: Share::percent(60),
            terms_notice_days: 14,
            discount_rate: Share::percent(2),
            discount_days: 10,
            discount_take_up: Share::percent(40),
            dispute_days: 30,
            dispute_concession: Share::percent(5),
            credit_hold_days: 60,
            credit_hold_lost_sales: Share::percent(5),
            order_notice_days: 14,
            order_take_up: Share::percent(70),
            order_deferral_days: 30,
            cancellation_fee: Share::percent(10),
            shortage_cost_rate: Share::ALL,
            excess_run_down: Share::percent(80),
            dead_stock_recovery: Share::percent(30),
            order_cost: None,
            deferral_days: 14,
            deferral_cost: Share::percent(2),
            move_days: 90,
            deposit_above: Share::percent(2),
            deposit_share: Share::percent(25),
            deposit_take_up: Share::percent(40),
            invoice_days: 1,
            days_between_runs: 7,
            deposit_rate: Share::percent(3),
        }
    }
}

/// The chance that an open invoice is collected, by its aging bucket.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CollectionOdds {
    current: CollectionCurve,
    #[serde(rename = "1-30")]
    to_30: CollectionCurve,
    #[serde(rename = "31-60")]
    to_60: CollectionCurve,
    #[serde(rename = "61-90")]
    to_90: CollectionCurve,
    #[serde(rename = "90+")]
    over_90: CollectionCurve,
}

impl CollectionOdds {
    pub fn curve(&self, bucket: Bucket) -> &CollectionCurve {
        match bucket {
            Bucket::Current => &self.current,
            Bucket::To30 => &self.to_30,
            Bucket::To60 => &self.to_60,
            Bucket::To90 => &self.to_90,
            Bucket::Over90 => &self.over_90,
        }
    }
}

impl Default for CollectionOdds {
    fn default() -> Self {
        let curve = |percents: [u32; 4]| CollectionCurve(percents.map(Share::percent));
        CollectionOdds {
            current: curve([60, 92, 97, 99]),
            to_30: curve([25, 68, 88, 95]),
            to_60: curve([12, 45, 72, 87]),
            to_90: curve([8, 33, 62, 80]),
            over_90: curve([3, 12, 25, 40]),
        }
    }
}

/// The share collected within each of [`CollectionCurve::WEEKS`], counted from the due date or, for an
/// overdue invoice, from the books' date.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "[Share; 4]")]
pub struct CollectionCurve([Share; 4]);

impl CollectionCurve {
    pub const WEEKS: [usize; 4] = [1, 4, 8, 13];

    pub fn shares(&self) -> [Share; 4] {
        self.0
    }
}

impl TryFrom<[Share; 4]> for CollectionCurve {
    type Error = &'static str;
    fn try_from(shares: [Share; 4]) -> Result<Self, Self::Error> {
        let problem =
            "these are the shares collected within 1, 4, 8 and 13 weeks, so none may be under the one before";
        shares.is_sorted().then_some(CollectionCurve(shares)).ok_or(problem)
    }
}
