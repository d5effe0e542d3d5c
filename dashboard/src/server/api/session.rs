//! A browser's session. Signing in takes only JSON, which another site's form cannot send.

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, NoContent, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wco_ledger::CompanyId;
use wco_orchestrator::{Fault, Secret};
use wco_report::Member;
use wco_service::{Session, Welcome};

use crate::server::App;
use crate::server::failure::Failure;
use crate::server::guard::{Address, Visitor, cookie};

#[derive(Deserialize, JsonSchema)]
pub struct SignIn {
    user: String,
    password: Secret,
}

#[derive(Deserialize, JsonSchema)]
pub struct Switch {
    company: CompanyId,
}

#[derive(Deserialize, JsonSchema)]
pub struct NewPassword {
    old: Secret,
    new: Secret,
}

#[derive(Serialize, JsonSchema)]
pub struct Caller {
    #[serde(flatten)]
    member: Member,
    /// With a cookie, every change needs this in the `x-csrf-token` header.
    csrf_token: Option<String>,
}

pub async fn sign_in(
    State(app): State<App>,
    Address(from): Address,
    Json(body): Json<SignIn>,
) -> Result<Response, Failure> {
    Ok(started(&app, app.service.sign_in(&body.user, &body.password, from).await?))
}

pub async fn welcome(
    State(app): State<App>,
    Address(from): Address,
    Json(form): Json<Welcome>,
) -> Result<Response, Failure> {
    Ok(started(&app, app.service.welcome(form, from).await?))
}

pub async fn current(visitor: Visitor) -> Json<Caller> {
    Json(Caller { member: visitor.workspace.member, csrf_token: visitor.session.map(|it| it.csrf_token()) })
}

pub async fn sign_out(State(app): State<App>, visitor: Visitor) -> Result<Response, Failure> {
    app.service.sign_out(session(&visitor)?).await?;
    Ok((cookie(&app, None), NoContent).into_response())
}

pub async fn switch(
    State(app): State<App>,
    visitor: Visitor,
    Json(body): Json<Switch>,
) -> Result<Response, Failure> {
    Ok(started(&app, visitor.workspace.switch_company(session(&visitor)?, &body.company).await?))
}

pub async fn change_password(
    State(app): State<App>,
    Address(from): Address,
    visitor: Visitor,
    Json(body): Json<NewPassword>,
) -> Result<Response, Failure> {
    session(&visitor)?;
    Ok(started(&app, visitor.workspace.change_password(&body.old, &body.new, from).await?))
}

pub fn session(visitor: &Visitor) -> Result<&Secret, Failure> {
    visitor.session.as_ref().ok_or_else(|| {
        Failure::new(Fault::Conflict, "This is for a browser's session, and a token has none.")
    })
}

fn started(app: &App, session: Session) -> Response {
    (
        cookie(app, Some(&session)),
        Json(Caller { csrf_token: Some(session.secret.csrf_token()), member: session.member }),
    )
        .into_response()
}
