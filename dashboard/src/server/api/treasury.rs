//! The treasury desk, and questions to it.

use axum::Json;
use axum::extract::{Path, Query, Request, State};
use axum::response::{NoContent, Response};
use schemars::JsonSchema;
use serde::Deserialize;
use wco_ledger::SourceFile;
use wco_orchestrator::{DEFAULT_DAYS, PlanRequest};
use wco_report::treasury::{
    Answer, AuditEntry, DeskState, Imported, Instruction, NewTransfer, Plan, Transfer, TransferId, Verified,
};

use super::{Done, download, upload};
use crate::server::App;
use crate::server::failure::{Failure, Reply};
use crate::server::guard::Visitor;
use crate::server::paging::{Page, Paging};

#[derive(Deserialize, JsonSchema)]
pub struct Horizon {
    /// From 7 to 45; by default 30.
    days: Option<usize>,
}

impl Horizon {
    pub fn request(&self, policy: Option<String>) -> PlanRequest {
        PlanRequest { days: self.days.unwrap_or(DEFAULT_DAYS), policy }
    }
}

/// An object of one required text.
macro_rules! bodies {
    ($($(#[$doc:meta])* $name:ident { $field:ident })*) => {
        $($(#[$doc])* #[derive(Deserialize, JsonSchema)] #[serde(deny_unknown_fields)] pub struct $name { pub $field: String })*
    };
}

bodies! {
    Reason { reason }
    Question { question }
    /// As its TOML file has it.
    PolicyText { text }
    /// Of one of the transfer's `suggestions`.
    SuggestedEntry { entry }
    /// The one that the ledger gave the journal.
    LedgerReference { reference }
}

type Id = Path<TransferId>;

pub async fn state(visitor: Visitor) -> Reply<DeskState> {
    Ok(Json(visitor.workspace.treasury().await?.state().await?))
}

pub async fn plan(visitor: Visitor, Query(horizon): Query<Horizon>) -> Reply<Plan> {
    Ok(Json(visitor.workspace.treasury().await?.plan(&horizon.request(None)).await?))
}

pub async fn try_policy(
    visitor: Visitor,
    Query(horizon): Query<Horizon>,
    Json(policy): Json<PolicyText>,
) -> Reply<Plan> {
    Ok(Json(visitor.workspace.treasury().await?.plan(&horizon.request(Some(policy.text))).await?))
}

pub async fn adopt(visitor: Visitor, Json(policy): Json<PolicyText>) -> Done {
    visitor.workspace.treasury().await?.adopt(&policy.text).await?;
    Ok(NoContent)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PolicyValues {
    /// By each rule's name, as the form takes them. An empty one takes its claim out.
    values: std::collections::BTreeMap<String, String>,
}

pub async fn amend(visitor: Visitor, Json(body): Json<PolicyValues>) -> Done {
    let treasury = visitor.workspace.treasury().await?;
    let run = visitor.workspace.history().run(wco_orchestrator::History::LATEST).await?;
    let (policy, report) = (treasury.state().await?.policy, run.report());
    let text = wco_orchestrator::policy_with(policy.as_deref(), &body.values, report.currency, report.as_of);
    treasury.adopt(&text.map_err(wco_orchestrator::Error::from)?).await?;
    Ok(NoContent)
}

pub async fn add_document(
    State(app): State<App>,
    visitor: Visitor,
    Path(name): Path<String>,
    request: Request,
) -> Done {
    let file = SourceFile { name, bytes: upload(&app, &visitor.workspace, request).await? };
    visitor.workspace.treasury().await?.add_document(&file).await?;
    Ok(NoContent)
}

pub async fn remove_document(visitor: Visitor, Path(name): Path<String>) -> Done {
    visitor.workspace.treasury().await?.remove_document(&name).await?;
    Ok(NoContent)
}

pub async fn stop(visitor: Visitor, Json(body): Json<Reason>) -> Done {
    visitor.workspace.treasury().await?.set_switch(&body.reason).await?;
    Ok(NoContent)
}

pub async fn resume(visitor: Visitor, Json(body): Json<Reason>) -> Done {
    visitor.workspace.treasury().await?.clear_switch(&body.reason).await?;
    Ok(NoContent)
}

pub async fn transfers(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<Transfer>> {
    paging.of(visitor.workspace.treasury().await?.state().await?.transfers)
}

pub async fn transfer(visitor: Visitor, Path(id): Id) -> Reply<Transfer> {
    Ok(Json(visitor.workspace.treasury().await?.transfer(&id).await?))
}

pub async fn propose(visitor: Visitor, Json(new): Json<NewTransfer>) -> Reply<Transfer> {
    Ok(Json(visitor.workspace.treasury().await?.propose(&new).await?))
}

pub async fn propose_step(
    visitor: Visitor,
    Path(step): Id,
    Query(horizon): Query<Horizon>,
) -> Reply<Vec<Transfer>> {
    Ok(Json(visitor.workspace.treasury().await?.propose_steps(horizon.request(None).days, &[step]).await?))
}

pub async fn approve(visitor: Visitor, Path(id): Id) -> Reply<Transfer> {
    Ok(Json(visitor.workspace.treasury().await?.approve(&id).await?))
}

pub async fn decline(visitor: Visitor, Path(id): Id, Json(body): Json<Reason>) -> Reply<Transfer> {
    Ok(Json(visitor.workspace.treasury().await?.decline(&id, &body.reason).await?))
}

pub async fn cancel(visitor: Visitor, Path(id): Id, Json(body): Json<Reason>) -> Reply<Transfer> {
    Ok(Json(visitor.workspace.treasury().await?.cancel(&id, &body.reason).await?))
}

pub async fn issue(visitor: Visitor, Path(id): Id) -> Reply<Instruction> {
    Ok(Json(visitor.workspace.treasury().await?.issue(&id).await?))
}

pub async fn instruction(visitor: Visitor, Path(id): Id) -> Result<Response, Failure> {
    let it = visitor.workspace.treasury().await?.instruction(&id).await?;
    Ok(download(
        &it.file_name,
        if it.file_name.ends_with(".xml") { "application/xml" } else { "text/plain" },
        it.text,
    ))
}

pub async fn journal(visitor: Visitor, Path(id): Id) -> Result<Response, Failure> {
    let it = visitor.workspace.treasury().await?.instruction(&id).await?;
    Ok(download(&it.journal_name(), "text/csv", it.journal))
}

pub async fn confirm(visitor: Visitor, Path(id): Id, Json(body): Json<SuggestedEntry>) -> Reply<Transfer> {
    Ok(Json(visitor.workspace.treasury().await?.confirm(&id, &body.entry).await?))
}

pub async fn post(visitor: Visitor, Path(id): Id, Json(body): Json<LedgerReference>) -> Reply<Transfer> {
    Ok(Json(visitor.workspace.treasury().await?.post(&id, &body.reference).await?))
}

pub async fn import(
    State(app): State<App>,
    visitor: Visitor,
    Path(name): Path<String>,
    request: Request,
) -> Reply<Imported> {
    let file = SourceFile { name, bytes: upload(&app, &visitor.workspace, request).await? };
    Ok(Json(visitor.workspace.import_bank_file(&file).await?))
}

pub async fn log(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<AuditEntry>> {
    paging.of(visitor.workspace.treasury().await?.log().await?)
}

pub async fn verify(visitor: Visitor) -> Reply<Verified> {
    Ok(Json(visitor.workspace.treasury().await?.verify().await?))
}

pub async fn ask(visitor: Visitor, Json(body): Json<Question>) -> Reply<Answer> {
    Ok(Json(visitor.workspace.treasury().await?.ask(&body.question).await?))
}
