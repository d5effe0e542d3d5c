//! `wco prompts`

use serde::Serialize;
use serde_json::json;
use similar::TextDiff;
use wco_orchestrator::History;
use wco_report::{Agent, Experiment, PromptEvent, PromptVersion, Version};

use super::{CompanyArg, Context, Signature, experiment};
use crate::terminal::{Page, Tone, prompts};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List every version of every agent's prompt
    List,
    /// Show a version with its cause, evidence, history and scores
    Show {
        /// receivables, payables, inventory or cash_flow
        agent: Agent,
        /// By default the newest
        version: Option<Version>,
    },
    /// Show how a version differs from another
    Diff {
        /// receivables, payables, inventory or cash_flow
        agent: Agent,
        /// By default the newest
        version: Option<Version>,
        /// By default its parent
        #[arg(long, value_name = "VERSION")]
        from: Option<Version>,
    },
    /// Start the trial of the amendment that is waiting
    Approve {
        /// receivables, payables, inventory or cash_flow
        agent: Agent,
        #[command(flatten)]
        signature: Signature,
    },
    /// Withdraw a version, and any that build on it
    Rollback {
        /// receivables, payables, inventory or cash_flow
        agent: Agent,
        /// By default the newest that is in force or waiting
        version: Option<Version>,
        /// Why
        #[arg(long, default_value = "Rolled back by hand.", hide_default_value = true)]
        reason: String,
        #[command(flatten)]
        signature: Signature,
    },
    /// Replay stored runs under two versions, and compare their scores
    Experiment(experiment::Args),
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    prompt: PromptVersion,
    experiments: Vec<Experiment>,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    match args.command {
        Command::List => {
            let mut versions = Vec::new();
            for agent in Agent::ALL {
                versions.extend(history.prompts(agent).await?);
            }
            context.show(&versions, |versions| prompts::list(versions))
        }
        Command::Show { agent, version } => {
            let prompt = history.prompt(agent, version).await?;
            let shown = Shown { experiments: history.experiments(&prompt).await?, prompt };
            context.show(&shown, |shown| prompts::show(&shown.prompt, &shown.experiments))
        }
        Command::Diff { agent, version, from } => diff(&history, agent, from, version, context).await,
        Command::Approve { agent, signature } => context
            .show(&history.approve_prompt(agent, &signature.name(context)).await?, |events| moved(events)),
        Command::Rollback { agent, version, reason, signature } => {
            let events = history.roll_back_prompt(agent, version, &signature.name(context), &reason).await?;
            context.show(&events, |events| moved(events))
        }
        Command::Experiment(args) => experiment::run(args, &history, context).await,
    }
}

async fn diff(
    history: &History,
    agent: Agent,
    from: Option<Version>,
    to: Option<Version>,
    context: &Context,
) -> anyhow::Result<()> {
    let new = history.prompt(agent, to).await?;
    let old = history.prompt(agent, from.or(new.parent).or(Some(new.version))).await?;
    let [from, to] = [&old, &new].map(|prompt| format!("{} version {}", agent.key(), prompt.version));
    let diff = TextDiff::from_lines(&old.instruction, &new.instruction)
        .unified_diff()
        .context_radius(1)
        .header(&from, &to)
        .to_string();
    context.show(&json!({"agent": agent, "from": old.version, "to": new.version, "diff": diff}), |_| {
        let mut page = Page::default();
        for line in diff.lines() {
            let (mark, text) = line.split_at_checked(1).unwrap_or_default();
            page.item(
                [("+", Tone::Good), ("-", Tone::Bad)]
                    .into_iter()
                    .find(|it| it.0 == mark)
                    .map_or(Tone::Quiet, |it| it.1),
                mark,
                text,
            );
        }
        if diff.is_empty() {
            page.paragraph(&format!(
                "Versions {} and {} of the {} prompt are the same.",
                old.version,
                new.version,
                agent.key()
            ));
        }
        page
    })
}

fn moved(events: &[PromptEvent]) -> Page {
    let mut page = Page::default();
    for event in events {
        let (agent, status) = (event.agent.label().to_lowercase(), event.status.label());
        page.paragraph(&format!(
            "From the next run, version {} of the {agent} prompt is {status}.",
            event.version
        ));
    }
    page
}
