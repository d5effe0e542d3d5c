//! `wco trace`

use anyhow::ensure;
use wco_ledger::words;
use wco_orchestrator::{History, Pushed};
use wco_report::{Span, SpanId, Trace};

use super::{CompanyArg, Context};
use crate::terminal::{Page, Tone};

const FAULT_CHARS: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// A run's id, or its start or end
    #[arg(default_value = History::LATEST)]
    run: String,
    #[command(flatten)]
    company: CompanyArg,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show the trace of the latest question that a model took part in
    Question,
    /// Send the collector every stored trace that it lacks
    Push {
        /// Leave out messages, advice and reasons, even if the newest run's settings do not
        #[arg(long)]
        hide_text: bool,
    },
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    match args.command {
        Some(Command::Push { hide_text }) => {
            let pushed = history.push_traces(hide_text).await?;
            context.show(&pushed, receipt)?;
            let unsent = words::count(pushed.unsent.len(), "trace");
            ensure!(
                pushed.unsent.is_empty(),
                "The collector still lacks {unsent}. `--hide-text` makes a trace much smaller."
            );
            Ok(())
        }
        Some(Command::Question) => context.show(&history.question_trace().await?, page),
        None => context.show(&history.run(&args.run).await?.trace().await?.0, page),
    }
}

fn receipt(pushed: &Pushed) -> Page {
    let rest = if pushed.unsent.is_empty() { ", which now has them all" } else { "" };
    let mut page = Page::of(&format!(
        "Sent {} to {}{rest}.",
        words::count(pushed.runs.len(), "trace"),
        pushed.collector
    ));
    for unsent in &pushed.unsent {
        page.item(Tone::Bad, &format!("Run {}: ", unsent.run.short()), &unsent.reason);
    }
    page
}

fn page(trace: &Trace) -> Page {
    let (mut page, mut rows) = (Page::default(), Vec::new());
    branch(trace, None, "", &mut rows);
    page.title(&format!("Trace {}", trace.id.0));
    page.table(&["Step", "Kind", ">Start ms", ">Took ms", ">Tokens", "Fault"], rows);
    page
}

/// Adds a row for each span under `parent`, and returns their tokens.
fn branch(trace: &Trace, parent: Option<&SpanId>, stem: &str, rows: &mut Vec<Vec<String>>) -> i64 {
    let children: Vec<&Span> = trace.spans.iter().filter(|span| span.parent.as_ref() == parent).collect();
    let mut total = 0_i64;
    for (at, span) in children.iter().enumerate() {
        let (fork, below) = match (parent, at + 1 == children.len()) {
            (None, _) => ("", ""),
            (_, false) => ("├ ", "│ "),
            (_, true) => ("└ ", "  "),
        };
        let place = rows.len();
        let tokens = branch(trace, Some(&span.id), &format!("{stem}{below}"), rows)
            .saturating_add(span.tokens().unwrap_or(0));
        let attempt = span
            .text("metadata.attempt")
            .filter(|&it| it != "first")
            .map(|it| format!(" ({it})"))
            .unwrap_or_default();
        let start =
            trace.spans.first().map_or(0, |root| span.start.as_millisecond() - root.start.as_millisecond());
        let row = vec![
            format!("{stem}{fork}{}{attempt}", span.name),
            span.kind.key().to_owned(),
            words::number(start as f64, 0),
            words::tenths(span.milliseconds()),
            if tokens == 0 { String::new() } else { words::number(tokens as f64, 0) },
            span.fault.iter().flat_map(|fault| fault.chars().take(FAULT_CHARS)).collect(),
        ];
        rows.insert(place, row);
        total = total.saturating_add(tokens);
    }
    total
}
