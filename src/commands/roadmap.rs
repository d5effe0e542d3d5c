//! `wco roadmap`

use serde_json::json;
use wco_ledger::words;
use wco_orchestrator::History;
use wco_report::Outcome;

use super::{CompanyArg, Context, Signature, output};
use crate::terminal::{self, Page};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a run's roadmap, with each recommendation's state and who decided it
    Show {
        /// A run's id, or its start or end
        #[arg(default_value = History::LATEST)]
        run: String,
        /// Also print each action's advice, stress tests and record
        #[arg(long)]
        details: bool,
    },
    /// Print a recommendation's worklist as CSV
    Worklist {
        #[command(flatten)]
        target: Target,
    },
    /// Accept a recommendation. This overrules an objection, and undoes a rejection
    Accept {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        signature: Signature,
        /// Why
        #[arg(long, default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Reject a recommendation. Later runs leave it out until something changes
    Reject {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        signature: Signature,
        /// Why. Later runs show it, and a model may read it
        #[arg(long)]
        reason: String,
    },
    /// Take a rejection back
    Reopen {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        signature: Signature,
    },
    /// Price the current plan again, with all that has been entered since its run
    Reprice,
    #[command(flatten)]
    Adjust(super::adjust::Command),
}

#[derive(clap::Args)]
struct Target {
    /// Its number in the report, its key, such as chase_overdue, or its id
    recommendation: String,
    /// The run that it is in
    #[arg(long, default_value = History::LATEST)]
    run: String,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    let (outcome, target, signature, reason) = match args.command {
        Command::Accept { target, signature, reason } => (Outcome::Accepted, target, signature, reason),
        Command::Reject { target, signature, reason } => (Outcome::Rejected, target, signature, reason),
        Command::Reopen { target, signature } => (Outcome::Reopened, target, signature, String::new()),
        Command::Adjust(command) => return super::adjust::run(command, &history, context).await,
        Command::Reprice => {
            let report = terminal::watch(async |progress| history.reprice(progress).await).await?;
            return show(&history, &report.run.to_string(), false, context).await;
        }
        Command::Show { run, details } => return show(&history, &run, details, context).await,
        Command::Worklist { target } => {
            let (run, advice) = history.recommendation(&target.recommendation, &target.run).await?;
            return if context.json {
                terminal::print_json(&advice.worklist)
            } else {
                terminal::print(&output::worklist(run.report(), &advice)?)
            };
        }
    };
    let (run, advice) = history.to_decide(&target.recommendation, &target.run).await?;
    let ruling = run.decide(advice.clone(), outcome, signature.name(context), reason).await?;
    let effect = match outcome {
        Outcome::Rejected => "Later runs leave it out until something changes.".to_owned(),
        Outcome::Reopened => "It is proposed again.".to_owned(),
        Outcome::Accepted => {
            let overruled =
                advice.objection.as_ref().map(|it| format!("This overrules the objection. {it} "));
            format!(
                "{}Later runs take it as cash allows, until something changes.",
                overruled.unwrap_or_default()
            )
        }
    };
    context.show(&ruling, |_| {
        Page::of(&format!("{} for {}: {}. {effect}", outcome.label(), run.report().company, advice.title))
    })
}

async fn show(history: &History, run: &str, with_details: bool, context: &Context) -> anyhow::Result<()> {
    let run = history.run(run).await?;
    let report = run.report();
    let shown =
        json!({"run": report.run, "roadmap": report.roadmap, "recommendations": report.recommendations});
    context.show(&shown, |_| {
        let mut page = Page::default();
        page.title(&format!("{} at {}", report.company, words::date(report.as_of)));
        page.plain(wco_presentation::plain_roadmap(report, with_details));
        page
    })
}
