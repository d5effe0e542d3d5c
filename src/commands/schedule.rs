//! `wco schedule`

use clap::builder::BoolishValueParser;
use serde_json::json;
use wco_service::NewPreferences;

use super::{CompanyArg, Context};
use crate::terminal::Page;

#[derive(clap::Args)]
#[command(
    after_help = "With no option it only shows them. An empty value turns a setting off. `wco serve` does the running. For scheduled payments, see `wco scheduled`."
)]
pub struct Args {
    #[command(flatten)]
    company: CompanyArg,
    #[command(flatten)]
    changes: Option<Changes>,
}

#[derive(clap::Args)]
struct Changes {
    /// When the forecast runs, with no model
    #[arg(long, value_name = "CRON")]
    forecast: Option<String>,
    /// When the full analysis runs
    #[arg(long, value_name = "CRON")]
    analysis: Option<String>,
    /// Such as Europe/London
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
    /// Read the books from this folder, and not from uploads
    #[arg(long, value_name = "DIR")]
    folder: Option<String>,
    /// Sync that folder from its accounting system before each run
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    sync: Option<bool>,
    /// Fetch the day's rates into it before each run
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    rates: Option<bool>,
    /// Flag books that are older than this
    #[arg(long, value_name = "DAYS")]
    stale_after: Option<u16>,
    /// Alert when the cycle passes this
    #[arg(long, value_name = "DAYS")]
    ccc_threshold: Option<String>,
    /// Post alerts here, as to Slack
    #[arg(long, value_name = "URL")]
    webhook: Option<String>,
    /// Mail alerts to these addresses, separated by commas
    #[arg(long, value_name = "ADDRESSES")]
    emails: Option<String>,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let workspace =
        args.company.workspace(context, args.changes.as_ref().is_some_and(|it| it.folder.is_some())).await?;
    if let Some(Changes {
        forecast,
        analysis,
        time_zone,
        folder,
        sync,
        rates,
        stale_after,
        ccc_threshold,
        webhook,
        emails,
    }) = args.changes
    {
        let folder =
            folder.map(|it| std::path::absolute(&it).map_or(it, |whole| whole.display().to_string()));
        let changes = NewPreferences {
            time_zone,
            forecast,
            analysis,
            stale_after_days: stale_after,
            ccc_threshold,
            emails,
            folder,
            sync,
            rates,
            webhook,
        };
        workspace.change_preferences(changes).await?;
    }
    let (it, upcoming) = (workspace.preferences().await?, workspace.upcoming().await?);
    let or_off =
        |text: Option<String>| text.filter(|text| !text.is_empty()).unwrap_or_else(|| "off".to_owned());
    let runs = upcoming.iter().map(|run| {
        let next = run.next.as_ref().map(|next| format!(", next on {next}")).unwrap_or_default();
        (run.kind.label(), or_off(Some(run.cron.clone() + &next)))
    });
    let rest = [
        ("Time zone", it.time_zone.clone()),
        ("Watched folder", or_off(it.folder.as_ref().map(|folder| folder.display().to_string()))),
        ("Sync first", or_off(it.sync.then(|| "on".to_owned()))),
        ("Rates first", or_off(it.rates.then(|| "on".to_owned()))),
        ("Stale after, days", it.stale_after_days.to_string()),
        ("Cycle threshold, days", or_off(it.ccc_threshold.map(|days| days.to_string()))),
        ("Webhook", or_off(it.webhook.as_ref().map(|_| "set".to_owned()))),
        ("Emails", or_off(Some(it.emails.join(", ")))),
    ];
    context.show(&json!({"preferences": it, "upcoming": upcoming}), |_| {
        let mut page = Page::default();
        page.table(
            &["Setting", workspace.member.company.as_str()],
            runs.chain(rest).map(|(name, value)| vec![name.to_owned(), value]),
        );
        page
    })
}
