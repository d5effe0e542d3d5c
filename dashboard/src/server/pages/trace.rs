//! A run's steps as a timeline.

use wco_ledger::words;
use wco_report::{Span, Trace};

use crate::charts::{Bar, Fill, Scale};
use crate::parts::{Cell, Emphasis, Table};

const SPANS: usize = 200;
const FAULT_CHARS: usize = 200;

pub fn timeline(trace: &Trace) -> Option<Table> {
    let (root, mut rows) = (trace.spans.first()?, Vec::new());
    let mut waiting = vec![(root, 0)];
    while let Some((span, depth)) = waiting.pop() {
        rows.push((span, depth));
        waiting.extend(
            trace
                .spans
                .iter()
                .rev()
                .filter(|it| it.parent.as_ref() == Some(&span.id))
                .map(|it| (it, depth + 1)),
        );
    }
    let scale = Scale::covering([root.milliseconds()]);
    let start = |span: &Span| span.start.duration_since(root.start).as_secs_f64() * 1e3;
    let table = Table::top("", &rows, SPANS)
        .class("trace")
        .text("Step", |(span, depth)| {
            let name = format!("{}{}", "\u{2003}".repeat(*depth), span.name.replace('_', " "));
            span.fault.as_ref().map_or(name.clone().into(), |fault| {
                Cell::Noted(name, fault.chars().take(FAULT_CHARS).collect())
            })
        })
        .label("Kind", |(span, _)| span.kind.key().to_lowercase())
        .bars("When", |(span, depth)| {
            Some(Bar::between(
                scale,
                start(span),
                start(span) + span.milliseconds(),
                if *depth == 0 { Fill::Muted } else { Fill::Accent },
            ))
        })
        .figure("Took, ms", |(span, _)| words::tenths(span.milliseconds()))
        .figure("Tokens", |(span, _)| span.tokens().map(|it| words::number(it as f64, 0)).unwrap_or_default())
        .emphasis(|(span, _)| if span.fault.is_some() { Emphasis::Alarm } else { Emphasis::None });
    Some(table.table())
}
