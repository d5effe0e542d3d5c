//! Letters to print or to send, and their templates.

use askama::Template;
use axum::extract::Query;
use wco_presentation::LetterSheet;
use wco_report::{Letter, LetterKind, LetterTemplate, Role};

use super::pager::{Pager, Position, ROWS};
use super::{Frame, Shown, Which, address};
use crate::server::api::letters::Wanted;
use crate::server::guard::Visitor;

#[derive(Template)]
#[template(path = "app/letters.html")]
struct Letters {
    kind: LetterKind,
    tabs: Vec<(LetterKind, String)>,
    printable: String,
    /// Each with the address of its mail draft.
    letters: Vec<(Letter, String)>,
    pager: Pager,
    templates: Vec<LetterTemplate>,
    may_change: bool,
}

pub async fn page(
    visitor: Visitor,
    Query(which): Query<Which>,
    Query(wanted): Query<Wanted>,
    Query(position): Query<Position>,
) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Letters", &visitor).await };
    let (kind, party) = (wanted.kind(), wanted.party.as_deref().unwrap_or_default());
    let all = run.letters(kind, wanted.party.as_deref()).await?;
    let file = |name: &str, party: &str| {
        address(&format!("/api/runs/{}/{name}", run.report().run), &[("kind", kind.key()), ("party", party)])
    };
    let with_draft = |letter: Letter| {
        let draft = file("letter.eml", letter.to.as_deref().unwrap_or(party));
        (letter, draft)
    };
    let page = Letters {
        kind,
        tabs: LetterKind::ALL
            .map(|it| (it, address("/letters", &[("run", which.name()), ("kind", it.key())])))
            .into(),
        printable: file("letters.html", party),
        pager: position.pager(all.len(), true, "/letters", &[("run", which.name()), ("kind", kind.key())]),
        letters: all.into_iter().skip(position.skip()).take(ROWS).map(with_draft).collect(),
        templates: visitor.workspace.history().templates().await?,
        may_change: visitor.workspace.member.role >= Role::Analyst,
    };
    Frame { title: "Letters", visitor: &visitor, which: &which, run: Some(&run) }.show(&page).await
}
