//! `wco sync` and `wco rates`

use std::path::PathBuf;

use wco_ledger::{Date, words};
use wco_orchestrator::{Fetched, Synced};

use super::Context;
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    /// A folder that `wco connect` has connected
    books: PathBuf,
}

#[derive(clap::Args)]
pub struct RatesArgs {
    /// The folder of books
    books: PathBuf,
    /// For this day. By default `as_of` in company.toml, or else today
    #[arg(long, value_name = "YYYY-MM-DD")]
    as_of: Option<Date>,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    context.show(&wco_orchestrator::sync(&context.environment, &args.books, None).await?, page)
}

pub async fn rates(args: RatesArgs, context: &Context) -> anyhow::Result<()> {
    context.show(&wco_orchestrator::fetch_rates(&context.environment, &args.books, args.as_of).await?, page)
}

fn page(synced: &Synced) -> Page {
    let (mut page, row) = (Page::default(), |it: &Fetched| {
        vec![
            it.table.name().to_owned(),
            words::number(it.rows as f64, 0),
            it.source.to_owned(),
            words::date(it.date),
        ]
    });
    page.table(&["Table", ">Rows", "From", "As of"], synced.fetched.iter().map(row));
    synced.notes.iter().for_each(|note| page.paragraph(note));
    page
}
