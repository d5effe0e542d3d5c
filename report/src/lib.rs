//! Plain records of a run, which are also the wire format. Nothing here computes finance.
//!
//! Stored reports are read back through these types: a field may be added, with a default, but never
//! renamed or removed.

mod advice;
mod explanation;
mod flows;
mod forecast;
mod inventory;
mod ledgers;
mod model;
mod report;
mod score;

pub use advice::{
    Agent, Author, Confidence, Inquiry, Recommendation, RecommendationId, Roadmap, State, Step, WorkItem,
    Worklist,
};
pub use explanation::{Explanation, RowSet};
pub use flows::{ExpectedFlows, FlowOrigin};
pub use forecast::{Band, Bands, Cause, CollectionOdds, DayBalance, Forecast, Lines, RiskWeek, Week};
pub use inventory::{AbcClass, ClassTotal, Inventory, StockItem, StockStatus};
pub use ledgers::{
    Aging, Customer, Decision, DiscountChoice, DiscountOffer, DuplicateBill, Payables, Receivables, Segment,
    Supplier, Trend,
};
pub use model::{Attempt, ModelCall, ModelUse, Tokens};
pub use report::{Cycle, FacilityPosition, Report, RunId, RunSummary};
pub use score::{Dimension, Reasons, Score};
