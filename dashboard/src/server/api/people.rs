//! Members, tokens and companies.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::Currency;
use wco_report::{Member, OpenInvitation, Role, Token, UserName};

use super::Done;
use crate::server::failure::{Failure, Reply};
use crate::server::guard::Visitor;
use crate::server::paging::{Page, Paging};
use crate::server::{App, welcome_link};

#[derive(Deserialize, JsonSchema)]
pub struct NewRole {
    role: Role,
}

#[derive(Deserialize, JsonSchema)]
pub struct Invitee {
    user: UserName,
    role: Role,
}

#[derive(Deserialize, JsonSchema)]
pub struct NewCompany {
    name: String,
    currency: Currency,
}

#[derive(Deserialize, JsonSchema)]
pub struct Named {
    name: String,
}

/// A token or a link. Only its hash is kept.
#[derive(Serialize, JsonSchema)]
pub struct ShownOnce {
    secret: String,
}

pub async fn tokens(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<Token>> {
    paging.of(visitor.workspace.tokens().await?)
}

/// Not with a token, or one that leaked would outlive being revoked.
pub async fn create_token(visitor: Visitor, Json(body): Json<NewRole>) -> Reply<ShownOnce> {
    super::session::session(&visitor)?;
    Ok(Json(ShownOnce { secret: visitor.workspace.create_token(body.role).await?.reveal().to_owned() }))
}

pub async fn revoke_token(visitor: Visitor, Path(id): Path<String>) -> Done {
    visitor.workspace.revoke_token(&id).await?;
    Ok(NoContent)
}

pub async fn members(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<Member>> {
    paging.of(visitor.workspace.members().await?)
}

pub async fn invite(State(app): State<App>, visitor: Visitor, Json(body): Json<Invitee>) -> Reply<ShownOnce> {
    Ok(Json(ShownOnce {
        secret: welcome_link(&app.url, &visitor.workspace.invite(body.user, body.role).await?),
    }))
}

pub async fn change_role(visitor: Visitor, Path(user): Path<UserName>, Json(body): Json<NewRole>) -> Done {
    visitor.workspace.change_member(&user, Some(body.role)).await?;
    Ok(NoContent)
}

pub async fn remove(visitor: Visitor, Path(user): Path<UserName>) -> Done {
    visitor.workspace.change_member(&user, None).await?;
    Ok(NoContent)
}

pub async fn add_company(visitor: Visitor, Json(body): Json<NewCompany>) -> Done {
    visitor.workspace.add_company(&body.name, body.currency).await?;
    Ok(NoContent)
}

pub async fn remove_company(visitor: Visitor, Json(body): Json<Named>) -> Done {
    visitor.workspace.remove_company(&body.name).await?;
    Ok(NoContent)
}

pub async fn invitations(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<OpenInvitation>> {
    paging.of(visitor.workspace.invitations().await?)
}

pub async fn withdraw_invitation(visitor: Visitor, Path(user): Path<UserName>) -> Done {
    if !visitor.workspace.invitations().await?.iter().any(|it| it.user == user) {
        return Err(Failure::new(wco_orchestrator::Fault::Missing, "That person has no open invitation."));
    }
    visitor.workspace.withdraw_invitations(&user).await?;
    Ok(NoContent)
}
