//! `wco evaluate`

use wco_ledger::words;
use wco_orchestrator::{History, Subject};
use wco_report::{Agent, Evaluation};

use super::{CompanyArg, Context, ModelArgs};
use crate::terminal::{self, Page, Tone, scores};

#[derive(clap::Args)]
pub struct Args {
    /// A run's id, its start or end, or `latest`; or a recommendation's id
    #[arg(default_value = History::LATEST)]
    run: String,
    /// Only this recommendation of the run: its number or its key
    #[arg(conflicts_with = "text")]
    recommendation: Option<String>,
    /// Advice of your own, to judge against the run's objective and facts
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
    /// Whose facts the text is judged against: receivables, payables, inventory or cash_flow
    #[arg(long, default_value = "cash_flow", requires = "text")]
    agent: Agent,
    #[command(flatten)]
    company: CompanyArg,
    #[command(flatten)]
    model: ModelArgs,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    let (run, subject) = match args.recommendation.as_deref().or(args.run.contains('.').then_some(&args.run))
    {
        Some(name) => {
            let (run, advice) = history.recommendation(name, &args.run).await?;
            (run, Subject::Recommendation(Box::new(advice)))
        }
        None => (history.run(&args.run).await?, Subject::WholeRun),
    };
    let subject = args.text.map_or(subject, |text| Subject::Typed { text, agent: args.agent });
    let choice = args.model.choice();
    let evaluations = terminal::watch(async |progress| run.evaluate(subject, choice, progress).await).await?;
    context.show(&evaluations, |evaluations| page(evaluations))
}

fn page(evaluations: &[Evaluation]) -> Page {
    let mut page = Page::default();
    for evaluation in evaluations {
        page.heading(&evaluation.text);
        if evaluation.passed {
            page.item(Tone::Good, "  ", "Passes the code checks.");
        }
        for fault in evaluation.checks.iter().filter_map(|check| check.fault.as_ref()) {
            page.item(Tone::Bad, "  Fails, whatever its score: ", fault);
        }
        if let Some(score) = &evaluation.score {
            page.item(
                Tone::Plain,
                "  ",
                &format!("Scored {} by {}.", words::number(score.overall, 2), score.judge),
            );
            scores::reasons(score).iter().for_each(|reason| page.item(Tone::Quiet, "    ", reason));
        }
    }
    if evaluations.is_empty() {
        page.paragraph("That run has no recommendations.");
    } else if evaluations.iter().all(|evaluation| evaluation.score.is_none()) {
        page.gap();
        page.item(Tone::Quiet, "", "With no model there is no score. `--llm gemini` adds a judge.");
    }
    page
}
