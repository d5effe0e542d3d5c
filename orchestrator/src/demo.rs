//! The demo company, with some weeks behind it.

use std::sync::Arc;

use uuid::Uuid;
use wco_ledger::{CompanyId, Provider};
use wco_report::{Role, RunId};
use wco_treasury::Actor;

use crate::{
    BooksSource, Environment, Error, HeldBooks, History, ModelChoice, Progress, RunRequest, Treasury, run,
};

/// For a throwaway store. Only the latest week asks a model.
pub async fn stage_demo(
    environment: &Environment,
    model: ModelChoice,
    progress: Progress,
) -> Result<CompanyId, Error> {
    let (_, today) = run::read(&RunRequest::of(BooksSource::Demo))?;
    for weeks in (0..=wco_demo::WEEKS_OF_HISTORY).rev() {
        let (company, files, run) =
            (today.settings.id.clone(), wco_demo::books_before(weeks), RunId(Uuid::now_v7()));
        let held = HeldBooks {
            company,
            files,
            received: today.as_of,
            arrivals: Vec::new(),
            is_demo: true,
            fresh_from: None,
            run,
            forecast_only: false,
            first_made: None,
        };
        let model = if weeks == 0 {
            model.clone()
        } else {
            ModelChoice { provider: Some(Provider::None), ..ModelChoice::default() }
        };
        let request = RunRequest { model, ..RunRequest::of(BooksSource::Held(Arc::new(held))) };
        let report = crate::analyze(environment, &request, progress.clone()).await?;
        let history = History::of(environment.clone(), report.company_id.clone()).await?;
        if weeks > 0 {
            history.submit(&report, "demo").await?;
        }
    }
    let (company, history) =
        (today.settings.id.clone(), History::of(environment.clone(), today.settings.id.clone()).await?);
    let actor = Actor { name: "treasurer".to_owned(), role: Role::Admin, is_signed_in: true };
    let treasury =
        Treasury { zone: jiff::tz::TimeZone::system(), history, company, actor, today: today.as_of, model };
    treasury.adopt(wco_demo::POLICY).await?;
    // A stop file on this machine leaves the demo's queue empty, and its page says why.
    treasury.propose_steps(wco_treasury::DEFAULT_DAYS, &[]).await.ok();
    Ok(today.settings.id)
}
