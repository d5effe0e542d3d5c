//! The pages of the weekly loop.

use askama::Template;
use axum::extract::Query;
use serde::Deserialize;
use wco_ledger::{Currency, Date, Overridden, Side, Standing, words};
use wco_report::{Comment, ExpectedDocument, LineVariance, Report, Review, Role, Submission, VarianceLine};

use super::forecast::Sections;
use super::{Frame, Shown, Which, address};
use crate::parts::{Block, Section};
use crate::sections;
use crate::server::guard::Visitor;

const ITEMS_LISTED: usize = 6;
const DOCUMENTS_OFFERED: usize = 300;

#[derive(Deserialize)]
pub struct Extent {
    #[serde(default)]
    all: bool,
}

#[derive(Template)]
#[template(path = "app/variance.html")]
struct Variance<'a> {
    report: &'a Report,
    submission: Option<&'a Submission>,
    cautions: Vec<String>,
    late_comments: Vec<Comment>,
    review: Option<&'a Review>,
    sections: Vec<Section>,
    /// Of the same page with every item, unless this is it.
    whole: Option<String>,
    role: Role,
}

pub async fn variance(visitor: Visitor, Query(which): Query<Which>, Query(extent): Query<Extent>) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Variance", &visitor).await };
    let (pack, most) = (run.pack().await?, if extent.all { LineVariance::LISTED } else { ITEMS_LISTED });
    let page = Variance {
        report: run.report(),
        submission: pack.submission.as_ref(),
        cautions: run.cautions().await?,
        late_comments: run.late_comments().await?,
        review: pack.review.as_ref(),
        sections: pack.review.iter().flat_map(|it| sections::variance::sections(it, most)).collect(),
        whole: (!extent.all).then(|| address("/variance", &[("run", which.name()), ("all", "true")])),
        role: visitor.workspace.member.role,
    };
    Frame { title: "Variance", visitor: &visitor, which: &which, run: Some(&run) }.show(&page).await
}

pub async fn results(visitor: Visitor, Query(which): Query<Which>) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Results", &visitor).await };
    let none = || {
        vec![Section::new(
            "results",
            "",
            [Block::Missing("There are no earlier books to compare with. Come back after next week's run.")],
        )]
    };
    let results = run.pack().await?.review.as_ref().map_or_else(none, sections::results::sections);
    let page = Sections(results.into_iter().chain(sections::cycle::trend(run.report())).collect());
    Frame { title: "Results", visitor: &visitor, which: &which, run: Some(&run) }.show(&page).await
}

pub async fn liquidity(visitor: Visitor, Query(which): Query<Which>) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Liquidity", &visitor).await };
    let none = || {
        Section::new(
            "facility",
            "",
            [Block::Missing("The settings give no facility and no covenant. Add them under Company.")],
        )
    };
    let page = Sections(
        [sections::facility::section(run.report()).unwrap_or_else(none)]
            .into_iter()
            .chain(sections::group::section(run.report()))
            .collect(),
    );
    Frame { title: "Liquidity", visitor: &visitor, which: &which, run: Some(&run) }.show(&page).await
}

#[derive(Template)]
#[template(path = "app/overrides.html")]
struct Overrides {
    all: Vec<Overridden>,
    currency: Currency,
    first_day: Date,
    /// The largest of each ledger.
    documents: Vec<ExpectedDocument>,
    /// The latest run did not have these very ones.
    is_pending: bool,
    may_change: bool,
}

pub async fn overrides(visitor: Visitor) -> Shown {
    let Some(run) = Which::default().open(&visitor).await? else {
        return Frame::empty("Overrides", &visitor).await;
    };
    let (all, currency) =
        visitor.workspace.with_history(async |history, _| history.overrides().await).await?;
    let (is_pending, first_day) = (all != run.report().overrides, run.report().as_of + 1);
    let mut documents = Vec::new();
    for side in Side::BOTH {
        let ledger = run.documents(side).await?;
        let open = ledger.iter().filter(|it| it.open.is_positive() && !it.number.is_empty());
        documents.extend(open.take(DOCUMENTS_OFFERED).cloned());
    }
    let page = Overrides {
        all,
        documents,
        currency,
        first_day,
        is_pending,
        may_change: visitor.workspace.member.role >= Role::Analyst,
    };
    Frame::plain("Overrides", &visitor, &page).await
}
