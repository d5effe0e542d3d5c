//! The steps to the target, and a person's say on each.

use askama::Template;
use axum::extract::Query;
use wco_ledger::words;
use wco_report::{Recommendation, Role, State};

use super::{Frame, Shown, Which};
use crate::parts::Section;
use crate::sections::{self, Action, Controls};
use crate::server::guard::Visitor;

#[derive(Template)]
#[template(path = "app/roadmap.html")]
struct Roadmap {
    adviser: String,
    plan: Option<Section>,
    has_rejected_step: bool,
    actions: Vec<Action>,
    may_run: bool,
}

pub async fn page(visitor: Visitor, Query(which): Query<Which>) -> Shown {
    let Some(run) = which.advised(&visitor).await? else { return Frame::empty("Roadmap", &visitor).await };
    let (report, role) = (run.report(), visitor.workspace.member.role);
    let (advice, assignments) = (run.recommendations().await?, visitor.workspace.assignments().await?);
    let action = |advice: &Recommendation| {
        let mut action = Action::new(report, advice);
        action.controls = Some(Controls {
            id: advice.id.to_string(),
            state: advice.state,
            may_decide: role >= Role::Approver,
            decision: decision(advice),
            assignment: assignments.iter().find(|it| it.key == advice.key).cloned(),
            has_worklist: advice.worklist.count > 0,
        });
        action
    };
    let roadmap = Roadmap {
        adviser: crate::page::adviser(report),
        plan: sections::roadmap::section(report).map(Section::untitled),
        has_rejected_step: advice
            .iter()
            .any(|it| it.state == State::Rejected && report.steps().any(|(_, step)| step.id == it.id)),
        actions: advice.iter().map(action).collect(),
        may_run: role >= Role::Analyst,
    };
    Frame { title: "Roadmap", visitor: &visitor, which: &which, run: Some(&run) }.show(&roadmap).await
}

fn decision(advice: &Recommendation) -> Option<String> {
    let last = advice.moves.last().filter(|it| it.by_person)?;
    let (verb, day) =
        (if last.to == State::Rejected { "Rejected" } else { "Accepted" }, last.at.strftime("%-d %b %Y"));
    let said = [format!("{verb} by {} on {day}", last.by), last.why.clone()];
    Some(
        said.into_iter()
            .filter(|it| !it.is_empty() && it.trim_end_matches('.') != verb)
            .collect::<Vec<_>>()
            .join(": "),
    )
}

impl Roadmap {
    fn count(&self) -> String {
        words::count(self.actions.len(), "recommendation")
    }
}
