//! `wco treasury`

mod policy;
mod transfers;

use std::path::PathBuf;

use serde_json::json;
use wco_ledger::{Date, words};
use wco_orchestrator::{BooksSource, DEFAULT_DAYS, ModelChoice, PlanRequest, RunRequest, read_text};

use super::{CompanyArg, Context};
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
    /// Show each account's position, what is short, and the cheapest transfers that cover it. It changes nothing
    Plan(PlanArgs),
    /// Write, adopt and show the policy, and add its wording
    #[command(subcommand)]
    Policy(policy::Command),
    #[command(flatten)]
    Transfers(transfers::Command),
    /// Set the kill switch: nothing is proposed, approved or issued. It needs no server
    Stop {
        #[arg(long, default_value = "Set at the terminal.")]
        reason: String,
    },
    /// Clear the kill switch
    Resume {
        #[arg(long)]
        reason: String,
    },
}

#[derive(clap::Args)]
struct PlanArgs {
    /// Books, which are not stored. Without them, the latest run's
    books: Option<PathBuf>,
    /// From 7 to 45
    #[arg(long, default_value_t = DEFAULT_DAYS)]
    days: usize,
    /// Plan under this policy, without putting it in force
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Read the books as they stood at the close of this day
    #[arg(long, value_name = "YYYY-MM-DD", requires = "books")]
    as_of: Option<Date>,
    /// List each account's days
    #[arg(long)]
    details: bool,
}

pub async fn run(Args { command, company }: Args, context: &Context) -> anyhow::Result<()> {
    let treasury = company.treasury(context, ModelChoice::default());
    match command {
        Command::Plan(args) => plan(args, &company, context).await,
        Command::Policy(command) => policy::run(command, &company, context).await,
        Command::Transfers(command) => transfers::run(command, &treasury.await?, context).await,
        Command::Stop { reason } => {
            let stop = async { anyhow::Ok(treasury.await?.set_switch(&reason).await?) };
            stop.await.map_err(|error| {
                anyhow::anyhow!(
                    "The switch is NOT set. {error} A file at WCO_STOP_FILE stops the desk without the store."
                )
            })?;
            context.show(&json!({"stopped": true}), |_| {
                Page::of("Stopped. Files that are already with the bank must be stopped there.")
            })
        }
        Command::Resume { reason } => {
            treasury.await?.clear_switch(&reason).await?;
            context.show(&json!({"stopped": false}), |_| Page::of("The kill switch is cleared."))
        }
    }
}

async fn plan(args: PlanArgs, company: &CompanyArg, context: &Context) -> anyhow::Result<()> {
    let request = PlanRequest { days: args.days, policy: args.policy.as_deref().map(read_text).transpose()? };
    let plan = match args.books {
        Some(books) => {
            let books = RunRequest { as_of: args.as_of, ..RunRequest::of(BooksSource::Path(books)) };
            wco_orchestrator::plan_books(&context.environment, &books, &request).await?
        }
        None => company.treasury(context, ModelChoice::default()).await?.plan(&request).await?,
    };
    context.show(&plan, |plan| {
        let (mut page, trial) = (Page::default(), if request.policy.is_some() { ", which is not in force" } else { "" });
        let policy = plan.policy_version.map_or("with no policy".to_owned(), |it| format!("under version {it} of the policy{trial}"));
        page.title(&format!("{} at {}, {policy}", plan.company, words::date(plan.as_of)));
        page.plain(wco_presentation::plain_plan(plan, args.details));
        page.gap();
        match (plan.proposals.is_empty() || request.policy.is_some(), plan.policy_version) {
            (true, _) => {}
            (false, None) => page.aside("No transfer passes without a policy. `wco treasury policy example` prints one to start from."),
            (false, Some(_)) => page.aside("`wco treasury propose` puts the first day's steps up for approval, and `wco treasury propose STEP` any other."),
        }
        page
    })
}
