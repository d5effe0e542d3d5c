//! From levers to advice: the adviser asks questions, the engine answers, and the adviser chooses.
//!
//! The adviser is a model or, without one or when it fails, the rules. Both take the same path.

mod composing;
mod consultation;
mod prompt;
mod questions;
mod reply;

use wco_report::Agent;

pub(crate) use consultation::Consultation;
pub use consultation::{Adviser, describe_cash};
pub use prompt::instruction;

use crate::advice::Counsel;
use crate::analysis::Analysis;
use crate::{catalog, governance};

/// A specialist's advice. It sees each of its levers priced alone, and what it chooses is then tested.
#[tracing::instrument(skip_all, fields(kind = "AGENT", title = agent.key(), agent = agent.key(), output))]
pub async fn advise(analysis: &Analysis, agent: Agent, adviser: Adviser<'_>) -> Counsel {
    let plan = analysis.engine.plan();
    let levers = catalog::worthwhile(analysis, &plan, agent);
    let mut counsel = Consultation::new(analysis, &plan, agent, levers).hold(adviser, &[]).await;
    let _span = tracing::info_span!("stress and agree", kind = "CHAIN").entered();
    counsel.advice =
        counsel.advice.into_iter().map(|advice| governance::review(analysis, &plan, advice)).collect();
    counsel
}
