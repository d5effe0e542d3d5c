//! `wco benchmark`

use std::path::PathBuf;

use wco_ledger::words;
use wco_report::{Benchmark, CompanyScore};

use super::{Context, ModelArgs};
use crate::terminal::{self, MISSING, Page, Tone};

#[derive(clap::Args)]
pub struct Args {
    /// Books whose settings choose the model and its limits. None of their figures is sent
    books: Option<PathBuf>,
    /// Only this seeded company, such as missing-payroll. It may be given more than once
    #[arg(long, value_name = "COMPANY")]
    only: Vec<String>,
    #[command(flatten)]
    model: ModelArgs,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let (choice, books) = (args.model.choice(), args.books.as_deref());
    let score = async |progress| {
        wco_orchestrator::benchmark(&context.environment, &choice, books, &args.only, progress).await
    };
    context.show(&terminal::watch(score).await?, page)
}

pub fn page(benchmark: &Benchmark) -> Page {
    let mut page = Page::default();
    let row = |it: &CompanyScore| {
        let found = it.found.map_or(MISSING, |found| if found { "found" } else { "missed" }).to_owned();
        let judge = it.judge.map_or(MISSING.to_owned(), words::tenths);
        let own = format!("{} of {}", it.advice_by_model, it.advice);
        vec![
            it.company.clone(),
            found,
            it.false_alarms.to_string(),
            words::whole(it.cash_protected),
            own,
            judge,
        ]
    };
    for it in &benchmark.advisers {
        page.heading(&it.adviser);
        page.table(
            &["Company", "Trouble", ">False alarms", ">Cash protected", ">By the model", ">Judge"],
            it.companies.iter().map(row),
        );
        let agreement = it.judge_agreement.map(|it| {
            format!(" The judge's scores agree with that at {}, from −1 to 1.", words::number(it, 2))
        });
        page.paragraph(&format!(
            "It found {} of {}, with {}, and protected {}.{}",
            it.found,
            words::count(it.troubles, "trouble"),
            words::count(it.false_alarms, "false alarm"),
            words::whole(it.cash_protected),
            agreement.unwrap_or_default()
        ));
        for company in &it.companies {
            company
                .faults
                .iter()
                .for_each(|fault| page.item(Tone::Caution, "! ", &format!("{}: {fault}", company.company)));
        }
    }
    page
}
