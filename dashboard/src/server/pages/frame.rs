//! What surrounds every page: the menu, whose figures these are, and any warning about them.

use std::any::Any;

use askama::Template;
use axum::response::Html;
use wco_ledger::{FindingCode, words};
use wco_orchestrator::OpenRun;
use wco_report::{Job, JobKind, Member, Report, Role};

use super::{Shown, Which, address};
use crate::RenderError;
use crate::parts::Traced;
use crate::server::guard::Visitor;

const RECENT: usize = 10;

/// Each page's job, path, title, least role and whether it shows a run.
const MENU: [(&str, &str, &str, Role, bool); 19] = [
    ("", "/", "Overview", Role::Viewer, true),
    ("Cash", "/forecast", "Forecast", Role::Viewer, true),
    ("Cash", "/liquidity", "Liquidity", Role::Viewer, true),
    ("Cash", "/scenarios", "Scenarios", Role::Viewer, true),
    ("Cash", "/treasury", "Treasury", Role::Viewer, false),
    ("The plan", "/roadmap", "Roadmap", Role::Viewer, true),
    ("The plan", "/letters", "Letters", Role::Viewer, true),
    ("The plan", "/results", "Results", Role::Viewer, true),
    ("Each week", "/data", "Data", Role::Viewer, false),
    ("Each week", "/schedule", "Schedule", Role::Viewer, false),
    ("Each week", "/overrides", "Overrides", Role::Viewer, false),
    ("Each week", "/variance", "Variance", Role::Viewer, true),
    ("Ledgers", "/receivables", "Receivables", Role::Viewer, true),
    ("Ledgers", "/payables", "Payables", Role::Viewer, true),
    ("Ledgers", "/inventory", "Inventory", Role::Viewer, true),
    ("Set-up", "/company", "Company", Role::Analyst, false),
    ("Set-up", "/agents", "Agents", Role::Viewer, true),
    ("Set-up", "/runs", "Runs", Role::Viewer, false),
    ("Set-up", "/settings", "Settings", Role::Admin, false),
];

pub struct Frame<'a> {
    pub title: &'a str,
    pub visitor: &'a Visitor,
    pub which: &'a Which,
    pub run: Option<&'a OpenRun>,
}

#[derive(Template)]
#[template(path = "app/frame.html")]
struct Framed<'a> {
    title: &'a str,
    member: &'a Member,
    csrf_token: String,
    /// Each page's address and title, after its job's name if it is that job's first.
    menu: Vec<(&'static str, String, &'static str)>,
    /// What has changed since the latest run, and whether the member may run it again.
    changed: Option<(&'static str, bool)>,
    /// The first day's step that this page is, until the first full analysis.
    set_up: Option<usize>,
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
            Some(run) => body.render_with_values(&(Traced::RUN, &run.shared_report() as &dyn Any)),
            None => body.render(),
        };
        let mut last_job = "";
        let link = |(job, path, title, _, shows_run)| {
            let heading = if std::mem::replace(&mut last_job, job) == job { "" } else { job };
            (heading, address(path, &[("run", if shows_run { self.which.name() } else { "" })]), title)
        };
        let workspace = &self.visitor.workspace;
        let changed = match self.run.filter(|_| self.which.run.is_none() && self.title != "Agents") {
            Some(run) => workspace.changed_since(run.report()).await?,
            None => None,
        };
        let step = ["Data", "Company", "Schedule"].into_iter().position(|it| it == self.title);
        let set_up = if step.is_some() && member.role >= Role::Analyst && !workspace.is_set_up().await? {
            step
        } else {
            None
        };
        let page = Framed {
            title: self.title,
            member,
            csrf_token: self.visitor.session.as_ref().map(|it| it.csrf_token()).unwrap_or_default(),
            menu: MENU.into_iter().filter(|(_, _, _, least, _)| member.role >= *least).map(link).collect(),
            report: self.run.map(OpenRun::report),
            changed: changed.map(|it| (it, member.role >= Role::Analyst)),
            set_up,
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
        if run.is_decided_since_submission().await? {
            let text =
                "This run’s workbooks stay as they were sent. Later decisions reach those of the next run.";
            flag(false, "Submitted.", text, None);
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
        let shown = wco_presentation::alarms(report)
            .into_iter()
            .filter(|it| it.is_about_figures && self.title != "Overview");
        flags.extend(shown.map(|it| Flag {
            is_alarm: true,
            lead: it.lead,
            text: it.text,
            link: Some((address(it.page, &[("run", self.which.name())]), "See more")),
        }));
        Ok(flags)
    }
}

impl Framed<'_> {
    fn date(report: &Report) -> String {
        words::date(report.as_of)
    }
}
