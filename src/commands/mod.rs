//! A file for each command, and what they share.

mod adjust;
pub mod analyze;
pub mod ask;
pub mod audit;
pub mod backtest;
pub mod benchmark;
pub mod comment;
pub mod compare;
pub mod connect;
pub mod db;
pub mod demo;
pub mod doctor;
pub mod evaluate;
pub mod expected;
mod experiment;
pub mod explain;
pub mod generate;
pub mod init;
pub mod inspect;
pub mod invite;
pub mod judge;
pub mod letters;
pub mod liquidity;
pub mod mcp;
mod output;
pub mod overrides;
pub mod prompts;
pub mod roadmap;
pub mod rules;
pub mod runs;
pub mod scenarios;
pub mod schedule;
pub mod scheduled;
pub mod serve;
pub mod sync;
mod target;
pub mod token;
pub mod trace;
pub mod treasury;
pub mod variance;

use serde::Serialize;
use wco_ledger::Provider;
use wco_orchestrator::{Environment, History, ModelChoice, OpenRun, Treasury};
use wco_service::{Limits, Service, Workspace};

use crate::terminal::{self, Page};

pub struct Context {
    pub environment: Environment,
    pub json: bool,
}

impl Context {
    /// Prints `value` for a program, or its page for a person.
    fn show<T: Serialize>(&self, value: &T, page: impl FnOnce(&T) -> Page) -> anyhow::Result<()> {
        if self.json { terminal::print_json(value) } else { terminal::print(&page(value).into_text()) }
    }

    /// Alone and never wrapped, for a script to take.
    fn show_line(&self, name: &str, text: &str) -> anyhow::Result<()> {
        if self.json {
            terminal::print_json(&serde_json::json!({name: text}))
        } else {
            terminal::print(&format!("{text}\n"))
        }
    }

    async fn service(&self) -> anyhow::Result<Service> {
        serve::open(&self.environment, ModelChoice::default(), Limits::default()).await
    }
}

#[derive(clap::Args)]
struct CompanyArg {
    /// Only this company: its `id`, or else its `name`
    #[arg(long, global = true)]
    company: Option<String>,
}

impl CompanyArg {
    async fn history(&self, context: &Context) -> anyhow::Result<History> {
        Ok(History::open(&context.environment, self.company.as_deref()).await?)
    }

    async fn run(&self, context: &Context, name: &str) -> anyhow::Result<OpenRun> {
        Ok(self.history(context).await?.run(name).await?)
    }

    async fn treasury(&self, context: &Context, model: ModelChoice) -> anyhow::Result<Treasury> {
        let name = Signature { by: None }.name(context);
        Ok(Treasury::at_terminal(&context.environment, self.company.as_deref(), name, model).await?)
    }

    async fn workspace(&self, context: &Context, may_create: bool) -> anyhow::Result<Workspace> {
        Ok(context.service().await?.as_operator(self.company.as_deref(), may_create).await?)
    }
}

#[derive(clap::Args)]
struct ModelArgs {
    /// Who advises and judges: none (the rules alone), gemini or openai
    #[arg(long, env = "WCO_LLM", value_name = "PROVIDER", help_heading = "Model")]
    llm: Option<Provider>,
    /// The advising model's id
    #[arg(long, value_name = "ID", help_heading = "Model")]
    model: Option<String>,
    /// The judging model's id
    #[arg(long, value_name = "ID", help_heading = "Model")]
    judge_model: Option<String>,
}

impl ModelArgs {
    fn choice(&self) -> ModelChoice {
        ModelChoice { provider: self.llm, adviser: self.model.clone(), judge: self.judge_model.clone() }
    }
}

#[derive(clap::Args)]
struct Signature {
    /// Who you are; by default your login name
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Signature {
    fn name(&self, context: &Context) -> String {
        self.by
            .clone()
            .filter(|name| !name.trim().is_empty())
            .or(context.environment.user.clone())
            .unwrap_or_else(|| "a user".to_owned())
    }
}
