//! The pages that need no sign-in.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Html;
use serde::Deserialize;
use wco_report::Invitation;

use super::Shown;
use crate::RenderError;
use crate::server::App;
use crate::server::failure::Failure;

#[derive(Deserialize)]
pub struct Link {
    #[serde(default)]
    code: String,
}

#[derive(Template)]
#[template(path = "app/entry.html")]
enum Entry<'a> {
    SignIn { is_set_up: bool },
    Welcome { code: &'a str, invitation: Invitation, sets_password: bool },
    Failed(&'a Failure),
}

pub async fn sign_in(State(app): State<App>) -> Shown {
    shown(&Entry::SignIn { is_set_up: app.service.is_set_up().await? })
}

/// Opening a link does not spend it, since mail scanners open links.
pub async fn welcome(State(app): State<App>, Query(Link { code }): Query<Link>) -> Shown {
    let (invitation, sets_password) = app.service.invitation(&code.clone().into()).await?;
    shown(&Entry::Welcome { code: &code, invitation, sets_password })
}

pub fn failed(failure: &Failure) -> Html<String> {
    shown(&Entry::Failed(failure)).unwrap_or(Html(String::new()))
}

fn shown(entry: &Entry) -> Shown {
    Ok(Html(entry.render().map_err(RenderError::from)?))
}
