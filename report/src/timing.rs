//! How a forecast dated each ledger's open documents.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Date, Line, Money, Side};

use crate::{ExpectedFlows, Method};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PaymentTiming {
    pub side: Side,
    pub level: HistoryLevel,
    pub method: Method,
    /// How many dated payments there were to learn from.
    pub payments: usize,
    /// Each method's error when replayed on past weeks; empty with too little history.
    pub errors: Vec<MethodError>,
    /// The largest open documents. `wco expected` lists them all.
    pub largest: Vec<ExpectedDocument>,
}

/// What is known of when past documents were paid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HistoryLevel {
    /// Nothing, or too little to learn from.
    Terms,
    /// From documents that left the ledger between one stored set of books and the next.
    Inferred,
    /// The ledger's own payment dates.
    History,
}

impl HistoryLevel {
    pub fn label(self) -> &'static str {
        match self {
            HistoryLevel::Terms => "terms and aging only",
            HistoryLevel::Inferred => "settlements inferred from earlier books",
            HistoryLevel::History => "true payment history",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MethodError {
    pub method: Method,
    /// The sum of each week's miss, as a share of what really moved.
    pub error: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExpectedDocument {
    pub side: Side,
    pub party: String,
    pub number: String,
    /// Its file and line.
    pub place: String,
    pub due: Date,
    pub open: Money,
    /// The day by which it is as likely as not to be paid; none if that is not within the 13 weeks.
    pub expected_on: Option<Date>,
    /// What the 13 weeks count on from it. Not signed.
    pub in_forecast: Money,
    pub why: String,
}

impl ExpectedDocument {
    /// None unless the flows are an open document's.
    pub fn of(source: ExpectedFlows) -> Option<ExpectedDocument> {
        let side = Side::BOTH.into_iter().find(|&side| Line::open(side) == source.line)?;
        let origin = source.origin?;
        Some(ExpectedDocument {
            side,
            party: source.name,
            number: origin.number?,
            place: format!("{} line {}", origin.file, origin.line),
            due: origin.due?,
            open: origin.open?,
            expected_on: source.expected_on,
            in_forecast: source.flows.iter().map(|&(_, amount)| amount).sum::<Money>().abs(),
            why: source.basis,
        })
    }
}
