//! `wco roadmap`

use wco_orchestrator::History;
use wco_report::Outcome;

use super::{CompanyArg, Context, Signature};
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Record that a recommendation is accepted. This also undoes a rejection
    Accept {
        #[command(flatten)]
        target: Target,
        /// Why
        #[arg(long, default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Reject a recommendation. Later runs leave it out until something changes
    Reject {
        #[command(flatten)]
        target: Target,
        /// Why. Later runs show it, and a model may read it
        #[arg(long)]
        reason: String,
    },
}

#[derive(clap::Args)]
struct Target {
    /// Its number in the report, its key, such as chase_overdue, or its id
    recommendation: String,
    /// The run that it is in
    #[arg(long, default_value = History::LATEST)]
    run: String,
    #[command(flatten)]
    signature: Signature,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (outcome, target, reason) = match args.command {
        Command::Accept { target, reason } => (Outcome::Accepted, target, reason),
        Command::Reject { target, reason } => (Outcome::Rejected, target, reason),
    };
    let history = args.company.history(context).await?;
    let (report, advice) = history.to_decide(&target.recommendation, &target.run).await?;
    let ruling = history.rule(&report, &advice, outcome, &target.signature.name(context), &reason).await?;
    let effect =
        if outcome == Outcome::Rejected { "leave it out until something changes" } else { "will say so" };
    context.show(&ruling, |_| {
        Page::of(&format!(
            "{} for {}: {}. Later runs {effect}.",
            outcome.label(),
            report.company,
            advice.title
        ))
    })
}
