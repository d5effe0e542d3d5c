//! Reports, and what leads down from them.

use axum::Json;
use axum::extract::{Path, Query, Request, State};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tokio::task::block_in_place;
use wco_orchestrator::Changes;
use wco_report::{Comparison, CyclePoint, Explanation, Report, RunSummary, Trace};

use super::{download, upload};
use crate::server::App;
use crate::server::failure::{Failure, Reply};
use crate::server::guard::Visitor;
use crate::server::listing::Selection;
use crate::server::lists::List;
use crate::server::paging::{Page, Paging};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenarios {
    /// Each has the keys of a scenario file: `name`, and a list under `change`. With none, the downside cases.
    #[serde(default)]
    pub scenarios: Vec<Value>,
}

pub async fn analyze(State(app): State<App>, visitor: Visitor, request: Request) -> Reply<Report> {
    Ok(Json(visitor.workspace.analyze(upload(&app, &visitor.workspace, request).await?).await?))
}

pub async fn list(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<RunSummary>> {
    paging.of(visitor.workspace.history().runs(paging.reach()?).await?)
}

pub async fn report(visitor: Visitor, Path(run): Path<String>) -> Result<Response, Failure> {
    let run = visitor.workspace.history().run(&run).await?;
    Ok(block_in_place(|| Json(run.as_made()).into_response()))
}

pub async fn appendix(visitor: Visitor, Path(run): Path<String>) -> Result<Response, Failure> {
    let run = visitor.workspace.history().run(&run).await?;
    let report = run.dated_report().await?;
    let page = block_in_place(|| wco_presentation::html_report(&report))?;
    Ok(download(&format!("working-capital-{}.html", run.report().as_of), "text/html", page))
}

pub async fn board(visitor: Visitor, Path(run): Path<String>) -> Result<Response, Failure> {
    let run = visitor.workspace.history().run(&run).await?;
    let page = wco_presentation::html_board(&run.dated_report().await?)?;
    Ok(download(&format!("board-{}.html", run.report().as_of), "text/html", page))
}

pub async fn scenarios(visitor: Visitor, Path(run): Path<String>) -> Result<Response, Failure> {
    let run = visitor.workspace.history().run(&run).await?;
    let csv = wco_presentation::scenarios_csv(run.report())?;
    Ok(download(&format!("scenarios-{}.csv", run.report().as_of), "text/csv", csv))
}

pub async fn changes(visitor: Visitor, Path(run): Path<String>) -> Reply<Option<Changes>> {
    Ok(Json(visitor.workspace.history().run(&run).await?.changes().await?))
}

pub async fn cycles(
    visitor: Visitor,
    Path(run): Path<String>,
    Query(paging): Query<Paging>,
) -> Reply<Page<CyclePoint>> {
    paging.of(visitor.workspace.history().run(&run).await?.cycles(paging.reach()?).await?)
}

pub async fn explain(
    visitor: Visitor,
    Path((run, fact)): Path<(String, String)>,
    Query(paging): Query<Paging>,
) -> Reply<Explanation> {
    Ok(Json(
        visitor.workspace.history().run(&run).await?.explain(&fact, paging.offset(), paging.limit()?).await?,
    ))
}

pub async fn rows(
    visitor: Visitor,
    Path((run, list)): Path<(String, List)>,
    Query(paging): Query<Paging>,
    Query(selection): Query<Selection>,
) -> Reply<Page<Value>> {
    let run = visitor.workspace.history().run(&run).await?;
    let (list, end) = (list.of(&run).await?, paging.offset() + paging.limit()?);
    let selected = list.select(&selection, paging.offset(), paging.limit()?)?;
    Ok(Json(Page { items: selected.objects(), next: (selected.count > end).then_some(end) }))
}

pub async fn spreadsheet(
    visitor: Visitor,
    Path((run, list)): Path<(String, List)>,
    Query(selection): Query<Selection>,
) -> Result<Response, Failure> {
    let run = visitor.workspace.history().run(&run).await?;
    let (name, list) = (format!("{}-{}.csv", list.key(), run.report().as_of), list.of(&run).await?);
    block_in_place(|| Ok(download(&name, "text/csv", list.select(&selection, 0, usize::MAX)?.csv()?)))
}

pub async fn trace(visitor: Visitor, Path(run): Path<String>) -> Reply<Trace> {
    Ok(Json(visitor.workspace.history().run(&run).await?.trace().await?.0))
}

pub async fn compare(
    visitor: Visitor,
    Path(run): Path<String>,
    Json(body): Json<Scenarios>,
) -> Reply<Comparison> {
    Ok(Json(visitor.workspace.history().run(&run).await?.compare(&body.scenarios).await?))
}
