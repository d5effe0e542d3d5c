//! What lasts from run to run besides decisions: the target, adjustments, saved scenarios and notes.

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::NoContent;
use serde_json::Value;
use wco_ledger::Adjustment;
use wco_orchestrator::{NewAdjustment, NewNote};
use wco_report::{PartyNote, SavedScenario, StandingTarget};

use super::{Done, or_none};
use crate::server::failure::Reply;
use crate::server::guard::Visitor;
use crate::server::paging::{Page, Paging};

pub async fn target(visitor: Visitor) -> Reply<StandingTarget> {
    Ok(Json(StandingTarget { goal: visitor.workspace.history().target().await? }))
}

pub async fn clear_target(visitor: Visitor) -> Done {
    visitor.workspace.history().set_target(None).await?;
    Ok(NoContent)
}

pub async fn adjustments(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<Adjustment>> {
    paging.of(or_none(visitor.workspace.history().adjustments().await)?)
}

pub async fn adjust(visitor: Visitor, Json(new): Json<NewAdjustment>) -> Reply<Adjustment> {
    Ok(Json(visitor.workspace.with_history(async move |history, by| history.adjust(&new, &by).await).await?))
}

pub async fn remove_adjustment(visitor: Visitor, Path(entry): Path<String>) -> Done {
    visitor.workspace.history().remove_adjustment(&entry, visitor.workspace.member.user.as_str()).await?;
    Ok(NoContent)
}

pub async fn scenarios(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<SavedScenario>> {
    paging.of(or_none(visitor.workspace.history().scenarios().await)?)
}

pub async fn save_scenario(visitor: Visitor, Json(new): Json<Value>) -> Reply<SavedScenario> {
    Ok(Json(
        visitor
            .workspace
            .with_history(async move |history, by| history.save_scenario(&new, &by).await)
            .await?,
    ))
}

pub async fn remove_scenario(visitor: Visitor, Path(entry): Path<String>) -> Done {
    visitor.workspace.history().remove_scenario(&entry, visitor.workspace.member.user.as_str()).await?;
    Ok(NoContent)
}

pub async fn notes(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<PartyNote>> {
    paging.of(or_none(visitor.workspace.history().notes().await)?)
}

pub async fn add_note(visitor: Visitor, Json(new): Json<NewNote>) -> Reply<PartyNote> {
    Ok(Json(
        visitor.workspace.with_history(async move |history, by| history.add_note(&new, &by).await).await?,
    ))
}

pub async fn remove_note(visitor: Visitor, Path(entry): Path<String>) -> Done {
    visitor.workspace.history().remove_note(&entry, visitor.workspace.member.user.as_str()).await?;
    Ok(NoContent)
}
