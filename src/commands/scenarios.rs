//! `wco scenarios`

use std::path::PathBuf;

use wco_orchestrator::History;

use super::{CompanyArg, Context, Signature};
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
    /// Show the saved scenarios beside the base, as the latest run priced them
    List {
        /// Print each week's closing cash as CSV
        #[arg(long)]
        csv: bool,
    },
    /// Save a scenario file. Each run then prices it
    Save {
        file: PathBuf,
        #[command(flatten)]
        signature: Signature,
    },
    /// Remove one, by its name
    Remove {
        name: String,
        #[command(flatten)]
        signature: Signature,
    },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    match &args.command {
        Command::List { .. } => {}
        Command::Save { file, signature } => {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            history
                .save_scenario_text(&name, wco_orchestrator::read_text(file)?, &signature.name(context))
                .await?;
        }
        Command::Remove { name, signature } => {
            _ = history.remove_scenario(name, &signature.name(context)).await?
        }
    }
    if !matches!(args.command, Command::List { .. }) {
        terminal::watch(async |progress| history.reprice(progress).await).await?;
    }
    let run = history.own_run(History::LATEST).await?;
    if matches!(args.command, Command::List { csv: true }) {
        return terminal::print(&wco_presentation::scenarios_csv(run.report())?);
    }
    context.show(&run.report().comparison(), |_| {
        let mut page = Page::default();
        match wco_presentation::sections::scenarios::saved(run.report()) {
            Some(section) => page.plain(section.plain()),
            None => page.paragraph("No scenario is saved."),
        }
        page
    })
}
