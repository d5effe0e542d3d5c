//! A company's uploaded files and their settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, Request, State};
use axum::http::header;
use axum::response::{IntoResponse, NoContent, Response};
use schemars::JsonSchema;
use serde::Deserialize;
use wco_ledger::{Currency, Date, Money, SourceFile};
use wco_orchestrator::BasicSettings;
use wco_report::{ChangeNumber, Reading, UploadChange, UploadedFile};

use super::Done;
use crate::server::App;
use crate::server::failure::{Failure, Reply};
use crate::server::guard::Visitor;
use crate::server::paging::{Page, Paging};

/// What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSettings {
    /// The whole of company.toml.
    text: Option<String>,
    name: Option<String>,
    currency: Option<Currency>,
    as_of: Option<Date>,
    minimum_cash: Option<Money>,
    /// Your word that the schedule holds every payment outside the ledgers.
    schedule_is_complete: Option<bool>,
    /// As a form takes them, by keys such as `facility/limit`, with rates in percent. An empty one is cleared.
    #[serde(default)]
    values: std::collections::BTreeMap<String, String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewLayout {
    /// An uploaded file's name.
    file: String,
    table: String,
    /// A heading for each field. For `profit_and_loss`, the labels of the `revenue` and `cogs` lines.
    #[serde(default)]
    columns: BTreeMap<String, String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAnswer {
    /// The question's.
    id: String,
    /// One of its choices. Without it, the answer is forgotten.
    answer: Option<String>,
}

pub async fn answer(visitor: Visitor, Json(body): Json<NewAnswer>) -> Done {
    visitor.workspace.answer(&body.id, body.answer.as_deref()).await?;
    Ok(NoContent)
}

pub async fn add_layout(visitor: Visitor, Json(body): Json<NewLayout>) -> Done {
    visitor.workspace.add_layout(&body.file, &body.table, &body.columns).await?;
    Ok(NoContent)
}

pub async fn reading(visitor: Visitor) -> Reply<Reading> {
    Ok(Json(Arc::unwrap_or_clone(visitor.workspace.reading().await?)))
}

pub async fn files(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<UploadedFile>> {
    paging.of(visitor.workspace.uploads().await?)
}

pub async fn upload(
    State(app): State<App>,
    visitor: Visitor,
    Path(name): Path<String>,
    request: Request,
) -> Reply<Vec<UploadedFile>> {
    let bytes = super::upload(&app, &visitor.workspace, request).await?;
    Ok(Json(visitor.workspace.upload(SourceFile { name, bytes }).await?))
}

pub async fn remove(visitor: Visitor, Path(name): Path<String>) -> Done {
    visitor.workspace.remove_upload(&name).await?;
    Ok(NoContent)
}

pub async fn download(visitor: Visitor, Path(name): Path<String>) -> Result<Response, Failure> {
    Ok(attachment(visitor.workspace.download(&name, None).await?))
}

pub async fn changes(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<UploadChange>> {
    paging.of(visitor.workspace.upload_changes(paging.reach()?).await?)
}

pub async fn download_set_aside(
    visitor: Visitor,
    Path((change, name)): Path<(ChangeNumber, String)>,
) -> Result<Response, Failure> {
    Ok(attachment(visitor.workspace.download(&name, Some(change)).await?))
}

pub async fn undo(visitor: Visitor, Path(change): Path<ChangeNumber>) -> Done {
    visitor.workspace.undo_upload_change(change).await?;
    Ok(NoContent)
}

/// A user chose its name and its bytes, so the name is percent-encoded and no browser opens it as a page.
fn attachment(file: SourceFile) -> Response {
    let name: String = form_urlencoded::byte_serialize(file.name.as_bytes()).collect();
    let disposition =
        format!("attachment; filename*=UTF-8''{}", name.replace('+', "%20").replace('*', "%2A"));
    let media = "application/octet-stream".to_owned();
    ([(header::CONTENT_TYPE, media), (header::CONTENT_DISPOSITION, disposition)], file.bytes).into_response()
}

pub async fn settings(visitor: Visitor) -> Reply<Option<String>> {
    Ok(Json(visitor.workspace.settings_text().await?))
}

pub async fn change_settings(visitor: Visitor, Json(body): Json<NewSettings>) -> Done {
    let NewSettings { text, name, currency, as_of, minimum_cash, schedule_is_complete, values } = body;
    visitor
        .workspace
        .change_settings(
            text,
            &BasicSettings { name, currency, as_of, minimum_cash, schedule_is_complete, values },
        )
        .await?;
    Ok(NoContent)
}
