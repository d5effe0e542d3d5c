//! `wco variance`

use std::path::PathBuf;

use wco_ledger::{Date, words};
use wco_orchestrator::{BooksSource, History, RunRequest};
use wco_report::LineVariance;

use super::{CompanyArg, Context};
use crate::terminal::{self, Page};

const ITEMS_LISTED: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// This week's books, which are not stored. Without them, a stored run's
    books: Option<PathBuf>,
    /// The stored run: its id, or its start or end [default: latest]
    #[arg(long, conflicts_with = "books")]
    run: Option<String>,
    /// Read the books as they stood at the close of this day
    #[arg(long, value_name = "YYYY-MM-DD", requires = "books")]
    as_of: Option<Date>,
    /// List every invoice, item and bank line that missed
    #[arg(long)]
    details: bool,
    #[command(flatten)]
    company: CompanyArg,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let review = match args.books {
        Some(books) => {
            let request = RunRequest { as_of: args.as_of, ..RunRequest::of(BooksSource::Path(books)) };
            terminal::watch(async |progress| {
                wco_orchestrator::variance(&context.environment, &request, progress).await
            })
            .await?
        }
        None => {
            args.company.run(context, args.run.as_deref().unwrap_or(History::LATEST)).await?.review().await?
        }
    };
    context.show(&review, |review| {
        let mut page = Page::default();
        page.title(&format!("{} at {}, in {}", review.company, words::date(review.variance.to), review.currency));
        page.plain(wco_presentation::plain_review(review, if args.details { LineVariance::LISTED } else { ITEMS_LISTED }));
        page.gap();
        for unused in review.rules.iter().filter(|it| it.matches == 0) {
            page.aside(&format!("The rule for “{}” matches no line in these statements.", unused.rule.text));
        }
        page.aside("`--details` lists every item, `wco rules add` sorts a bank line, and `wco comment add` explains a miss.");
        page
    })
}
