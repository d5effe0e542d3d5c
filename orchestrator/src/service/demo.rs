//! The demo company, with some weeks behind it.

use std::sync::Arc;

use uuid::Uuid;
use wco_ledger::Provider;
use wco_report::{Invitation, Role, RunId};
use wco_treasury::Actor;

use super::{Secret, Service};
use crate::{BooksSource, Error, HeldBooks, History, ModelChoice, RunRequest, Treasury, run};

impl Service {
    /// For a throwaway store. Gives the code of a link that signs in. Only the latest week asks a model.
    pub async fn stage_demo(&self) -> Result<Secret, Error> {
        let (model, progress) = (self.model.clone(), self.notices());
        let stage = move |environment| async move {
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
                    fresh_from: today.as_of,
                    run,
                    forecast_only: false,
                };
                let model = if weeks == 0 {
                    model.clone()
                } else {
                    ModelChoice { provider: Some(Provider::None), ..ModelChoice::default() }
                };
                let request = RunRequest { model, ..RunRequest::of(BooksSource::Held(Arc::new(held))) };
                let report = crate::analyze(&environment, &request, progress.clone()).await?;
                let history = History::of(environment.clone(), report.company_id.clone()).await?;
                if weeks > 0 {
                    history.submit(&report, "demo").await?;
                }
            }
            let (company, history) =
                (today.settings.id.clone(), History::of(environment, today.settings.id.clone()).await?);
            let actor = Actor { name: "treasurer".to_owned(), role: Role::Admin, is_signed_in: true };
            let treasury = Treasury {
                zone: jiff::tz::TimeZone::system(),
                history,
                company,
                actor,
                today: today.as_of,
                model,
            };
            treasury.adopt(wco_demo::POLICY).await?;
            // A stop file on this machine leaves the demo's queue empty, and its page says why.
            treasury.propose_steps(wco_treasury::DEFAULT_DAYS, &[]).await.ok();
            Ok(today.settings.id)
        };
        self.invite(&Invitation::Demo { company: self.history.workers.run(stage).await? }).await
    }
}
