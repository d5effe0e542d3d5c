//! The schedule of cash outside the ledgers.

use axum::Json;
use axum::extract::Path;
use axum::response::NoContent;
use wco_orchestrator::{Error, ItemChange, NewItem};
use wco_report::{Schedule, ScheduleItem};

use super::Done;
use crate::server::failure::Reply;
use crate::server::guard::Visitor;

/// None before the first run.
pub async fn list(visitor: Visitor) -> Reply<Option<Schedule>> {
    match visitor.workspace.with_history(async |history, _| history.schedule().await).await {
        Err(Error::NoRuns) => Ok(Json(None)),
        found => Ok(Json(Some(found?))),
    }
}

pub async fn add(visitor: Visitor, Json(new): Json<NewItem>) -> Reply<ScheduleItem> {
    Ok(Json(
        visitor.workspace.with_history(async move |history, by| history.add_item(&new, &by).await).await?,
    ))
}

pub async fn change(
    visitor: Visitor,
    Path(item): Path<String>,
    Json(change): Json<ItemChange>,
) -> Reply<ScheduleItem> {
    let changed = visitor
        .workspace
        .with_history(async move |history, by| history.change_item(&item, &change, &by).await);
    Ok(Json(changed.await?))
}

pub async fn reset(visitor: Visitor, Path(item): Path<String>) -> Done {
    visitor.workspace.with_history(async move |history, by| history.reset_item(&item, &by).await).await?;
    Ok(NoContent)
}
