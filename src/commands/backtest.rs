//! `wco backtest`

use std::path::PathBuf;

use super::analyze::BooksArgs;
use super::{Context, output};
use crate::terminal::{self, Page, backtest};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    books: BooksArgs,
    /// Write the charts, backtest.html, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let request = args.books.request();
    args.out.as_deref().map(output::make_folder).transpose()?;
    let replay = async |progress| wco_orchestrator::backtest(&context.environment, &request, progress).await;
    let backtest = terminal::watch(replay).await?;
    context.show(&backtest, |it| {
        let mut page = Page::default();
        page.title(&format!("{}: backtest up to {}", it.company, wco_ledger::words::date(it.as_of)));
        backtest::add(&mut page, it);
        page
    })?;
    if let Some(folder) = &args.out {
        output::write(&folder.join("backtest.html"), &wco_presentation::html_backtest(&backtest)?)?;
    }
    Ok(())
}
