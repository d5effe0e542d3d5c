//! What surrounds every page: the menu, whose figures these are, and any warning about them.

use std::any::Any;

use askama::Template;
use axum::response::Html;
use wco_ledger::{FindingCode, Level, words};
use wco_orchestrator::OpenRun;
use wco_report::{Job, JobKind, Member, Report, Role};

use super::{Shown, Which, address};
use crate::RenderError;
use crate::parts::Traced;
use crate::server::guard::Visitor;

const RECENT: usize = 10;

/// Each page's path, title, least role and whether it shows a run.
const MENU: [(&str, &str, Role, bool); 17] = [
    ("/", "Overview", Role::Viewer, true),
    ("/roadmap", "Roadmap", Role::Viewer, true),
    ("/forecast", "Forecast", Role::Viewer, true),
    ("/variance", "Variance", Role::Viewer, true),
    ("/liquidity", "Liquidity", Role::Viewer, true),
    ("/treasury", "Treasury", Role::Viewer, false),
    ("/schedule", "Schedule", Role::Viewer, false),
    ("/overrides", "Overrides", Role::Viewer, false),
    ("/results", "Results", Role::Viewer, true),
    ("/receivables", "Receivables", Role::Viewer, true),
    ("/payables", "Payables", Role::Viewer, true),
    ("/inventory", "Inventory", Role::Viewer, true),
    ("/scenarios", "Scenarios", Role::Viewer, true),
    ("/agents", "Agents", Role::Viewer, true),
    ("/data", "Data", Role::Viewer, false),
    ("/runs", "Runs", Role::Viewer, false),
    ("/settings", "Settings", Role::Admin, false),
];

pub struct Frame<'a> {
    pub title: &'static str,
    pub visitor: &'a Visitor,
    pub which: &'a Which,
    pub run: Option<&'a OpenRun>,
}

#[derive(Template)]
#[template(path = "app/frame.html")]
struct Framed<'a> {
    title: &'static str,
    member: &'a Member,
    csrf_token: String,
    menu: Vec<(String, &'static str)>,
    report: Option<&'a Report>,
    flags: Vec<Flag>,
    /// A template's output.
    body: String,
}

struct Flag {
    is_alarm: bool,
    lead: &'static str,
    text: String,
    /// Its address and its words.
    link: Option<(String, &'static str)>,
}

#[derive(Template)]
#[template(path = "app/empty.html")]
struct Empty {
    may_run: bool,
}

impl Frame<'_> {
    /// For a page that shows no run.
    pub async fn plain(title: &'static str, visitor: &Visitor, body: &(impl Template + Sync)) -> Shown {
        Frame { title, visitor, which: &Which::default(), run: None }.show(body).await
    }

    /// For a company with no run yet.
    pub async fn empty(title: &'static str, visitor: &Visitor) -> Shown {
        Frame::plain(title, visitor, &Empty { may_run: visitor.workspace.member.role >= Role::Analyst }).await
    }

    pub async fn show(self, body: &(impl Template + Sync)) -> Shown {
        let (member, flags) = (&self.visitor.workspace.member, self.flags().await?);
        let body = match self.run {
            Some(run) => body.render_with_values(&(Traced::RUN, run as &dyn Any)),
            None => body.render(),
        };
        let link = |(path, title, _, shows_run)| {
            (address(path, &[("run", if shows_run { self.which.name() } else { "" })]), title)
        };
        let page = Framed {
            title: self.title,
            member,
            csrf_token: self.visitor.session.as_ref().map(|it| it.csrf_token()).unwrap_or_default(),
            menu: MENU.into_iter().filter(|(_, _, least, _)| member.role >= *least).map(link).collect(),
            report: self.run.map(OpenRun::report),
            flags,
            body: body.map_err(RenderError::from)?,
        };
        Ok(Html(page.render().map_err(RenderError::from)?))
    }

    async fn flags(&self) -> Result<Vec<Flag>, wco_orchestrator::Error> {
        let (workspace, mut flags) = (&self.visitor.workspace, Vec::new());
        let mut flag = |is_alarm, lead, text: &str, link: Option<(&str, _)>| {
            flags.push(Flag {
                is_alarm,
                lead,
                text: text.to_owned(),
                link: link.map(|(to, words)| (to.to_owned(), words)),
            });
        };
        let runs = workspace.history().runs(RECENT).await?;
        let latest = runs.first();
        if self.run.map_or(latest.is_some_and(|it| it.demo), |run| run.report().demo) {
            flag(false, "Demo.", "The company and all its figures are fictional.", None);
        }
        let Some((run, latest)) = self.run.zip(latest) else { return Ok(flags) };
        let (report, stale_days) = (run.report(), run.stale_days().await?);
        if latest.run != report.run && self.which.run.is_some() {
            flag(false, "An earlier run.", "There is a newer one.", Some(("/", "See the latest")));
        } else if let Some(days) = stale_days {
            flag(
                true,
                "Stale books.",
                &format!("They are {days} days old, and the forecast starts from then."),
                Some(("/data", "Supply newer files")),
            );
        }
        if let Some(stale) = report
            .findings
            .iter()
            .find(|it| it.code == FindingCode::StaleBooks)
            .filter(|_| stale_days.is_none())
        {
            flag(true, "A stale file.", &stale.message, Some(("/data", "See the files")));
        }
        // A forecast that worked does not make up for a full analysis that failed.
        let is_made_good = |job: &Job| {
            runs.iter()
                .any(|it| it.created_at > job.due_at && (job.kind == JobKind::Forecast || !it.forecast_only))
        };
        if let Some(job) =
            workspace.jobs(RECENT).await?.iter().find(|job| job.error.is_some() && !is_made_good(job))
        {
            let lead = match job.kind {
                JobKind::Forecast => "The last forecast failed.",
                JobKind::Analysis => "The last analysis failed.",
            };
            flag(
                true,
                lead,
                "Its figures are missing here.",
                Some((&address("/agents", &[("job", &job.id.0)]), "See why")),
            );
        }
        flags.extend(about_figures(report));
        Ok(flags)
    }
}

fn about_figures(report: &Report) -> Vec<Flag> {
    let mut flags = Vec::new();
    let mut flag = |lead, text: &str, (to, words): (&str, _)| {
        flags.push(Flag { is_alarm: true, lead, text: text.to_owned(), link: Some((to.to_owned(), words)) });
    };
    let forecast = address("/forecast", &[("run", &report.run.to_string())]);
    match report.caveat() {
        Some(caveat) if report.is_checked() => {
            flag(
                "Not reconciled.",
                &caveat,
                (&format!("{forecast}#reconciliation"), "See the reconciliation"),
            );
        }
        Some(caveat) => flag("No all-clear.", &caveat, ("/schedule", "See the schedule")),
        None => {}
    }
    let findings = format!("{forecast}#findings");
    if report.incomplete {
        flag(
            "Incomplete.",
            "Rows that could not be read were left out, so any figure may be wrong.",
            (&findings, "See which"),
        );
    } else if let Some(error) = report.findings.iter().find(|finding| finding.level == Level::Error) {
        flag("Check this first.", &error.message, (&findings, "All findings"));
    }
    flags
}

impl Framed<'_> {
    fn date(report: &Report) -> String {
        words::date(report.as_of)
    }
}
