//! `wco audit`

use wco_ledger::words;
use wco_orchestrator::ModelChoice;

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
    /// List the log, the newest first
    Log {
        #[arg(long, default_value_t = 30)]
        limit: usize,
    },
    /// Check that no entry has been changed or removed, in every company's log. It exits 1 if one has
    Verify {
        /// A head that an earlier check printed, which must still be in the log
        #[arg(long, value_name = "HASH")]
        head: Option<String>,
    },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    match args.command {
        Command::Log { limit } => {
            let mut entries = args.company.treasury(context, ModelChoice::default()).await?.log().await?;
            entries.truncate(limit);
            context.show(&entries, |entries| match entries.is_empty() {
                true => Page::of("The log is empty."),
                false => {
                    let mut page = Page::default();
                    page.plain(wco_presentation::plain_log(entries, limit));
                    page
                }
            })
        }
        Command::Verify { head } => {
            let logs = args.company.history(context).await?.verify_logs(head.as_deref()).await?;
            context.show(&logs, |logs| {
                let mut page =
                    if logs.is_empty() { Page::of("No company has a log yet.") } else { Page::default() };
                for it in logs {
                    page.paragraph(&format!(
                        "{}: the log holds, through {}. Keep its head elsewhere:",
                        it.company,
                        words::count(it.entries, "event")
                    ));
                    page.verbatim(&it.head);
                }
                page
            })
        }
    }
}
