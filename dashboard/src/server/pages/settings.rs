//! The company's settings and people, and one's own account.

use askama::Template;
use wco_report::{Member, Preferences, Role, Token};
use wco_service::Upcoming;

use super::{Frame, Shown, time};
use crate::server::guard::Visitor;

#[derive(Template)]
#[template(path = "app/settings.html")]
struct Settings<'a> {
    me: &'a Member,
    preferences: Preferences,
    upcoming: [Upcoming; 2],
    members: Vec<Member>,
    /// With when each expires.
    invitations: Vec<(String, wco_report::OpenInvitation)>,
    has_mail_server: bool,
}

#[derive(Template)]
#[template(path = "app/account.html")]
struct Account<'a> {
    me: &'a Member,
    memberships: Vec<Member>,
    /// With when each was made.
    tokens: Vec<(String, Token)>,
}

pub async fn page(visitor: Visitor) -> Shown {
    let it = &visitor.workspace;
    let zone = it.preferences().await?.time_zone;
    let page = Settings {
        invitations: it
            .invitations()
            .await?
            .into_iter()
            .map(|open| (time(open.expires_at, &zone), open))
            .collect(),
        has_mail_server: it.has_mail_server(),
        me: &it.member,
        preferences: it.preferences().await?,
        upcoming: it.upcoming().await?,
        members: it.members().await?,
    };
    Frame::plain("Settings", &visitor, &page).await
}

pub async fn account(visitor: Visitor) -> Shown {
    let it = &visitor.workspace;
    let zone = it.preferences().await?.time_zone;
    let tokens = it.tokens().await?.into_iter().map(|token| (time(token.created_at, &zone), token)).collect();
    Frame::plain(
        "Account",
        &visitor,
        &Account { me: &it.member, memberships: it.memberships().await?, tokens },
    )
    .await
}
