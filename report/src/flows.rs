//! The dated flows behind a forecast, kept so that any week can be traced to its documents.

use std::collections::{HashMap, VecDeque};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::{Category, Currency, Date, DocumentId, DocumentKey, Ledger, Line, Money, Side};

/// What one document, order, scheduled item or estimate is expected to move, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExpectedFlows {
    pub line: Line,
    /// The party, or the name of the scheduled item or estimate.
    pub name: String,
    /// None for an estimate, which has no row.
    pub origin: Option<FlowOrigin>,
    /// Why these dates, such as `promised`.
    pub basis: String,
    /// For an open document, the day by which it is as likely as not to be paid, if that is within the 13 weeks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_on: Option<Date>,
    /// Of a scheduled item, in lower case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// Within the 13 weeks. In is positive.
    pub flows: Vec<(Date, Money)>,
}

impl ExpectedFlows {
    /// The basis of a cost whose day is not known.
    pub const SPREAD: &str = "spread over each month";

    /// That of a document whose day a person has set.
    pub const STATED: &str = "the date that a person gave";

    pub fn category(&self) -> Category {
        Category::of(self.category.as_deref())
    }

    /// None unless the flows are an open document's.
    pub fn document_key(&self) -> Option<DocumentKey<'_>> {
        let origin = self.origin.as_ref()?;
        Some(DocumentKey {
            side: Side::BOTH.into_iter().find(|&side| Line::open(side) == self.line)?,
            entity: origin.entity.as_deref(),
            party: &self.name,
            number: origin.number.as_deref()?,
            due: origin.due?,
        })
    }
}

/// A forecast's records, made a few at a time, since those of a large ledger would not fit in memory together.
pub trait FlowList: Sync {
    fn count(&self) -> usize;

    fn record(&self, at: usize) -> Option<ExpectedFlows>;

    fn all(&self) -> Vec<ExpectedFlows> {
        (0..self.count()).filter_map(|at| self.record(at)).collect()
    }
}

impl FlowList for Vec<ExpectedFlows> {
    fn count(&self) -> usize {
        self.len()
    }

    fn record(&self, at: usize) -> Option<ExpectedFlows> {
        self.get(at).cloned()
    }
}

/// Pairs each open document that has flows with them, one to one, in the order of `flows`.
/// Documents that share a key are told apart by their open amount, then their line, then their order.
pub fn flows_by_document<'a>(
    side: Side,
    ledger: &Ledger,
    flows: &'a [ExpectedFlows],
) -> Vec<(DocumentId, &'a ExpectedFlows)> {
    let mut open: Vec<_> = ledger.open().collect();
    open.sort_by_key(|(_, document)| (document.open, document.origin.line));
    let mut unpaired = HashMap::<_, VecDeque<_>>::with_capacity(open.len());
    for (id, document) in open {
        unpaired.entry(DocumentKey::of(side, ledger, document)).or_default().push_back((id, document));
    }
    let mut pairs = Vec::new();
    for record in flows {
        let Some((key, origin)) = record.document_key().zip(record.origin.as_ref()) else { continue };
        let Some(alike) = unpaired.get_mut(&key) else { continue };
        let at =
            alike.partition_point(|(_, it)| (Some(it.open), it.origin.line) < (origin.open, origin.line));
        pairs.extend(alike.remove(at).or_else(|| alike.pop_back()).map(|(id, _)| (id, record)));
    }
    pairs
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FlowOrigin {
    pub file: String,
    pub line: u32,
    /// The currency that it will be settled in. Amounts are in the company's.
    pub currency: Currency,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open: Option<Money>,
}
