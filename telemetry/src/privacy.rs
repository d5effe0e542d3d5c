//! Takes the words out of a trace.

use wco_report::{Attribute, Reasons, Trace};

use crate::annotations::{SCORES, scores};

/// Removes messages, inputs, outputs, documents' contents, the judge's reasons and whatever a fault
/// quotes. Times, tokens and marks stay.
pub fn hide_text(trace: &mut Trace) {
    for span in &mut trace.spans {
        let mut marks = scores(span);
        for scored in &mut marks {
            scored.score.reasons = Reasons {
                relevance: String::new(),
                actionability: String::new(),
                financial_impact: String::new(),
                risk_awareness: String::new(),
            };
        }
        span.attributes.retain(|name, _| !holds_text(name));
        if !marks.is_empty() {
            span.attributes.insert(SCORES.to_owned(), Attribute::Text(serde_json::json!(marks).to_string()));
        }
        span.fault = span.fault.as_deref().map(without_quotes);
    }
}

fn holds_text(name: &str) -> bool {
    name == SCORES || name.starts_with("input.") || name.starts_with("output.") || name.ends_with(".content")
}

/// Keeps what comes before the first quotation, bracket or colon. Quoted text may hold any closing mark
/// itself, so nothing after that is safe.
fn without_quotes(fault: &str) -> String {
    let opens = |&(at, mark): &(usize, char)| match mark {
        '\'' => !fault[..at].ends_with(char::is_alphanumeric),
        _ => "\"`“‘«([{:".contains(mark),
    };
    match fault.char_indices().find(opens) {
        Some((at, _)) => format!("{} [hidden]", &fault[..at].trim_end()).trim_start().to_owned(),
        None => fault.to_owned(),
    }
}
