//! `wco comment`

use wco_ledger::{Date, words};
use wco_orchestrator::NewComment;
use wco_report::VarianceLine;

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
    /// Explain one line of the variance
    Add {
        /// Such as open_receivables, scheduled or unclassified
        line: VarianceLine,
        text: String,
        /// Show it in the lender's workbook too
        #[arg(long)]
        share: bool,
        /// The variance's last day [default: that of the latest books]
        #[arg(long, value_name = "YYYY-MM-DD")]
        as_of: Option<Date>,
        #[command(flatten)]
        signature: Signature,
    },
    /// Remove one, by its id
    Remove {
        id: String,
        #[command(flatten)]
        signature: Signature,
    },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    match args.command {
        Command::Add { line, text, share, as_of, signature } => {
            let added = history
                .add_comment(&NewComment { as_of, line, text, shared: share }, &signature.name(context))
                .await?;
            context.show(&added, |it| {
                let reader = if it.shared { "The lender sees it" } else { "It is internal" };
                Page::of(&format!(
                    "Added to the variance to {}. {reader}. Its id is {}.",
                    words::date(it.as_of),
                    it.id.short()
                ))
            })
        }
        Command::Remove { id, signature } => context
            .show(&history.remove_comment(&id, &signature.name(context)).await?, |_| Page::of("Removed.")),
    }
}
