//! The requests that a run would send.

use serde_json::Value;
use wco_orchestrator::Outgoing;

use super::Page;

pub const NOTE: &str = "Nothing was sent. The specialists' `expand` requests are exactly what would go out. The rest depend on the \
    model's replies, so here the rules' questions and advice stand in for them. `--json` gives each body as it is posted.";

/// Every field of every body, with long texts laid out to be read.
pub fn page(requests: &[Outgoing]) -> Page {
    let mut page = Page::default();
    for request in requests {
        page.heading(&format!("{}: POST {}", request.label, request.url));
        fields(&mut page, "", &request.body);
    }
    page
}

fn fields(page: &mut Page, path: &str, value: &Value) {
    match value {
        Value::Object(object) if !path.to_lowercase().ends_with("schema") => {
            object.iter().for_each(|(name, value)| fields(page, &format!("{path}/{name}"), value));
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, item)| fields(page, &format!("{path}/{at}"), item))
        }
        Value::String(text) if text.contains('\n') => {
            page.title(&format!("{path}:"));
            page.verbatim(&textwrap::indent(text, "    "));
        }
        other => page.verbatim(&format!("{path}: {other}")),
    }
}
