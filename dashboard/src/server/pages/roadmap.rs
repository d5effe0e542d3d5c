//! The company's plan, and a person's say on each step.

use askama::Template;
use askama::filters::HtmlSafe;
use axum::extract::Query;
use wco_ledger::{About, Adjustment, words};
use wco_orchestrator::Adjustable;
use wco_report::{LetterKind, Recommendation, RejectedStep, Role, State};

use super::{Frame, Shown, Which, address};
use crate::RenderError;
use crate::parts::Section;
use crate::sections::roadmap::adjustment_words;
use crate::sections::{self, Action};
use crate::server::guard::Visitor;

/// Names that a form offers. Any other can be typed.
const SUGGESTIONS: usize = 50;

#[derive(Template)]
#[template(path = "app/roadmap.html")]
struct Roadmap<'a> {
    adviser: String,
    funding: Option<Section>,
    questions: Option<Section>,
    drafts: Option<Section>,
    plan: Option<Section>,
    has_target: bool,
    is_repriced: bool,
    actions: Vec<Action>,
    rejected: &'a [RejectedStep],
    adjustments: Adjustments,
    role: Role,
}

#[derive(Template)]
#[template(path = "app/controls.html")]
struct Controls<'a> {
    advice: &'a Recommendation,
    may_decide: bool,
    adjust: Option<Adjust>,
    letters: Option<String>,
}

/// The form by which one party or item is left out of a step, or has assumptions of its own.
#[derive(Template)]
#[template(path = "app/adjust.html")]
pub(super) struct Adjust {
    key: String,
    pub label: String,
    what: Adjustable,
    /// The one that it is for, or else those to choose from.
    name: Option<String>,
    names: Vec<String>,
}

impl HtmlSafe for Adjust {}

#[derive(Template)]
#[template(path = "app/adjustments.html")]
pub(super) struct Adjustments {
    pub all: Vec<Adjustment>,
    pub may_change: bool,
}

impl HtmlSafe for Adjustments {}

impl Adjust {
    pub fn new(advice: &Recommendation, name: Option<&str>) -> Option<Adjust> {
        let what = wco_orchestrator::adjustable(&advice.key)?;
        let mut names = Vec::new();
        for item in advice.worklist.items.iter().take(if name.is_some() { 0 } else { 10 * SUGGESTIONS }) {
            let own = item.sku.as_ref().filter(|_| what.about == About::Item).unwrap_or(&item.name);
            if names.len() < SUGGESTIONS && !names.contains(own) {
                names.push(own.clone());
            }
        }
        let label = words::capitalised(&advice.key.replace('_', " "));
        Some(Adjust { key: advice.key.clone(), label, what, name: name.map(str::to_owned), names })
    }
}

pub async fn page(visitor: Visitor, Query(which): Query<Which>) -> Shown {
    let Some(run) = which.open(&visitor).await? else { return Frame::empty("Roadmap", &visitor).await };
    let (report, role, history) = (run.report(), visitor.workspace.member.role, visitor.workspace.history());
    let mut actions: Vec<_> = Action::all(report).collect();
    for action in &mut actions {
        let advice = &report.recommendations[action.place - 1];
        let controls = Controls {
            advice,
            may_decide: role >= Role::Approver,
            adjust: Adjust::new(advice, None).filter(|_| role >= Role::Analyst),
            letters: LetterKind::of_step(&advice.key)
                .map(|kind| address("/letters", &[("run", which.name()), ("kind", kind.key())])),
        };
        action.controls = Some(controls.render().map_err(RenderError::from)?);
    }
    let roadmap = Roadmap {
        adviser: wco_presentation::adviser(report),
        funding: sections::funding::section(report),
        questions: sections::second_look::questions(report),
        drafts: sections::second_look::drafts(report),
        plan: sections::roadmap::section(report).map(Section::untitled),
        has_target: history.target().await?.is_some(),
        is_repriced: report.roadmap.repriced.is_some(),
        actions,
        rejected: &report.roadmap.rejected,
        adjustments: Adjustments { all: history.adjustments().await?, may_change: role >= Role::Analyst },
        role,
    };
    Frame { title: "Roadmap", visitor: &visitor, which: &which, run: Some(&run) }.show(&roadmap).await
}
