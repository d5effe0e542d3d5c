//! Runs past and to come, and the alerts that they raised.

use askama::Template;
use axum::extract::Query;
use wco_ledger::words;
use wco_report::{Alert, Channel, Job, JobKind, JobState, RunSummary, Submission};
use wco_service::Upcoming;

use super::pager::{Pager, Position, ROWS};
use super::{Frame, Shown, address, time};
use crate::parts::{Cell, Emphasis, Table};
use crate::server::guard::Visitor;

const RECENT: usize = 10;

#[derive(Template)]
#[template(path = "app/history.html")]
struct History {
    upcoming: [Upcoming; 2],
    runs: Table,
    pager: Pager,
    more: [Table; 2],
}

pub async fn page(visitor: Visitor, Query(position): Query<Position>) -> Shown {
    let workspace = &visitor.workspace;
    let (zone, all) = (
        workspace.preferences().await?.time_zone,
        workspace.history().runs(position.skip() + ROWS + 1).await?,
    );
    let page = History {
        upcoming: workspace.upcoming().await?,
        runs: runs(
            &all.iter().skip(position.skip()).take(ROWS).collect::<Vec<_>>(),
            &workspace.history().submissions().await?,
            &zone,
        ),
        pager: position.pager(all.len(), false, "/runs", &[]),
        more: [jobs(&workspace.jobs(RECENT).await?, &zone), alerts(&workspace.alerts(RECENT).await?, &zone)],
    };
    Frame::plain("Runs", &visitor, &page).await
}

fn runs(runs: &[&RunSummary], submitted: &[Submission], zone: &str) -> Table {
    Table::of("Runs", runs)
        .label("Books at", |it| {
            Cell::Link(words::date(it.as_of), address("/", &[("run", &it.run.to_string())]))
        })
        .label("Made", |it| time(it.created_at, zone))
        .label("Kind", |it| {
            let kind = if it.forecast_only { JobKind::Forecast } else { JobKind::Analysis };
            format!(
                "{}{}{}{}",
                kind.label(),
                if it.incomplete { ", incomplete" } else { "" },
                if it.demo { ", demo" } else { "" },
                if submitted.iter().any(|sent| sent.run == it.run) { ", submitted" } else { "" }
            )
        })
        .label("Advice by", |it| it.adviser.as_deref().unwrap_or("Rules"))
        .figure("CCC", |it| it.ccc.map(words::tenths))
        .figure("Lowest cash", |it| it.lowest_cash.map(|cash| words::money(cash, it.currency)))
        .figure("Weeks at risk", |it| it.risk_weeks_in_words())
        .figure("Cash release, as made", |it| words::money(it.cash_released, it.currency))
        .emphasis(|it| if it.incomplete { Emphasis::Alarm } else { Emphasis::None })
        .table()
}

fn jobs(jobs: &[Job], zone: &str) -> Table {
    Table::of("Latest jobs", jobs)
        .label("Due", |it| Cell::Link(time(it.due_at, zone), address("/agents", &[("job", &it.id.0)])))
        .label("Kind", |it| it.kind.label())
        .label("Asked by", |it| it.asked_by.as_ref().map_or("The schedule", |user| user.as_str()))
        .text("State", |it| Cell::Noted(it.state.label().to_owned(), it.error.clone().unwrap_or_default()))
        .emphasis(|it| if it.state == JobState::Failed { Emphasis::Alarm } else { Emphasis::None })
        .table()
}

fn alerts(alerts: &[Alert], zone: &str) -> Table {
    Table::of("Latest alerts", alerts)
        .label("Raised", |it| time(it.created_at, zone))
        .text("About", |it| it.subject.as_str())
        .label("By", |it| if it.channel == Channel::Email { "Email" } else { "Webhook" })
        .text("Delivery", |it| match (it.sent_at, &it.error) {
            (Some(_), _) => Cell::from("Sent"),
            (None, None) => Cell::from("Waiting"),
            (None, Some(why)) => Cell::Noted(
                format!("Not sent in {}", words::count(it.attempts as usize, "attempt")),
                why.clone(),
            ),
        })
        .table()
}
