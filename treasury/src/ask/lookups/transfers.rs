//! How the transfers stand.

use wco_ledger::words;
use wco_report::treasury::Transfer;

use super::LISTED;
use crate::ask::{Found, Question};
use crate::policy::plain;

pub(in crate::ask) fn transfers(question: &Question<'_>, text: &str) -> Found {
    let all = question.desk.transfers();
    let named: Vec<_> = all.iter().filter(|it| plain(text).contains(&it.proposal.id.0)).collect();
    let open: Vec<_> = all.iter().rev().filter(|it| it.state.is_open()).collect();
    let stopped = question
        .is_stopped
        .then(|| "The kill switch is set, so nothing can be proposed, approved or issued.".to_owned());
    let has_id = text
        .split_whitespace()
        .map(plain)
        .any(|it| it.len() == 16 && it.starts_with('W') && it.contains(char::is_numeric));
    let (verdict, listed) = match named.split_first() {
        Some((first, rest)) => (standing(first), rest.to_vec()),
        None if has_id => ("No transfer has that id.".to_owned(), Vec::new()),
        None if open.is_empty() => ("No transfer is open.".to_owned(), all.iter().rev().collect()),
        None => (format!("The desk has {} open.", words::count(open.len(), "transfer")), open),
    };
    let sentences = stopped.into_iter().chain(listed.into_iter().take(LISTED).map(standing)).collect();
    Found { sentences, ..Found::saying(verdict) }
}

fn standing(it: &Transfer) -> String {
    format!(
        "{} ({}): {}. {}",
        it.proposal.id,
        it.proposal.words(),
        it.state.label().to_lowercase(),
        it.progress()
    )
    .trim_end()
    .to_owned()
}
