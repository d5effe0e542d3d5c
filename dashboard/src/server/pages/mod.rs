//! The pages. Each only reads: a change is a call from its script to the API.

pub mod agents;
mod amendments;
pub mod data;
pub mod entry;
pub mod explain;
mod frame;
pub mod history;
pub mod ledgers;
pub mod overview;
mod pager;
pub mod roadmap;
pub mod scenarios;
pub mod schedule;
mod series;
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
use frame::Frame;

type Shown = Result<Html<String>, Failure>;

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Which {
    /// A run's id; by default the latest.
    run: Option<String>,
}

impl Which {
    /// None if the company has no run yet.
    async fn open(&self, visitor: &Visitor) -> Result<Option<OpenRun>, Failure> {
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

/// Leaves out parameters that are empty.
pub fn address(path: &str, parameters: &[(&str, &str)]) -> String {
    let filled = parameters.iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

/// In the company's time zone.
fn time(at: Timestamp, zone: &str) -> String {
    at.in_tz(zone).map_or_else(|_| at.to_string(), |at| at.strftime("%-d %b %Y, %H:%M %Z").to_string())
}
