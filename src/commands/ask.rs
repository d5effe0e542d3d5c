//! `wco ask`

use wco_report::Author;

use super::{CompanyArg, Context, ModelArgs};
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    /// On cash, a party, a ratio, the plan or the desk. A request to transfer gives a proposal, and nothing more
    question: String,
    #[command(flatten)]
    company: CompanyArg,
    #[command(flatten)]
    model: ModelArgs,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let answer = args.company.treasury(context, args.model.choice()).await?.ask(&args.question).await?;
    context.show(&answer, |answer| {
        let mut page = Page::default();
        page.title(&answer.verdict);
        [&answer.explanation]
            .into_iter()
            .chain(&answer.missing)
            .filter(|it| !it.is_empty())
            .for_each(|it| page.paragraph(it));
        if !answer.understood.is_empty() {
            page.aside(&format!("Taken as: {}", answer.understood));
        }
        let facts = answer.links.iter().flat_map(|it| &it.query).filter(|(key, _)| key == "fact");
        facts.take(1).for_each(|(_, id)| page.aside(&format!("For its rows: wco explain latest {id}")));
        answer.citations.iter().for_each(|it| page.aside(&wco_presentation::citation_words(it)));
        if answer.author == Author::Model {
            page.aside("The explanation is a model's. The verdict and every figure are computed.");
        }
        page
    })
}
