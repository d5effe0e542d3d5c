//! The plan, which is only looked at: nothing of it is stored until a step is proposed.

use tokio::task::block_in_place;
use wco_report::Role;
use wco_report::treasury::Plan;
use wco_treasury::{Actor, Cash, Policy};

use super::Treasury;
use crate::{Environment, Error, History, ModelChoice, RunRequest, clock, earlier, run};

pub struct PlanRequest {
    pub days: usize,
    /// The text of a policy to try in place of the one in force.
    pub policy: Option<String>,
}

/// For books that need not be stored, with their company's policy and open transfers if it has any.
pub async fn plan_books(
    environment: &Environment,
    books: &RunRequest,
    request: &PlanRequest,
) -> Result<Plan, Error> {
    let (_, books) = block_in_place(|| run::read(books))?;
    let (company, actor) =
        (books.settings.id.clone(), Actor { name: String::new(), role: Role::Viewer, is_signed_in: false });
    let history = History::of(environment.clone(), company.clone()).await?;
    let treasury = Treasury {
        zone: jiff::tz::TimeZone::system(),
        history,
        company,
        actor,
        today: clock::today(),
        model: ModelChoice::default(),
    };
    let books = earlier::recall_all(books, environment).await;
    treasury.dated().await?.plan_for(&block_in_place(|| crate::open_run::cash_of(books)), request).await
}

impl Treasury {
    /// On the latest run's books.
    pub async fn plan(&self, request: &PlanRequest) -> Result<Plan, Error> {
        self.plan_for(&*self.cash().await?, request).await
    }

    async fn plan_for(&self, cash: &Cash, request: &PlanRequest) -> Result<Plan, Error> {
        let (trial, mut desk) =
            (request.policy.as_deref().map(Policy::parse).transpose()?, self.desk().await?);
        let approvers = self.approvers().await?;
        let mut transaction = self.begin(&mut desk)?;
        transaction.keep_approvals_of(&approvers)?;
        transaction.observe("the books", &cash.books.statements)?;
        Ok(block_in_place(|| wco_treasury::plan(&desk, cash, trial.as_ref(), self.today, request.days))?)
    }
}
