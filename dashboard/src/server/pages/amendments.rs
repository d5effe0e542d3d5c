//! Amendments to the agents' prompts, each with what it changes.

use askama::Template;
use askama::filters::HtmlSafe;
use similar::{ChangeTag, TextDiff};
use wco_report::{PromptStatus, PromptVersion};

#[derive(Template)]
#[template(path = "app/amendment.html")]
pub struct Amendment {
    prompt: PromptVersion,
    /// The lines that differ from its parent's, and those beside them.
    lines: Vec<(ChangeTag, String)>,
    may_decide: bool,
}

impl HtmlSafe for Amendment {}

/// Of one agent's versions, the newest first.
pub fn of(versions: &[PromptVersion], may_decide: bool) -> Vec<Amendment> {
    let amendment = |prompt: &PromptVersion| {
        let parent = versions.iter().find(|it| Some(it.version) == prompt.parent)?;
        let [old, new] = [parent, prompt].map(|it| format!("{}\n", it.instruction.trim_end()));
        let diff = TextDiff::from_lines(&old, &new);
        let groups = diff.grouped_ops(2);
        let lines = groups
            .iter()
            .flatten()
            .flat_map(|op| diff.iter_changes(op))
            .map(|it| (it.tag(), it.value().trim_end().to_owned()));
        Some(Amendment { prompt: prompt.clone(), lines: lines.collect(), may_decide })
    };
    versions.iter().rev().filter_map(amendment).collect()
}
