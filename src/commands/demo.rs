//! `wco demo`

use std::path::PathBuf;

use wco_orchestrator::{BooksSource, RunRequest};

use super::Context;
use super::analyze::Job;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Also write its books into this folder, as an example to follow
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Open the dashboard on it, with six weeks of history, in a store that is thrown away
    #[arg(long, conflicts_with_all = ["export", "out", "details", "scenario", "backtest", "target", "show_prompts"])]
    serve: bool,
    /// The dashboard's port; by default any that is free
    #[arg(long, requires = "serve")]
    port: Option<u16>,
    #[command(flatten)]
    job: Job,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    if args.serve {
        return super::serve::demo(args.port.unwrap_or(0), args.job.model.choice(), context).await;
    }
    if let Some(folder) = &args.export {
        wco_orchestrator::export_demo(folder)?;
    }
    args.job.run(RunRequest::of(BooksSource::Demo), context).await?;
    if let Some(folder) = &args.export {
        terminal::say(&format!(
            "Wrote the books to {0}. Edit them, then run `wco analyze {0}`.",
            folder.display()
        ));
    }
    Ok(())
}
