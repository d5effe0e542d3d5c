//! `wco runs`

use wco_ledger::words;
use wco_orchestrator::History;
use wco_report::RunSummary;

use super::output::Output;
use super::{CompanyArg, Context};
use crate::terminal::{MISSING, Page};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List runs, the newest first
    List {
        /// The most to list
        #[arg(long, default_value_t = 50)]
        limit: usize,
    },
    /// Show a run's report, with the decisions made since; with --json, as it was made
    Show {
        /// A run's id, or its start or end
        #[arg(default_value = History::LATEST)]
        run: String,
        #[command(flatten)]
        output: Output,
    },
    /// Freeze a run as the forecast that was sent. Later books are compared with it, and its workbooks no longer change
    Submit {
        /// A run's id, or its start or end
        #[arg(default_value = History::LATEST)]
        run: String,
        #[command(flatten)]
        signature: super::Signature,
    },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    match args.command {
        Command::List { limit } => {
            let submitted = history.submissions().await?;
            context.show(&history.runs(limit).await?, |runs| list(runs, &submitted))
        }
        Command::Submit { run, signature } => {
            let run = history.own_run(&run).await?;
            run.cautions().await?.iter().for_each(|it| crate::terminal::say(it));
            context.show(&run.submit(signature.name(context)).await?, |it| submitted(run.report(), it))
        }
        Command::Show { run, output } => {
            let run = history.run(&run).await?;
            let decided = run.report();
            output.prepare()?;
            output.give_apart(if context.json { run.as_made() } else { decided }, decided, context)?;
            output.give_workbooks(decided, None, context).await
        }
    }
}

fn submitted(report: &wco_report::Report, it: &wco_report::Submission) -> Page {
    let (run, day) = (it.run.short(), words::date(it.as_of));
    Page::of(&format!(
        "Run {run} is the submitted forecast of {} at {day}, by {}. For its workbooks: wco runs show {run} --out DIR",
        report.company, it.by
    ))
}

fn list(runs: &[RunSummary], submitted: &[wco_report::Submission]) -> Page {
    let mut page = Page::default();
    if runs.is_empty() {
        page.paragraph("No runs are stored yet. Try `wco demo`.");
        return page;
    }
    let row = |run: &RunSummary| {
        vec![
            run.run.short() + if submitted.iter().any(|it| it.run == run.run) { "*" } else { "" },
            run.created_at.strftime("%Y-%m-%d %H:%M").to_string(),
            run.company.clone(),
            run.as_of.to_string(),
            run.ccc.map_or(MISSING.to_owned(), words::tenths),
            run.lowest_cash.map_or(MISSING.to_owned(), |cash| words::money(cash, run.currency)),
            run.risk_weeks_in_words(),
            words::money(run.cash_released, run.currency),
            run.adviser.clone().unwrap_or_else(|| "rules".to_owned()),
        ]
    };
    let columns = [
        "Run",
        "Made (UTC)",
        "Company",
        "As of",
        ">CCC",
        ">Lowest cash",
        ">Risk weeks",
        ">Roadmap cash",
        "Adviser",
    ];
    page.table(&columns, runs.iter().map(row));
    if !submitted.is_empty() {
        page.aside("* Submitted.");
    }
    page
}
