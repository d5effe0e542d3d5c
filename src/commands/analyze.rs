//! `wco analyze`

use std::fmt;
use std::path::PathBuf;

use serde_json::json;
use wco_ledger::{Date, FindingCode, words};
use wco_orchestrator::{BooksSource, History, RunRequest};
use wco_report::Report;

use super::output::Output;
use super::target::TargetArgs;
use super::{Context, ModelArgs};
use crate::terminal::{self, requests};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    books: BooksArgs,
    #[command(flatten)]
    job: Job,
    /// After the report, exit with status 3 if any week is at risk, or cash or costs are not known. For cron
    #[arg(long, value_name = "WHAT", conflicts_with = "show_prompts")]
    fail_on: Option<Condition>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Condition {
    Risk,
}

/// The run worked, and found what `--fail-on` names.
#[derive(Debug)]
pub struct AtRisk(String);

impl AtRisk {
    pub const STATUS: u8 = 3;
}

impl fmt::Display for AtRisk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(clap::Args)]
pub struct BooksArgs {
    /// A folder with company.toml and the tables, exports and statements; or one workbook or JSON document
    books: PathBuf,
    /// Read the books as they stood at the close of this day
    #[arg(long, value_name = "YYYY-MM-DD")]
    as_of: Option<Date>,
    /// Leave out rows that cannot be read, and mark the report incomplete
    #[arg(long)]
    skip_bad_rows: bool,
}

impl BooksArgs {
    /// With no model.
    pub fn request(self) -> RunRequest {
        RunRequest {
            as_of: self.as_of,
            skip_bad_rows: self.skip_bad_rows,
            ..RunRequest::of(BooksSource::Path(self.books))
        }
    }
}

/// What `analyze` and `demo` have in common.
#[derive(clap::Args)]
pub struct Job {
    #[command(flatten)]
    output: Output,
    /// Suppose the changes in this TOML file. The run is not saved
    #[arg(long, value_name = "FILE", conflicts_with = "backtest")]
    scenario: Option<PathBuf>,
    /// Also replay past weeks, and show in the report how the forecast would have done
    #[arg(long)]
    backtest: bool,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    pub(super) model: ModelArgs,
    /// Print the requests that would go to the model, and send nothing
    #[arg(long, conflicts_with_all = ["out", "details", "backtest"], help_heading = "Model")]
    show_prompts: bool,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let report = args.job.run(args.books.request(), context).await?;
    let Some((Report { forecast, currency, findings, incomplete, .. }, Condition::Risk)) =
        report.zip(args.fail_on)
    else {
        return Ok(());
    };
    let weeks: Vec<_> = forecast.risk_weeks.iter().map(|risk| risk.week).collect();
    let lacks_entries =
        findings.iter().any(|it| matches!(it.code, FindingCode::OverridesUnread | FindingCode::NotSaved));
    let risk = match forecast.lowest {
        Some(_) if weeks.is_empty() && lacks_entries => {
            "A risk cannot be ruled out. The store failed, so the forecast may lack your overrides."
                .to_owned()
        }
        Some(_) if weeks.is_empty() && incomplete => {
            "A risk cannot be ruled out. Rows were left out.".to_owned()
        }
        None => "Without bank balances, a risk cannot be ruled out.".to_owned(),
        Some(_) if weeks.is_empty() => match forecast.caveat(currency).filter(|_| forecast.may_flatter()) {
            Some(caveat) => format!("A risk cannot be ruled out. {caveat}"),
            None => return Ok(()),
        },
        Some(_) => format!("Cash is under the minimum in {}.", words::weeks(&weeks)),
    };
    Err(anyhow::Error::msg(AtRisk(risk)))
}

impl Job {
    /// None if it only showed the prompts.
    pub async fn run(&self, books: RunRequest, context: &Context) -> anyhow::Result<Option<Report>> {
        let request = RunRequest {
            scenario: self.scenario.clone(),
            backtest: self.backtest,
            goal: self.target.goal(),
            clears_target: self.target.no_target,
            model: self.model.choice(),
            ..books
        };
        if self.show_prompts {
            let outgoing = wco_orchestrator::rehearse(&context.environment, &request).await?;
            let records: Vec<_> = outgoing
                .iter()
                .map(|it| json!({"label": it.label, "url": it.url, "body": it.body}))
                .collect();
            context.show(&records, |_| requests::page(&outgoing))?;
            terminal::say(requests::NOTE);
            return Ok(None);
        }
        self.output.prepare()?;
        let analyze = async |progress| {
            wco_orchestrator::analyze_with_flows(&context.environment, &request, progress).await
        };
        let (report, flows) = terminal::watch(analyze).await?;
        let stored = async || {
            let history = History::open(&context.environment, Some(report.company_id.as_str())).await.ok()?;
            history.run(&report.run.to_string()).await.ok()
        };
        // Only the files show owners, and reading a large run back takes time.
        let stored = if report.saved && self.output.has_folder() { stored().await } else { None };
        self.output.give_apart(&report, stored.as_ref().map_or(&report, |it| it.report()), context)?;
        self.output.give_workbooks(&report, flows, context).await?;
        Ok(Some(report))
    }
}
