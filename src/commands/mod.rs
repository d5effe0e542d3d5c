//! A file for each command, and what they share.

pub mod analyze;
pub mod demo;
pub mod explain;
pub mod init;
mod output;
pub mod runs;

use serde::Serialize;
use wco_orchestrator::{Environment, History};

use crate::terminal::{self, Page};

pub struct Context {
    pub environment: Environment,
    pub json: bool,
}

impl Context {
    /// Prints `value` for a program, or its page for a person.
    fn show<T: Serialize>(&self, value: &T, page: impl FnOnce(&T) -> Page) -> anyhow::Result<()> {
        let text =
            if self.json { serde_json::to_string_pretty(value)? + "\n" } else { page(value).into_text() };
        terminal::print(&text)
    }
}

#[derive(clap::Args)]
struct CompanyArg {
    /// Only this company's runs: its `id`, or else its `name`
    #[arg(long, global = true)]
    company: Option<String>,
}

impl CompanyArg {
    async fn history(&self, context: &Context) -> anyhow::Result<History> {
        Ok(History::open(&context.environment, self.company.as_deref()).await?)
    }
}
