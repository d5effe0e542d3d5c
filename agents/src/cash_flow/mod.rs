//! The cash-flow agent: it orders the specialists' levers into a roadmap, and covers what that leaves.

mod facts;
mod levers;
mod records;
mod roadmap;

use wco_report::Agent;

pub(crate) use facts::forecast_facts;
pub(crate) use levers::LEVERS;
pub use roadmap::{Entry, Roadmap};

use crate::advice::{Consultation, Counsel};
use crate::{Advice, Adviser, Analysis, lever};
use roadmap::Builder;

/// `peers` is the specialists' counsel.
#[tracing::instrument(name = "cash_flow.advise", skip_all)]
pub async fn advise(analysis: &Analysis, peers: &[Counsel], adviser: Adviser<'_>) -> Roadmap {
    let mut proposed: Vec<Advice> = peers.iter().flat_map(|counsel| counsel.advice.iter().cloned()).collect();
    // The rules put first what brings most cash within the forecast.
    proposed.sort_by_key(|advice| (-advice.lever.price.daily.total(), -advice.lever.price.cash_released));
    let first_draft = Builder::of(analysis, proposed.clone());

    let levers = lever::worthwhile(analysis, first_draft.plan(), Agent::CashFlow);
    let mut consultation = Consultation::new(analysis, first_draft.plan(), Agent::CashFlow, levers);
    first_draft.describe(&mut consultation);
    let own = consultation.hold(adviser).await;

    // The sort is stable, so steps that the adviser left out follow the rest in the rules' order.
    let place =
        |advice: &Advice| own.order.iter().position(|id| *id == advice.lever.id).unwrap_or(usize::MAX);
    proposed.sort_by_key(place);
    let mut builder = Builder::of(analysis, proposed);
    builder.add_own(own.advice.clone());
    builder.finish(peers.iter().chain([&own]))
}
