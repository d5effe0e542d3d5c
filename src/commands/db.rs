//! `wco db`

use std::path::PathBuf;

use serde_json::json;
use wco_ledger::words;

use super::Context;
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Copy the whole SQLite store at WCO_DB into an empty PostgreSQL database
    Copy {
        /// postgres://USER:PASSWORD@HOST/DATABASE
        #[arg(env = "WCO_DB_TO", hide_env_values = true)]
        to: String,
    },
    /// Write a consistent copy of the SQLite store to a new file, even while it is in use
    Backup { to: PathBuf },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    context.environment.require_store()?;
    match args.command {
        Command::Copy { to } => {
            let rows = context.service().await?.copy_to(&to).await?;
            context.show(&json!({"rows": rows}), |_| {
                Page::of(&format!("Copied {}. Set WCO_DB to that URL to use it.", words::count(rows, "row")))
            })
        }
        Command::Backup { to } => {
            context.environment.back_up(&to).await?;
            context.show(&json!({"file": to}), |_| {
                Page::of(&format!("Wrote {}. To restore it, set WCO_DB to it.", to.display()))
            })
        }
    }
}
