//! The cash-flow agent: it orders the specialists' levers into a roadmap, and covers what that leaves.

mod facts;
mod levers;
mod records;
mod roadmap;

use wco_ledger::Money;
use wco_report::Agent;

pub(crate) use facts::forecast_facts;
pub(crate) use levers::LEVERS;
pub use roadmap::{Entry, Roadmap};

use crate::advice::{Consultation, Counsel};
use crate::{Advice, Adviser, Analysis, Lever, lever};
use roadmap::Builder;

/// `peers` is the specialists' counsel.
#[tracing::instrument(name = "cash_flow", skip_all, fields(kind = "AGENT", agent = "cash_flow", output))]
pub async fn advise(analysis: &Analysis, peers: &[Counsel], adviser: Adviser<'_>) -> Roadmap {
    let mut proposed: Vec<Advice> = peers.iter().flat_map(|counsel| counsel.advice.iter().cloned()).collect();
    proposed.sort_by_cached_key(|advice| (-lift(analysis, &advice.lever), -advice.lever.price.cash_released));
    let first_draft = Builder::of(analysis, proposed.clone());

    let levers = lever::worthwhile(analysis, first_draft.plan(), Agent::CashFlow);
    let mut consultation = Consultation::new(analysis, first_draft.plan(), Agent::CashFlow, levers);
    first_draft.describe(&mut consultation);
    let own = consultation.hold(adviser, peers).await;

    // The sort is stable, so steps that the adviser left out follow the rest in the rules' order.
    let place =
        |advice: &Advice| own.order.iter().position(|id| *id == advice.lever.id).unwrap_or(usize::MAX);
    proposed.sort_by_key(place);
    let mut builder = Builder::of(analysis, proposed);
    builder.add_own(own.advice.clone());
    builder.finish(peers.iter().chain([&own]))
}

/// What a lever adds by the low point, if that is under the minimum. The rules put the most first.
fn lift(analysis: &Analysis, lever: &Lever) -> Money {
    let low = analysis.forecast.lowest.filter(|low| low.cash < analysis.forecast.minimum_cash);
    let days = low.and_then(|low| analysis.engine.horizon.day(low.date)).map_or(0, |day| day + 1);
    lever.price.daily.0.into_iter().take(days).sum()
}
