//! The receivables and payables sections.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Bucket, Date, Money, SupplierMark};

use crate::Worklist;

/// Every bucket is present; its amount is none only without the ledger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Aging(pub BTreeMap<Bucket, Option<Money>>);

impl Aging {
    pub fn get(&self, bucket: Bucket) -> Option<Money> {
        self.0.get(&bucket).copied().flatten()
    }
}

impl Default for Aging {
    fn default() -> Self {
        Aging(Bucket::ALL.into_iter().map(|bucket| (bucket, None)).collect())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Receivables {
    pub balance: Option<Money>,
    pub aging: Aging,
    pub overdue: Option<Money>,
    pub countback_dso: Option<f64>,
    pub best_possible_dso: Option<f64>,
    /// Over the last 30 days, from 0 to 1. None unless the ledger dates its settlements.
    pub collection_effectiveness: Option<f64>,
    /// The largest customer's share of what customers owe, and the five largest's.
    pub largest_share: Option<f64>,
    pub top_five_share: Option<f64>,
    /// On the customers that have stopped paying.
    #[serde(default)]
    pub expected_loss: Option<Money>,
    /// Those with a balance or recent payments: any that has stopped paying first, then the most overdue money, then
    /// the largest balance.
    pub customers: Vec<Customer>,
    pub discount_offer: Option<DiscountOffer>,
    /// Overdue invoices in the order in which to chase them.
    pub worklist: Worklist,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Customer {
    pub name: String,
    pub balance: Money,
    pub overdue: Money,
    /// Of what all customers owe.
    pub share: f64,
    pub terms_days: Option<f64>,
    /// How late it paid in the last year, weighted by amount. An open invoice that is later than that counts as
    /// paid today. Early is negative.
    pub days_late: Option<f64>,
    /// How far past due its overdue invoices are now, weighted by amount.
    pub days_overdue: Option<f64>,
    pub trend: Option<Trend>,
    pub chronic: bool,
    /// If it has stopped paying: for how many days, and what of its balance is not expected to come.
    #[serde(default)]
    pub stopped_days: Option<i32>,
    #[serde(default)]
    pub expected_loss: Option<Money>,
}

/// The last 90 days' lateness against the rest of the year's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    Improving,
    Steady,
    Worsening,
}

/// Whether offering every customer an early-payment discount would pay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DiscountOffer {
    /// Such as `2% within 10 days`.
    pub terms: String,
    pub cash_released: Money,
    /// The discounts given in a year.
    pub annual_cost: Money,
    /// The part of that which goes to customers who were prompt anyway.
    pub cost_on_prompt_payers: Money,
    /// The cost of capital on the cash released.
    pub annual_benefit: Money,
    pub pays: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Payables {
    pub balance: Option<Money>,
    pub aging: Aging,
    pub overdue: Option<Money>,
    /// DPO over purchases in place of cost of goods sold.
    pub dpo_on_purchases: Option<f64>,
    pub discounts: Vec<DiscountChoice>,
    /// The largest spend first.
    pub suppliers: Vec<Supplier>,
    /// The largest first.
    pub duplicates: Vec<DuplicateBill>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DiscountChoice {
    pub invoice: String,
    pub supplier: String,
    pub open: Money,
    pub rate: f64,
    pub deadline: Date,
    pub due: Date,
    pub saving: Money,
    /// None if the deadline is not before the due date: the discount then costs no credit at all.
    pub annual_return: Option<f64>,
    pub decision: Decision,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Take,
    Skip,
    Expired,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Supplier {
    pub name: String,
    pub balance: Money,
    /// Billed in the last year, as far as the ledger shows, with anything older that is still open.
    pub spend: Money,
    pub share: f64,
    pub terms_days: Option<f64>,
    /// How late we paid in the last year, weighted by amount. Early is negative.
    pub days_late: Option<f64>,
    pub segment: Segment,
    #[serde(default)]
    pub mark: SupplierMark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Segment {
    /// Large and critical.
    Strategic,
    /// Large and replaceable.
    Leverage,
    /// Small and critical.
    Bottleneck,
    /// Small and replaceable.
    Routine,
}

impl Supplier {
    pub fn segment_words(&self) -> &'static str {
        match (self.segment, self.mark) {
            (Segment::Strategic, _) => "Large, critical",
            (Segment::Bottleneck, _) => "Small, critical",
            (Segment::Leverage, SupplierMark::NotNegotiable) => "Large, not negotiable",
            (Segment::Routine, SupplierMark::NotNegotiable) => "Small, not negotiable",
            (Segment::Leverage, _) => "Large, replaceable",
            (Segment::Routine, _) => "Small, replaceable",
        }
    }
}

/// Two bills that may be one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DuplicateBill {
    pub supplier: String,
    pub amount: Money,
    pub invoices: [String; 2],
    /// Each bill's file and line.
    pub places: [String; 2],
    /// Both have been paid, so a refund is due if they are one.
    pub both_paid: bool,
    pub reason: String,
}
