//! Who is calling, and whether they may.

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::middleware::Next;
use axum::response::Response;
use cookie::{Cookie, SameSite};
use wco_orchestrator::{Fault, Secret};
use wco_service::{Session, Workspace};

use super::App;
use super::failure::Failure;
use super::route::Access;

const COOKIE: &str = "wco_session";
pub const CSRF_HEADER: &str = "x-csrf-token";

/// Only the guard makes one, so a handler that takes it cannot be reached unproven.
#[derive(Clone)]
pub struct Visitor {
    pub workspace: Workspace,
    /// None if they came with a token.
    pub session: Option<Secret>,
}

impl FromRequestParts<App> for Visitor {
    type Rejection = Failure;
    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Visitor, Failure> {
        parts.extensions.remove().ok_or_else(unproven)
    }
}

pub async fn admit(
    State((app, access)): State<(App, Access)>,
    mut request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if access != Access::Open {
        let visitor = identify(&app, request.headers()).await?;
        let (member, token) =
            (&visitor.workspace.member, text(request.headers(), CSRF_HEADER).unwrap_or_default());
        let refusal = match access {
            _ if !request.method().is_safe()
                && visitor.session.as_ref().is_some_and(|it| !it.has_csrf_token(token)) =>
            {
                Some(
                    "This page is from an earlier sign-in, or from another site. Reload it, and try again."
                        .to_owned(),
                )
            }
            Access::From(least) if member.role < least => Some(format!(
                "This needs the {} role, and yours is {}. An admin can change it.",
                least.key(),
                member.role.key()
            )),
            Access::Owner if !member.is_owner => Some("Only the server's owner may do this.".to_owned()),
            _ => None,
        };
        if let Some(why) = refusal {
            return Err(Failure::new(Fault::Forbidden, why));
        }
        request.extensions_mut().insert(visitor);
    }
    Ok(next.run(request).await)
}

async fn identify(app: &App, headers: &HeaderMap) -> Result<Visitor, Failure> {
    let credential = text(headers, header::AUTHORIZATION.as_str()).and_then(|it| it.split_once(' '));
    let token = credential
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token.trim().to_owned());
    let lines =
        headers.get_all(header::COOKIE).into_iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let cookie = lines
        .flat_map(Cookie::split_parse)
        .flatten()
        .find(|it| it.name() == COOKIE)
        .map(|it| it.value().to_owned());
    let is_session = token.is_none();
    let secret = Secret::from(token.or(cookie).ok_or_else(unproven)?);
    let member = app.service.holder(&secret, is_session).await?.ok_or_else(unproven)?;
    Ok(Visitor { workspace: app.service.workspace(member), session: is_session.then_some(secret) })
}

/// With no session, it clears the cookie.
pub fn cookie(app: &App, session: Option<&Session>) -> [(header::HeaderName, String); 1] {
    let life = cookie::time::Duration::hours(session.map_or(0, |_| Session::HOURS));
    let cookie = Cookie::build((COOKIE, session.map_or("", |it| it.secret.reveal()))).path("/").max_age(life);
    [(
        header::SET_COOKIE,
        cookie.http_only(true).same_site(SameSite::Lax).secure(app.is_secure()).to_string(),
    )]
}

/// The caller's. Behind a TLS proxy on this machine, the one that the proxy saw.
pub struct Address(pub IpAddr);

impl FromRequestParts<App> for Address {
    type Rejection = Infallible;
    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Address, Infallible> {
        let peer = parts.extensions.get::<ConnectInfo<SocketAddr>>().map_or([0; 4].into(), |it| it.ip());
        let forwarded =
            text(&parts.headers, "x-forwarded-for").and_then(|it| it.rsplit(',').next()?.trim().parse().ok());
        Ok(Address(forwarded.filter(|_| app.is_secure() && peer.is_loopback()).unwrap_or(peer)))
    }
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn unproven() -> Failure {
    Failure::new(
        Fault::Unproven,
        "Sign in, or send a token that is in force as `Authorization: Bearer TOKEN`.",
    )
}
