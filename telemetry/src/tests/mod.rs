mod fixtures;
mod model_calls;
mod publishing;
mod recording;
mod sending;
mod variables;

use wco_report::{Span, Trace};

use crate::{Collector, CollectorError};

const KEY: &str = "secret-7f3a";

fn from(variables: &[(&str, &str)]) -> Result<Option<Collector>, CollectorError> {
    Collector::from_variables(|name| Some(variables.iter().find(|(set, _)| *set == name)?.1.to_owned()))
}

fn collector(url: &str) -> Collector {
    from(&[("PHOENIX_COLLECTOR_ENDPOINT", url), ("PHOENIX_API_KEY", KEY)]).unwrap().unwrap()
}

fn named<'a>(trace: &'a Trace, name: &str) -> &'a Span {
    trace.spans.iter().find(|span| span.name == name).unwrap()
}

/// Each span as `KIND parent/name start+length`, in milliseconds.
fn outline(trace: &Trace) -> Vec<String> {
    let line = |span: &Span| {
        let parent = trace.spans.iter().find(|other| Some(&other.id) == span.parent.as_ref());
        let parent = parent.map_or("", |parent| &parent.name);
        let start = (span.start.as_nanosecond() - fixtures::clock().as_nanosecond()) / 1_000_000;
        format!("{} {parent}/{} {start}+{}", span.kind.key(), span.name, span.milliseconds())
    };
    trace.spans.iter().map(line).collect()
}
