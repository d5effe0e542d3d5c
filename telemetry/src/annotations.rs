//! The judge's scores, as Phoenix's span annotations.

use std::iter::successors;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wco_report::{Dimension, Score, Span, SpanKind, Trace};

pub(crate) const SCORES: &str = "metadata.scores";

/// One recommendation's score.
#[derive(Serialize, Deserialize)]
pub(crate) struct Scored {
    pub key: String,
    pub score: Score,
}

pub(crate) fn scores(span: &Span) -> Vec<Scored> {
    span.text(SCORES).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

/// What Phoenix calls a dimension, or the total.
pub(crate) fn score_name(dimension: Option<Dimension>) -> &'static str {
    dimension.map_or("overall", Dimension::key)
}

/// Phoenix overwrites an annotation with the same span, name and identifier, so these may be posted twice.
pub(crate) fn annotations(trace: &Trace) -> Vec<Value> {
    let mut annotations = Vec::new();
    for evaluator in trace.spans.iter().filter(|span| span.kind == SpanKind::Evaluator) {
        let scores = scores(evaluator);
        for span in [Some(evaluator), judged_agent(trace, evaluator)].into_iter().flatten() {
            for scored in &scores {
                annotations
                    .extend(Dimension::and_total().map(|dimension| annotation(span, scored, dimension)));
            }
        }
    }
    annotations
}

/// The AGENT span around the evaluator, or else the latest before it that has the same agent's name.
fn judged_agent<'a>(trace: &'a Trace, evaluator: &'a Span) -> Option<&'a Span> {
    let name = evaluator.text("agent.name");
    let parent = |span: &&Span| trace.spans.iter().find(|other| Some(&other.id) == span.parent.as_ref());
    let around = successors(Some(evaluator), parent).take(trace.spans.len());
    let before = trace.spans.iter().rev().filter(|span| name.is_some() && span.start <= evaluator.start);
    around
        .chain(before)
        .find(|span| span.kind == SpanKind::Agent && (name.is_none() || span.text("agent.name") == name))
}

fn annotation(span: &Span, Scored { key, score }: &Scored, dimension: Option<Dimension>) -> Value {
    let mark = dimension.map_or(score.overall, |dimension| score.mark(dimension).into());
    let reason =
        dimension.map_or("The weighted mean of the four marks.", |dimension| score.reason(dimension));
    json!({
        "span_id": span.id,
        "name": score_name(dimension),
        "annotator_kind": "LLM",
        "identifier": key,
        "result": {"score": mark, "explanation": (!reason.is_empty()).then_some(reason)},
        "metadata": {"recommendation": key, "judge": score.judge, "rubric": score.rubric},
    })
}
