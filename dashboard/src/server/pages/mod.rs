//! The pages. Each only reads: a change is a call from its script to the API.

pub mod agents;
mod amendments;
pub mod company;
pub mod data;
pub mod entry;
pub mod explain;
pub mod forecast;
mod frame;
pub mod history;
pub mod ledgers;
pub mod letters;
pub mod overview;
mod pager;
pub mod party;
pub mod roadmap;
pub mod scenarios;
pub mod schedule;
pub mod settings;
mod trace;
pub mod treasury;
pub mod weekly;

use axum::response::Html;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use wco_orchestrator::OpenRun;

use super::failure::Failure;
use super::guard::Visitor;
pub(super) use crate::parts::address;
use frame::Frame;

type Shown = Result<Html<String>, Failure>;

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Which {
    /// A run's id; by default the latest.
    run: Option<String>,
}

impl Which {
    /// None if the company has no run yet.
    pub async fn open(&self, visitor: &Visitor) -> Result<Option<OpenRun>, Failure> {
        let name = match &self.run {
            Some(name) => Some(name.clone()),
            None => visitor.workspace.history().runs(1).await?.pop().map(|latest| latest.run.to_string()),
        };
        let Some(name) = name else { return Ok(None) };
        Ok(Some(visitor.workspace.history().run(&name).await?))
    }

    /// By default the latest full analysis.
    pub async fn advised(&self, visitor: &Visitor) -> Result<Option<OpenRun>, Failure> {
        match self.open(visitor).await? {
            Some(run) if self.run.is_none() => Ok(Some(run.full_analysis().await?)),
            run => Ok(run),
        }
    }

    fn name(&self) -> &str {
        self.run.as_deref().unwrap_or_default()
    }
}

/// In the company's time zone.
fn time(at: Timestamp, zone: &str) -> String {
    at.in_tz(zone).map_or_else(|_| at.to_string(), |at| at.strftime("%-d %b %Y, %H:%M %Z").to_string())
}
