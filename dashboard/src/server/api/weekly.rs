//! The weekly loop: overrides, the variance with its rules and comments, submitting, and the workbook.

use axum::Json;
use axum::extract::{Path, Query};
use axum::http::header;
use axum::response::{IntoResponse, NoContent, Response};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::task::block_in_place;
use wco_ledger::{Overridden, Override};
use wco_orchestrator::{NewComment, NewOverride, NewRule};
use wco_report::{Comment, Review, RuleUse, Submission};

use wco_presentation::Reader;

use super::{Done, or_none};
use crate::server::failure::{Failure, Reply};
use crate::server::guard::Visitor;
use crate::server::paging::{Page, Paging};

pub const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

#[derive(Deserialize, JsonSchema)]
pub struct For {
    #[serde(default, rename = "for")]
    reader: Reader,
}

pub async fn workbook(
    visitor: Visitor,
    Path(run): Path<String>,
    Query(For { reader }): Query<For>,
) -> Result<Response, Failure> {
    let run = visitor.workspace.history().run(&run).await?;
    let sendable = run.sendable().await?;
    let bytes = block_in_place(|| wco_presentation::workbook(&sendable, reader))?;
    let name = format!("attachment; filename=\"{}-{}.xlsx\"", reader.file_stem(), run.report().as_of);
    Ok(([(header::CONTENT_TYPE, XLSX.to_owned()), (header::CONTENT_DISPOSITION, name)], bytes)
        .into_response())
}

pub async fn variance(visitor: Visitor, Path(run): Path<String>) -> Reply<Option<Review>> {
    Ok(Json(visitor.workspace.history().run(&run).await?.pack().await?.review.clone()))
}

pub async fn submit(visitor: Visitor, Path(run): Path<String>) -> Reply<Submission> {
    Ok(Json(
        visitor
            .workspace
            .history()
            .run(&run)
            .await?
            .submit(visitor.workspace.member.user.to_string())
            .await?,
    ))
}

pub async fn submissions(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<Submission>> {
    paging.of(visitor.workspace.history().submissions().await?)
}

pub async fn overrides(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<Overridden>> {
    paging.of(or_none(
        visitor.workspace.with_history(async |history, _| Ok(history.overrides().await?.0)).await,
    )?)
}

pub async fn add_override(visitor: Visitor, Json(new): Json<NewOverride>) -> Reply<Override> {
    Ok(Json(
        visitor
            .workspace
            .with_history(async move |history, by| history.add_override(&new, &by).await)
            .await?
            .0,
    ))
}

pub async fn remove_override(visitor: Visitor, Path(entry): Path<String>) -> Done {
    visitor.workspace.history().remove_override(&entry, visitor.workspace.member.user.as_str()).await?;
    Ok(NoContent)
}

pub async fn rules(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<RuleUse>> {
    paging.of(or_none(visitor.workspace.with_history(async |history, _| history.rules().await).await)?)
}

pub async fn add_rule(visitor: Visitor, Json(new): Json<NewRule>) -> Reply<RuleUse> {
    Ok(Json(
        visitor.workspace.with_history(async move |history, by| history.add_rule(&new, &by).await).await?,
    ))
}

pub async fn remove_rule(visitor: Visitor, Path(entry): Path<String>) -> Done {
    visitor.workspace.history().remove_rule(&entry, visitor.workspace.member.user.as_str()).await?;
    Ok(NoContent)
}

pub async fn add_comment(visitor: Visitor, Json(new): Json<NewComment>) -> Reply<Comment> {
    Ok(Json(visitor.workspace.history().add_comment(&new, visitor.workspace.member.user.as_str()).await?))
}

pub async fn remove_comment(visitor: Visitor, Path(entry): Path<String>) -> Done {
    visitor.workspace.history().remove_comment(&entry, visitor.workspace.member.user.as_str()).await?;
    Ok(NoContent)
}
