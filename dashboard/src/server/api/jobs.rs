//! Work that goes on after the request: jobs, the schedule and alerts, and the server's health.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::stream::{self, Stream, StreamExt};
use wco_orchestrator::Health;
use wco_report::{Alert, Job, JobId, Preferences};
use wco_service::{NewJob, NewPreferences, ServiceHealth, Upcoming, Workspace};

use crate::server::App;
use crate::server::failure::{Failure, Reply};
use crate::server::guard::Visitor;
use crate::server::paging::{Page, Paging};

const ASKED_EVERY: Duration = Duration::from_millis(150);

pub async fn health(State(app): State<App>) -> (StatusCode, Json<ServiceHealth>) {
    let health = app.service.health().await;
    (if health.status == Health::Ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }, Json(health))
}

pub async fn start(visitor: Visitor, Json(wanted): Json<NewJob>) -> Reply<Job> {
    Ok(Json(visitor.workspace.start_job(wanted).await?))
}

pub async fn list(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<Job>> {
    paging.of(visitor.workspace.jobs(paging.reach()?).await?)
}

pub async fn one(visitor: Visitor, Path(id): Path<JobId>) -> Reply<Job> {
    Ok(Json(visitor.workspace.job(&id).await?))
}

/// It is read from the store, since another server may be the one at work.
pub async fn events(
    State(app): State<App>,
    visitor: Visitor,
    Path(id): Path<JobId>,
) -> Result<Sse<impl Stream<Item = Result<Event, axum::Error>>>, Failure> {
    let first = visitor.workspace.job(&id).await?;
    let later = stream::unfold((visitor.workspace, first.clone()), |(workspace, last)| async move {
        let job = next_state(&workspace, &last).await?;
        Some((job.clone(), (workspace, job)))
    });
    let states = stream::iter([first]).chain(later).take_until(app.stop.cancelled_owned());
    Ok(Sse::new(states.map(|job| Event::default().json_data(job))).keep_alive(KeepAlive::default()))
}

async fn next_state(workspace: &Workspace, last: &Job) -> Option<Job> {
    while !last.state.has_ended() {
        tokio::time::sleep(ASKED_EVERY).await;
        // A store that is away may come back.
        if let Some(job) = workspace.job(&last.id).await.ok().filter(|job| job != last) {
            return Some(job);
        }
    }
    None
}

pub async fn schedule(visitor: Visitor) -> Reply<[Upcoming; 2]> {
    Ok(Json(visitor.workspace.upcoming().await?))
}

pub async fn alerts(visitor: Visitor, Query(paging): Query<Paging>) -> Reply<Page<Alert>> {
    paging.of(visitor.workspace.alerts(paging.reach()?).await?)
}

pub async fn preferences(visitor: Visitor) -> Reply<Preferences> {
    Ok(Json(visitor.workspace.preferences().await?))
}

pub async fn change_preferences(visitor: Visitor, Json(changes): Json<NewPreferences>) -> Reply<Preferences> {
    Ok(Json(visitor.workspace.change_preferences(changes).await?))
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct ToTest {
    channel: wco_report::Channel,
}

pub async fn test_alert(visitor: Visitor, Json(body): Json<ToTest>) -> super::Done {
    visitor.workspace.test_alert(body.channel).await?;
    Ok(axum::response::NoContent)
}
