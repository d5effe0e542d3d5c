//! Recommendations: reading, deciding, assigning and judging them.

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Response;
use schemars::JsonSchema;
use serde::Deserialize;
use wco_ledger::Date;
use wco_orchestrator::{Fault, History, Subject};
use wco_report::{Agent, Assignment, Evaluation, Outcome, Recommendation, Ruling, StoredScore};

use super::download;
use crate::server::failure::{Failure, Reply};
use crate::server::guard::Visitor;
use crate::server::pages::Which;
use crate::server::paging::{Page, Paging};

const WORK_ITEMS: usize = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reason {
    #[serde(default)]
    reason: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Assignee {
    /// Empty for nobody.
    to: String,
    due: Option<Date>,
}

/// With neither a recommendation nor a text, the whole run.
#[derive(Deserialize, JsonSchema)]
pub struct ToJudge {
    /// By default the latest.
    run: Option<String>,
    /// Its id.
    recommendation: Option<String>,
    text: Option<String>,
    /// Whose facts a text is judged against; by default the cash-flow agent's.
    agent: Option<Agent>,
}

pub async fn list(
    visitor: Visitor,
    Query(which): Query<Which>,
    Query(paging): Query<Paging>,
) -> Reply<Page<Recommendation>> {
    match which.open(&visitor).await? {
        Some(run) => paging.of(run.report().recommendations.iter().cloned().map(|mut it| {
            it.worklist.items.truncate(WORK_ITEMS);
            it
        })),
        None => paging.of([]),
    }
}

pub async fn worklist(visitor: Visitor, Path(id): Path<String>) -> Result<Response, Failure> {
    let (run, advice) = visitor.workspace.recommendation(&id).await?;
    let csv = wco_presentation::worklist_csv(&advice.worklist, run.report().currency)?;
    Ok(download(&format!("{}-{}.csv", advice.key, run.report().as_of), "text/csv", csv))
}

pub async fn accept(visitor: Visitor, Path(id): Path<String>, Json(body): Json<Reason>) -> Reply<Ruling> {
    Ok(Json(visitor.workspace.decide(&id, Outcome::Accepted, body.reason).await?))
}

pub async fn reject(visitor: Visitor, Path(id): Path<String>, Json(body): Json<Reason>) -> Reply<Ruling> {
    Ok(Json(visitor.workspace.decide(&id, Outcome::Rejected, body.reason).await?))
}

pub async fn reopen(visitor: Visitor, Path(id): Path<String>) -> Reply<Ruling> {
    Ok(Json(visitor.workspace.decide(&id, Outcome::Reopened, String::new()).await?))
}

pub async fn assign(
    visitor: Visitor,
    Path(id): Path<String>,
    Json(body): Json<Assignee>,
) -> Reply<Assignment> {
    Ok(Json(visitor.workspace.assign(&id, &body.to, body.due).await?))
}

pub async fn assignments(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<Assignment>> {
    paging.of(visitor.workspace.assignments().await?)
}

pub async fn scores(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<StoredScore>> {
    paging.of(visitor.workspace.scores(paging.reach()?).await?)
}

pub async fn evaluate(visitor: Visitor, Json(body): Json<ToJudge>) -> Reply<Vec<Evaluation>> {
    let workspace = &visitor.workspace;
    let (run, subject) = match (body.recommendation, body.text) {
        (Some(_), Some(_)) => {
            return Err(Failure::new(Fault::Invalid, "Give a recommendation or a text, not both."));
        }
        (Some(id), None) => {
            let (run, advice) = workspace.recommendation(&id).await?;
            (run, Subject::Recommendation(Box::new(advice)))
        }
        (None, text) => {
            let run = workspace.history().run(body.run.as_deref().unwrap_or(History::LATEST)).await?;
            let agent = body.agent.unwrap_or(Agent::CashFlow);
            (run, text.map_or(Subject::WholeRun, |text| Subject::Typed { text, agent }))
        }
    };
    Ok(Json(workspace.evaluate(&run, subject).await?))
}
