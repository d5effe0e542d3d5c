//! `wco prompts experiment`

use serde_json::json;
use wco_orchestrator::History;
use wco_report::{Agent, Version};

use super::{Context, ModelArgs};
use crate::terminal::{self, Page, prompts};

#[derive(clap::Args)]
pub struct Args {
    /// receivables, payables, inventory or cash_flow
    agent: Agent,
    /// The version under test; by default the newest
    #[arg(long, value_name = "VERSION")]
    candidate: Option<Version>,
    /// The version to compare it with; by default its parent
    #[arg(long, value_name = "VERSION")]
    baseline: Option<Version>,
    /// The most stored runs to replay, up to 100
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..=100))]
    cases: u8,
    /// Score both by code on the seeded companies, in place of judging stored runs
    #[arg(long, conflicts_with = "dry_run")]
    benchmark: bool,
    /// Say how many calls it would make, and stop
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    model: ModelArgs,
}

pub async fn run(args: Args, history: &History, context: &Context) -> anyhow::Result<()> {
    let plan = history.plan_experiment(args.agent, args.baseline, args.candidate, args.cases.into()).await?;
    if args.dry_run {
        return context
            .show(&json!({"cases": plan.cases(), "calls": plan.calls()}), |_| Page::of(&plan.words()));
    }
    let choice = args.model.choice();
    if args.benchmark {
        let scored =
            terminal::watch(async |progress| history.benchmark(plan, &choice, progress).await).await?;
        return context.show(&scored, super::benchmark::page);
    }
    let experiment =
        terminal::watch(async |progress| history.experiment(plan, &choice, progress).await).await?;
    context.show(&experiment, prompts::experiment)
}
