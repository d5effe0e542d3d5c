//! The treasury desk.

use askama::Template;
use axum::Json;
use axum::extract::Query;
use axum::response::Html;
use serde::Deserialize;
use wco_ledger::words;
use wco_orchestrator::{EXAMPLE_POLICY, Error, Fault};
use wco_report::Role;
use wco_report::treasury::{DeskState, Plan, Transfer, TransferState};

use super::{Frame, Shown};
use crate::RenderError;
use crate::parts::Section;
use crate::sections::treasury as sections;
use crate::server::api::treasury::{Horizon, PolicyText};
use crate::server::guard::Visitor;

const LISTED: usize = 12;

#[derive(Deserialize)]
pub struct Extent {
    #[serde(default)]
    all: bool,
}

#[derive(Template)]
#[template(path = "app/treasury.html")]
struct Page<'a> {
    desk: &'a DeskState,
    /// Or why there is none. The switch and the queue work either way.
    plan: Result<Plan, String>,
    queue: Vec<&'a Transfer>,
    /// With the bank, or closed.
    sent: Vec<&'a Transfer>,
    log: Section,
    is_whole: bool,
    user: &'a str,
    role: Role,
}

pub async fn page(visitor: Visitor, Query(horizon): Query<Horizon>, Query(extent): Query<Extent>) -> Shown {
    let (treasury, member) = (visitor.workspace.treasury().await?, &visitor.workspace.member);
    let plan = match treasury.plan(&horizon.request(None)).await {
        Err(Error::NoRuns) => Err("There are no books yet, so there is no position.".to_owned()),
        Err(error) if [Fault::Conflict, Fault::Invalid, Fault::Internal].contains(&error.fault()) => {
            Err(error.to_string())
        }
        plan => Ok(plan?),
    };
    let (desk, most) = (treasury.state().await?, if extent.all { usize::MAX } else { LISTED });
    let (mut queue, sent): (Vec<_>, Vec<_>) = desk.transfers.iter().partition(|it| it.state.is_unsent());
    queue.reverse();
    let needs_someone = |it: &Transfer| {
        !it.suggestions.is_empty()
            || (!it.state.has_failed() && (!it.unbooked().is_empty() || it.journal_reference.is_none()))
    };
    let page = Page {
        desk: &desk,
        plan,
        queue,
        sent: sent
            .into_iter()
            .enumerate()
            .filter(|(at, it)| *at < most || needs_someone(it))
            .map(|(_, it)| it)
            .collect(),
        log: sections::log(&treasury.log().await?, most),
        is_whole: extent.all,
        user: member.user.as_str(),
        role: member.role,
    };
    Frame::plain("Treasury", &visitor, &page).await
}

impl Page<'_> {
    fn is_own(&self, it: &Transfer) -> bool {
        it.proposed_by.eq_ignore_ascii_case(self.user)
    }

    fn may_decide(&self, it: &Transfer) -> bool {
        let has_decided = it.approved_by.iter().any(|name| name == self.user);
        self.role >= Role::Approver && it.state == TransferState::Pending && !self.is_own(it) && !has_decided
    }

    fn policy_fields(&self) -> super::company::Fields {
        super::company::Fields(wco_orchestrator::policy_form(self.desk.policy.as_deref()))
    }

    fn policy_text(&self) -> &str {
        self.desk.policy.as_deref().unwrap_or(EXAMPLE_POLICY)
    }
}

pub async fn trial(
    visitor: Visitor,
    Query(horizon): Query<Horizon>,
    Json(policy): Json<PolicyText>,
) -> Shown {
    let plan = visitor.workspace.treasury().await?.plan(&horizon.request(Some(policy.text))).await?;
    let parts = [sections::verdict(&plan), sections::proposals(&plan)];
    let parts = parts.iter().filter(|it| !it.is_empty()).map(Template::render);
    Ok(Html(parts.collect::<Result<String, _>>().map_err(RenderError::from)?))
}
