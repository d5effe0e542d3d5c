//! The agents' prompt versions, and a person's say over them.

use axum::Json;
use axum::extract::{Path, Query};
use schemars::JsonSchema;
use serde::Deserialize;
use wco_report::{Agent, PromptEvent, PromptVersion, Version};

use crate::server::failure::Reply;
use crate::server::guard::Visitor;
use crate::server::paging::{Page, Paging};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rollback {
    /// By default the newest that is proposed or in force.
    version: Option<Version>,
    #[serde(default)]
    reason: String,
}

pub async fn list(
    visitor: Visitor,
    Path(agent): Path<Agent>,
    Query(paging): Query<Paging>,
) -> Reply<Page<PromptVersion>> {
    paging.of(visitor.workspace.history().prompts(agent).await?)
}

pub async fn approve(
    Visitor { workspace, .. }: Visitor,
    Path(agent): Path<Agent>,
) -> Reply<Vec<PromptEvent>> {
    Ok(Json(workspace.history().approve_prompt(agent, workspace.member.user.as_str()).await?))
}

pub async fn roll_back(
    Visitor { workspace, .. }: Visitor,
    Path(agent): Path<Agent>,
    Json(body): Json<Rollback>,
) -> Reply<Vec<PromptEvent>> {
    Ok(Json(
        workspace
            .history()
            .roll_back_prompt(agent, body.version, workspace.member.user.as_str(), &body.reason)
            .await?,
    ))
}
