//! `wco trace`

use wco_ledger::words;
use wco_orchestrator::History;
use wco_report::{Span, SpanId, Trace};

use super::{CompanyArg, Context};
use crate::terminal::Page;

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
    /// Send the collector every stored trace that it lacks
    Push,
}

pub async fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let history = args.company.history(context).await?;
    match args.command {
        Some(Command::Push) => context.show(&history.push_traces().await?, |pushed| {
            Page::of(&format!(
                "Sent {} to {}, which now has them all.",
                words::count(pushed.runs.len(), "trace"),
                pushed.collector
            ))
        }),
        None => context.show(&history.trace(&history.report(&args.run).await?).await?, page),
    }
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
