//! A model's questions for the CFO, and its drafts.

use wco_ledger::words;
use wco_report::Report;

use crate::parts::{Block, Section};

pub fn questions(report: &Report) -> Option<Section> {
    let look = report.second_look.as_ref().filter(|it| !it.concerns.is_empty())?;
    let lead = format!(
        "A model raised these on the books of {}, and the figures bear them out.",
        words::date(look.as_of)
    );
    let points = look.concerns.iter().map(|it| format!("{} {}", it.question, it.why).trim_end().to_owned());
    Some(Section::new(
        "questions",
        "Questions for you",
        [Block::Lead(lead), Block::Points("", points.collect())],
    ))
}

/// They quote the run's figures, so they go once a rejection has changed those.
pub fn drafts(report: &Report) -> Option<Section> {
    let is_changed = report.recommendations.iter().any(|it| it.state == wco_report::State::Rejected);
    let look = report.second_look.as_ref().filter(|_| !is_changed)?;
    let drafts = [("To the lender", &look.lender_note), ("To the board", &look.board_paragraph)];
    let blocks = drafts.into_iter().filter_map(|(to, text)| Some(Block::Points(to, vec![text.clone()?])));
    Some(Section::new("drafts", "A model’s drafts, to check and send yourself", blocks))
        .filter(|it| !it.is_empty())
}

pub fn categories(report: &Report) -> Option<Section> {
    let all = &report.second_look.as_ref().filter(|it| !it.categories.is_empty())?.categories;
    let points = all.iter().map(|it| format!("{} may be {}.", it.name, it.category)).collect();
    Some(Section::new(
        "suggestions",
        "A model’s suggestions, to confirm in the schedule",
        [Block::Points("", points)],
    ))
}
