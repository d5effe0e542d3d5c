//! The books' settings, as forms.

use askama::Template;
use askama::filters::HtmlSafe;
use wco_ledger::words;
use wco_report::{FieldKind, FormField};

use super::{Frame, Shown};
use crate::server::guard::Visitor;

#[derive(Template)]
#[template(path = "app/company.html")]
struct Company {
    /// None if the books are not uploaded tables.
    text: Option<String>,
    groups: Vec<(String, Fields)>,
    is_set_up: bool,
}

#[derive(Template)]
#[template(path = "app/fields.html")]
pub(super) struct Fields(pub Vec<FormField>);

impl HtmlSafe for Fields {}

pub async fn page(visitor: Visitor) -> Shown {
    let text = visitor.workspace.settings_text().await?;
    let groups = text.as_deref().map(wco_orchestrator::settings_form).unwrap_or_default();
    let groups = groups.into_iter().map(|it| (it.title, Fields(it.fields))).collect();
    Frame::plain(
        "Company",
        &visitor,
        &Company { text, groups, is_set_up: visitor.workspace.is_set_up().await? },
    )
    .await
}
