//! Letters to print or to send from one's own mail, and their templates.

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::{NoContent, Response};
use schemars::JsonSchema;
use serde::Deserialize;
use wco_orchestrator::Fault;
use wco_report::{Letter, LetterKind, LetterTemplate};

use super::{Done, download};
use crate::server::failure::{Failure, Reply};
use crate::server::guard::Visitor;
use crate::server::paging::{Page, Paging};

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    /// By default `statement`.
    pub kind: Option<LetterKind>,
    /// One customer or supplier; by default all that need one.
    pub party: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wording {
    text: String,
}

impl Wanted {
    pub fn kind(&self) -> LetterKind {
        self.kind.unwrap_or(LetterKind::Statement)
    }

    async fn letters(&self, visitor: &Visitor, run: &str) -> Result<Vec<Letter>, Failure> {
        Ok(visitor.workspace.history().run(run).await?.letters(self.kind(), self.party.as_deref()).await?)
    }
}

pub async fn list(
    visitor: Visitor,
    Path(run): Path<String>,
    Query(wanted): Query<Wanted>,
    Query(paging): Query<Paging>,
) -> Reply<Page<Letter>> {
    paging.of(wanted.letters(&visitor, &run).await?)
}

pub async fn printable(
    visitor: Visitor,
    Path(run): Path<String>,
    Query(wanted): Query<Wanted>,
) -> Result<Response, Failure> {
    let page = wco_presentation::html_letters(wanted.kind().label(), &wanted.letters(&visitor, &run).await?)?;
    Ok(download(&format!("{}.html", wanted.kind().key()), "text/html", page))
}

pub async fn draft(
    visitor: Visitor,
    Path(run): Path<String>,
    Query(wanted): Query<Wanted>,
) -> Result<Response, Failure> {
    let letters = wanted.letters(&visitor, &run).await?;
    let letter = letters
        .first()
        .ok_or_else(|| Failure::new(Fault::Missing, "There is nothing of this kind to send."))?;
    let mail = wco_orchestrator::draft(letter)
        .map_err(|_| Failure::new(Fault::Internal, "The draft could not be written."))?;
    Ok(download(&format!("{}.eml", letter.template), "message/rfc822", mail))
}

pub async fn templates(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<LetterTemplate>> {
    paging.of(visitor.workspace.history().templates().await?)
}

pub async fn set_template(visitor: Visitor, Path(name): Path<String>, Json(body): Json<Wording>) -> Done {
    visitor
        .workspace
        .history()
        .set_template(&name, Some(&body.text), visitor.workspace.member.user.as_str())
        .await?;
    Ok(NoContent)
}

pub async fn reset_template(visitor: Visitor, Path(name): Path<String>) -> Done {
    visitor.workspace.history().set_template(&name, None, visitor.workspace.member.user.as_str()).await?;
    Ok(NoContent)
}
