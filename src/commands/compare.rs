//! `wco compare`

use std::path::PathBuf;

use super::analyze::BooksArgs;
use super::{Context, output};
use crate::terminal::{self, Page};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    books: BooksArgs,
    /// Scenario files [default: the built-in downside cases]
    scenarios: Vec<PathBuf>,
    /// Write the chart, comparison.html, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    args.out.as_deref().map(output::make_folder).transpose()?;
    let request = args.books.request();
    let compare = async |progress| {
        wco_orchestrator::compare(&context.environment, &request, &args.scenarios, progress).await
    };
    let comparison = terminal::watch(compare).await?;
    context.show(&comparison, |it| {
        let mut page = Page::default();
        page.title(&format!("{} at {}", it.company, wco_ledger::words::date(it.as_of)));
        page.plain(wco_presentation::plain_comparison(it));
        page
    })?;
    if let Some(folder) = &args.out {
        output::write(&folder.join("comparison.html"), &wco_presentation::html_comparison(&comparison)?)?;
    }
    Ok(())
}
