//! `wco liquidity`

use serde_json::json;
use wco_ledger::words;
use wco_orchestrator::History;

use super::{CompanyArg, Context};
use crate::terminal::Page;

#[derive(clap::Args)]
pub struct Args {
    /// A run's id, or its start or end
    #[arg(default_value = History::LATEST)]
    run: String,
    #[command(flatten)]
    company: CompanyArg,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let run = args.company.run(context, &args.run).await?;
    let report = run.report();
    context.show(&json!({"facility": report.facility, "liquidity": report.liquidity, "group": report.group}), |_| {
        let (mut page, parts) = (Page::default(), wco_presentation::plain_liquidity(report));
        page.title(&format!("{} at {}, in {}", report.company, words::date(report.as_of), report.currency));
        if parts.is_empty() {
            page.paragraph("These books have no facility, no covenant, one entity and one currency. Add [facility] or [covenants] to company.toml.");
        }
        page.plain(parts);
        page
    })
}
