//! `wco expected`

use wco_ledger::{Side, words};
use wco_orchestrator::History;
use wco_report::{ExpectedDocument, Report};

use super::{CompanyArg, Context};
use crate::terminal::{Page, Tone};

const LISTED: usize = 25;

#[derive(clap::Args)]
pub struct Args {
    /// A run's id, or its start or end
    #[arg(default_value = History::LATEST)]
    run: String,
    /// Only this ledger
    #[arg(long)]
    ledger: Option<Ledger>,
    /// Only the customers or suppliers with this in their name
    #[arg(long, value_name = "NAME")]
    party: Option<String>,
    /// The most to list, the largest first [default: 25, or all with --json]
    #[arg(long)]
    limit: Option<usize>,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Ledger {
    Receivables,
    Payables,
}

impl Ledger {
    pub(super) fn side(self) -> Side {
        match self {
            Ledger::Receivables => Side::Receivable,
            Ledger::Payables => Side::Payable,
        }
    }
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let run = args.company.run(context, &args.run).await?;
    let report = run.report();
    let side = args.ledger.map(Ledger::side);
    let all = run.expected(side, args.party.as_deref().unwrap_or_default()).await?;
    let limit = args.limit.unwrap_or(if context.json { usize::MAX } else { LISTED });
    context.show(&&all[..limit.min(all.len())], |listed| page(report, listed, all.len()))
}

fn page(report: &Report, listed: &[ExpectedDocument], count: usize) -> Page {
    let mut page = Page::default();
    page.title(&format!("{} at {}, in {}", report.company, words::date(report.as_of), report.currency));
    for timing in &report.forecast.timing {
        let row = |it: &ExpectedDocument| {
            let expected = it.expected_on.map_or("later".to_owned(), words::day_and_month);
            let open = words::cents(it.open, report.currency);
            vec![it.party.clone(), it.number.clone(), open, words::date(it.due), expected, it.why.clone()]
        };
        let rows: Vec<_> = listed.iter().filter(|it| it.side == timing.side).map(row).collect();
        if !rows.is_empty() {
            let [heading, party] = match timing.side {
                Side::Receivable => ["Invoices", "~Customer"],
                Side::Payable => ["Bills", "~Supplier"],
            };
            page.heading(heading);
            page.aside(&timing.summary());
            page.table(&[party, "Number", ">Open", ">Due", ">Expected", "~Why"], rows);
        }
    }
    page.gap();
    let note = match count {
        0 => "No open invoice or bill matches.".to_owned(),
        _ if listed.len() < count => format!(
            "The largest {} of {}. `--limit` lists more. {}",
            listed.len(),
            words::number(count as f64, 0),
            ExpectedDocument::MEANING
        ),
        _ => ExpectedDocument::MEANING.to_owned(),
    };
    page.item(Tone::Quiet, "", &note);
    page
}
