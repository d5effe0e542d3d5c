//! `wco analyze`

use std::path::PathBuf;

use serde_json::json;
use wco_ledger::Date;
use wco_orchestrator::{BooksSource, RunRequest};

use super::output::Output;
use super::{Context, ModelArgs};
use crate::terminal::{self, requests};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    books: BooksArgs,
    #[command(flatten)]
    job: Job,
}

#[derive(clap::Args)]
pub struct BooksArgs {
    /// A folder with company.toml and the tables, or one JSON document
    pub books: PathBuf,
    /// Read the books as they stood at the close of this day
    #[arg(long, value_name = "YYYY-MM-DD")]
    pub as_of: Option<Date>,
    /// Leave out rows that cannot be read, and mark the report incomplete
    #[arg(long)]
    pub skip_bad_rows: bool,
}

/// What `analyze` and `demo` have in common.
#[derive(clap::Args)]
pub struct Job {
    #[command(flatten)]
    output: Output,
    /// Also replay past weeks, and show in the report how the forecast would have done
    #[arg(long)]
    backtest: bool,
    #[command(flatten)]
    model: ModelArgs,
    /// Print the requests that would go to the model, and send nothing
    #[arg(long, conflicts_with_all = ["out", "details", "backtest"], help_heading = "Model")]
    show_prompts: bool,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let BooksArgs { books, as_of, skip_bad_rows } = args.books;
    args.job.run(BooksSource::Path(books), as_of, skip_bad_rows, context).await
}

impl Job {
    pub async fn run(
        &self,
        books: BooksSource,
        as_of: Option<Date>,
        skip_bad_rows: bool,
        context: &Context,
    ) -> anyhow::Result<()> {
        let request =
            RunRequest { books, as_of, skip_bad_rows, backtest: self.backtest, model: self.model.choice() };
        if self.show_prompts {
            let outgoing = wco_orchestrator::rehearse(&context.environment, &request).await?;
            let records: Vec<_> = outgoing
                .iter()
                .map(|it| json!({"label": it.label, "url": it.url, "body": it.body}))
                .collect();
            context.show(&records, |_| requests::page(&outgoing))?;
            terminal::say(requests::NOTE);
            return Ok(());
        }
        self.output.prepare()?;
        let analyze =
            async |progress| wco_orchestrator::analyze(&context.environment, &request, progress).await;
        self.output.give(&terminal::watch(analyze).await?, context)
    }
}
